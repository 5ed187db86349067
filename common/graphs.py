"""Reachability on a board."""

from collections.abc import Iterable, Mapping


def closure(starts: Iterable[int], following: Mapping[int, Iterable[int]]) -> set[int]:
    """Give these cells, and all that they lead to."""
    found, waiting = set(), list(starts)
    while waiting:
        if (cell := waiting.pop()) not in found:
            found.add(cell)
            waiting += following[cell]
    return found
