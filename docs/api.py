"""Writes api.md from the docstrings of the public names: python docs/api.py."""

import ast
import inspect
from itertools import pairwise
from pathlib import Path

import mazemage
import mazemage.train
from mazemage.envs.core.agent import Agent
from mazemage.eval.report.result import Result
from mazemage.train.rollout import Minibatch, Rollout
from mazemage.train.run import RunSummary

PAGE = Path(__file__).with_suffix(".md")
OPENING = """\
# API reference

<!-- Written by `python docs/api.py`. Edit the docstrings, not this page. -->

These names [keep working](architecture.md#what-is-public) in later releases.
[Environments](environments.md) describes the env classes. `mazemage.__version__` gives the
installed version, and `mazemage COMMAND --help` describes each command.
"""
MODULES = (mazemage, mazemage.train)
# Classes that are not exported, each with the public functions that return it.
RETURNED = {
    Agent: "What `load_agent` and `policy_agent` return.",
    Result: "What `evaluate`, `arena`, `sweep` and `score` return. It prints as tables.",
    RunSummary: "What `train` returns.",
    Rollout: "What `update` gets: tensors of shape `(n_steps, envs, ...)`, which you may keep.",
    Minibatch: "Steps of a rollout, run through the current network with gradients.",
}
ONLY_PUBLIC_MEMBERS = {Agent: {"choose"}, Result: {"rows", "plot", "to_pandas"}}
INTERNAL = {"for_run", "collecting"}


def signature(function):
    """Give the parameters with their defaults. Annotations would name internal classes."""
    parameters = inspect.signature(function).parameters.values()
    shown = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(shown))


def members(cls):
    """Give (name, parameters, docstring) for each field, method and property of the class."""
    body = ast.parse(inspect.getsource(cls)).body[0].body
    for node, following in pairwise([*body, None]):
        if isinstance(node, ast.AnnAssign):
            text = following.value.value if isinstance(following, ast.Expr) else ""
            yield node.target.id, "", text
        elif isinstance(node, ast.FunctionDef) and (text := ast.get_docstring(node)):
            member = getattr(cls, node.name)
            yield node.name, signature(member) if inspect.isfunction(member) else "", text


def member_table(cls):
    """Give the table of a class's public members, if it has any."""
    rows = [
        f"| `{name}{parameters}` | " + " ".join(text.split()).replace("|", r"\|") + " |"
        for name, parameters, text in members(cls)
        if name in ONLY_PUBLIC_MEMBERS.get(cls, {name} - INTERNAL) and not name.startswith("_")
    ]
    if rows:
        yield "\n".join(["| member | description |", "|---|---|", *rows])


def describe(module, name):
    """Give the paragraphs about one public name."""
    public = getattr(module, name)
    if not inspect.isclass(public):
        yield from (f"`{module.__name__}.{name}{signature(public)}`", inspect.getdoc(public))
        return
    yield inspect.getdoc(public)
    for base in public.__bases__:
        if base.__name__ in module.__all__ or issubclass(base, Exception):
            yield f"A subclass of `{base.__name__}`."
    yield from member_table(public)


def parts():
    """Give the page's headings and paragraphs."""
    for module in MODULES:
        yield f"## `{module.__name__}`"
        for name in module.__all__:
            yield f"### `{name}`"
            yield from describe(module, name)
    yield "## Other objects"
    for cls, origin in RETURNED.items():
        yield from (f"### `{cls.__name__}`", origin, *member_table(cls))


def page():
    """Give the whole page."""
    return OPENING + "\n" + "\n\n".join(parts()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
