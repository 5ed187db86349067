"""The rows of results that commands print, write and give as JSON."""

from collections.abc import Iterable
from typing import Any

ResultRow = dict[str, Any]


def picked(row: ResultRow, keys: Iterable[str]) -> ResultRow:
    """Give those of the keys that a row has, in their order."""
    return {key: row[key] for key in keys if key in row}
