"""Running one probe on a stock object and on ours, for every public member of the stock class."""

import inspect
import warnings

import pytest


def public_members(*classes):
    """Give each public name of these classes, and `method(argument)` for each argument."""
    members = set()
    for base in (base for each in classes for base in each.__mro__):
        for name in (*vars(base), *inspect.get_annotations(base)):
            if name.startswith("_"):
                continue
            members.add(name)
            if inspect.isfunction(method := vars(base).get(name)):
                arguments = list(inspect.signature(method).parameters)[1:]
                members.update(f"{name}({argument})" for argument in arguments)
    return members


class Probes:
    """Functions of an env, each of which exercises some members and returns what it saw."""

    def __init__(self):
        self.compared, self.members = [], set()

    def compares(self, members):
        """Declare a probe whose result must be the same for the stock class and for ours."""

        def add(probe):
            self.compared.append(probe)
            return self.covers(members)(probe)

        return add

    def covers(self, members):
        """Declare a test of members that ours refuses, or offers in another way."""
        self.members.update(members.split())
        return lambda test: test

    def each(self):
        return pytest.mark.parametrize("probe", self.compared, ids=lambda probe: probe.__name__)


def raised(function, *arguments, **keywords):
    """Give the built-in class of what a call raises, or None."""
    try:
        function(*arguments, **keywords)
    except Exception as error:
        return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__
    return None


def warns(function, *arguments, **keywords):
    """Give a call's result, and whether it warned."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return function(*arguments, **keywords), bool(caught)
