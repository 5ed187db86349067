"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from mazemage.common.errors import InputError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a missing optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        fix = f'In the mazemage checkout, run: pip install ".[{extra}]"'
        raise InputError(f'this needs "{error.name}", which is not installed. {fix}') from None
