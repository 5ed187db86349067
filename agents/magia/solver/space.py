"""Which positions a table tells apart, and how much memory they take.

A position is a holding (protections, powers, portrait), a cell of a track, and triangles.
"""

import os
from contextlib import suppress
from functools import cache, cached_property
from itertools import product
from pathlib import Path

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, whole_number
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.bits import members
from mazemage.envs.magia.constants import ALL_POWERS, ALL_SPIRITS, FIRST_TRACK_CELL, Sign

USUAL_CAP, MAX_CAP = 30, 1000
_AMOUNTS_UNDER_THE_CAP = 3
_LANES = 8
_BYTES_A_POSITION = 8 + 3 * 2  # the working value; its code, and two copies on the way to disk
_BYTES_BESIDE = 300 * 2**20
_MEMORY_IF_UNKNOWN = 4 * 2**30
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def memory_limit() -> int:
    """Give the bytes of memory that this machine, or this container, has."""
    limits = []
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for file in _CONTAINER_LIMITS:
        with suppress(ValueError, OSError):
            limits.append(int(Path(file).read_text(encoding="ascii")))
    return min(limits, default=_MEMORY_IF_UNKNOWN)


def _fullest_first(sets: list[int]) -> list[int]:
    return sorted(set(sets), key=lambda bits: (-bits.bit_count(), bits))


class Space:
    """The positions of one solitaire. Holdings that play alike on its board count as one."""

    def __init__(self, solitaire: GameConfig, cap: int | None = None) -> None:
        self.solitaire = solitaire
        self._board = solitaire.rules[0]["board"]
        self.cells = int(self._board["cells"]) - FIRST_TRACK_CELL
        prices = self._on_board("amount", Sign.ENVELOPE, Sign.BLACK, Sign.SPIRIT)
        if cap is None:
            largest = max(prices | self._on_board("amount", Sign.GAIN), default=0)
            cap = max(USUAL_CAP, _AMOUNTS_UNDER_THE_CAP * largest) if prices else 0
        self.cap = whole_number(cap, "the cap", max(prices, default=0), MAX_CAP)
        """More triangles than this count as this many."""
        self.width = -(-(self.cap + 1) // _LANES) * _LANES
        """The length of a row of triangles, padded to whole vectors."""
        self._spirits = sum(1 << each for each in self._on_board("subject", Sign.SPIRIT))
        self._powers = sum(1 << each for each in self._on_board("subject", Sign.POWER))
        self._can_protect = bool(self._on_board("sign", Sign.PROTECT))
        self._can_exile = bool(self._on_board("sign", Sign.BLACK, Sign.SPIRIT, Sign.SKULL))
        self.protections = _fullest_first(list(map(self._like_protections, range(ALL_SPIRITS + 1))))
        powers = _fullest_first(list(map(self._like_powers, range(ALL_POWERS + 1))))
        self.layers = list(product(powers, (0, 1) if self._can_exile else (1,)))
        """Pairs of powers and portrait. Play never comes back to a layer that it has left."""

    def _on_board(self, field: str, *signs: Sign) -> set[int]:
        return set(self._board[field][np.isin(self._board["sign"], signs)].tolist())

    def _like_protections(self, held: int) -> int:
        """Against spirits that are not on the board, only the number of protections counts."""
        idle = members(ALL_SPIRITS & ~self._spirits)[: (held & ~self._spirits).bit_count()]
        return held & self._spirits | sum(1 << each for each in idle) if self._can_protect else 0

    def _like_powers(self, held: int) -> int:
        """Powers beyond those required matter only if all four can make spirits pay."""
        held &= self._powers
        spirits_may_pay = self._powers == ALL_POWERS and self._spirits and self._can_protect
        enough = held.bit_count() >= self.solitaire.options.powers
        return self._powers if enough and not spirits_may_pay else held

    @cached_property
    def holdings(self) -> Array:
        """The number of each holding, by powers, portrait and protections."""
        within = [
            self.protections.index(self._like_protections(held)) for held in range(ALL_SPIRITS + 1)
        ]
        numbers = np.empty((ALL_POWERS + 1, 2, ALL_SPIRITS + 1), np.int64)
        for powers, portrait in np.ndindex(*numbers.shape[:2]):
            layer = self._like_powers(powers), portrait if self._can_exile else 1
            numbers[powers, portrait] = np.add(
                within, self.layers.index(layer) * len(self.protections)
            )
        return numbers

    @property
    def shape(self) -> tuple[int, int, int]:
        """How many holdings, cells and numbers of triangles there are."""
        return len(self.layers) * len(self.protections), self.cells, self.cap + 1

    @property
    def positions(self) -> int:
        """How many positions there are."""
        return int(np.prod(self.shape))

    @property
    def bytes_needed(self) -> int:
        """How much memory solving takes."""
        return self.shape[0] * self.cells * self.width * _BYTES_A_POSITION + _BYTES_BESIDE

    def check_memory(self) -> None:
        """Refuse what this machine could not solve."""
        if self.bytes_needed > (limit := memory_limit()):
            raise InputError(
                f"solving this board takes {self.bytes_needed / 2**30:,.1f} GiB of memory, and "
                f"there are {limit / 2**30:,.1f}: it has {self.shape[0]:,} holdings x {self.cells} "
                f"cells x 0 to {self.cap:,} triangles. Lower the cap, or use fewer cells or "
                "smaller amounts."
            )

    def doubled(self) -> "Space | None":
        """Give the space with twice the cap, unless that takes over half of the memory."""
        larger = Space(self.solitaire, 2 * self.cap) if 2 * self.cap <= MAX_CAP else None
        return larger if larger and 2 * larger.bytes_needed <= memory_limit() else None
