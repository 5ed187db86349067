"""Rows of results as CSV."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_text(value: Any) -> Any:
    """Keep a spreadsheet from running a name as a formula."""
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _columns(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        name = prefix.removesuffix("_") if key == "mean" else f"{prefix}{key}"
        if isinstance(value, Mapping):
            yield from _columns(value, f"{name}_")
        elif key.endswith("ci95"):
            yield from zip((f"{name}_low", f"{name}_high"), value, strict=True)
        elif key.endswith("imitated"):
            yield name, ", ".join(value)
        elif not isinstance(value, list):
            yield name, value


def to_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """Flatten rows into columns. An interval becomes two, and lists of rows are left out."""
    flat = [{_as_text(name): _as_text(value) for name, value in _columns(row)} for row in rows]
    text = io.StringIO()
    names = list(dict.fromkeys(name for row in flat for name in row))
    writer = csv.DictWriter(text, names, lineterminator="\n")
    writer.writeheader()
    writer.writerows(flat)
    return text.getvalue()
