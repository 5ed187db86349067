"""Rows of results as flat columns, for CSV and pandas."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_cell(value: Any) -> Any:
    """Write a list or a mapping as JSON text, so that rows can be grouped by it."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _columns(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        name = prefix.removesuffix("_") if key == "mean" else f"{prefix}{key}"
        if name == "values":
            # The observation that a grid chose is the one that the run observes.
            for own, each in value.items():
                is_taken = own in row and own != "observation"
                yield f"values_{own}" if is_taken else own, as_cell(each)
        elif name == "options":
            for own, each in value.items():
                yield (
                    f"options_{own}",
                    each.get("name") if isinstance(each, dict) else as_cell(each),
                )
        elif isinstance(value, Mapping):
            yield from _columns(value, f"{name}_")
        elif key.endswith("ci95"):
            yield from zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True)
        elif key.endswith("imitated"):
            yield name, ", ".join(value)
        elif not isinstance(value, list):
            yield name, value


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """Give a row's columns. An interval becomes two, and lists of rows are left out."""
    return dict(_columns(row))


def _as_text(value: Any) -> Any:
    """Keep a spreadsheet from running a name as a formula."""
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def to_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """Give the flattened rows as the text of a CSV file."""
    flat = [{_as_text(name): _as_text(value) for name, value in _columns(row)} for row in rows]
    text = io.StringIO()
    names = list(dict.fromkeys(name for row in flat for name in row))
    writer = csv.DictWriter(text, names, lineterminator="\n")
    writer.writeheader()
    writer.writerows(flat)
    return text.getvalue()
