"""Names for the 24 symbols, which the rules know only by their cells."""

from functools import cache
from itertools import cycle

from mazemage.envs.labyrinth.grid import symbol_cells

_NAMES = (
    *("star", "moon", "key", "crown", "heart", "gem", "drop", "leaf"),
    *("flower", "bolt", "bell", "eye", "fish", "flag", "hat", "hourglass"),
    *("mushroom", "potion", "ring", "shield", "sword", "tree", "candle", "sun"),
)


@cache
def symbols(size: int) -> dict[int, str]:
    """Give the symbol on each cell that has one. On a large board they repeat."""
    return dict(zip(symbol_cells(size), cycle(_NAMES)))
