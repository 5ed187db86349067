"""Names for the 24 symbols, which the rules know only by their cells."""

from mazemage.envs.labyrinth.grid import SYMBOL_CELLS

_NAMES = (
    *("star", "moon", "key", "crown", "heart", "gem", "drop", "leaf"),
    *("flower", "bolt", "bell", "eye", "fish", "flag", "hat", "hourglass"),
    *("mushroom", "potion", "ring", "shield", "sword", "tree", "candle", "sun"),
)
SYMBOLS: dict[int, str] = dict(zip(SYMBOL_CELLS.tolist(), _NAMES, strict=True))
"""The symbol on each cell that has one."""
