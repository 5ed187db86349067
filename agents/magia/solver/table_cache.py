"""Tables kept in the user's cache folder, so that each is solved once."""

import hashlib
import os
import zlib
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from mazemage.agents.magia.solver.iteration import solve_tracks
from mazemage.agents.magia.solver.space import Space
from mazemage.agents.magia.solver.value_table import ValueTable, empty_table, packed
from mazemage.common.arrays import Array
from mazemage.common.console import notify, progress_bar
from mazemage.common.errors import InputError
from mazemage.common.io.disk import cache_folder, write_file
from mazemage.envs.engine.fingerprint import fingerprint
from mazemage.envs.magia.constants import FIRST_TRACK_CELL, Sign

FORMAT = 1
MOST_BYTES = 2 * 2**30
"""Beyond this, the tables that were used longest ago are deleted."""
_POSITIONS_WORTH_A_NOTICE = 5_000_000


@cache
def _solver_digest() -> str:
    sources = (file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


def _key(space: Space, give_up: float) -> str:
    """Hash all that a table depends on. The labyrinth and the starting triangles are not in it."""
    rules, spec = space.solitaire.rules[0], space.solitaire.spec
    board = rules["board"]
    own_portraits = (board["sign"] == Sign.PORTRAIT) & (board["subject"] == rules["heroes"][0])
    options = ("protections_required", "powers_required", "turn_on_any_step", "stop_at_apex")
    parts = [
        (FORMAT, space.shape, give_up, _solver_digest(), fingerprint(spec.play).digest),
        [rules[name].item() for name in options],
        [board[name][FIRST_TRACK_CELL:].tolist() for name in ("sign", "amount", "subject", "next")],
        [board["tunnels"].tolist(), board["black_square"].item(), own_portraits.tolist()],
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _contents(table: ValueTable) -> dict[str, Array]:
    return {"bounds": table.bounds, "codes": table.codes}


class TableCache:
    """Where one table is kept."""

    def __init__(self, space: Space, give_up: float) -> None:
        self.space, self.give_up = space, give_up
        self.key = _key(space, give_up)
        folder = cache_folder("solutions")
        self.path = folder and folder / f"{self.key}.safetensors"

    def _metadata(self, table: ValueTable) -> dict[str, str]:
        checksum = zlib.crc32(table.codes.data, zlib.crc32(table.bounds.data))
        return {"format": str(FORMAT), "key": self.key, "crc32": str(checksum)}

    def is_filled(self) -> bool:
        """Tell whether there is a file, without reading it."""
        return bool(self.path and self.path.is_file())

    def _read(self, path: Path) -> ValueTable | None:
        """Give the table, or None if its file is missing or damaged."""
        table = empty_table(self.space)
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata()
                for name, array in _contents(table).items():
                    np.copyto(array, file.get_tensor(name), casting="no")
        except (OSError, SafetensorError, TypeError, ValueError):
            return None
        with suppress(OSError):
            os.utime(path)
        return table if metadata == self._metadata(table) else None

    def _solve(self) -> ValueTable:
        space = self.space
        if space.positions <= _POSITIONS_WORTH_A_NOTICE:
            return packed(space, solve_tracks(space, self.give_up, lambda layers: None))
        hero = space.solitaire.options.heroes[0]
        notify(f"mazemage: solving Magia for the {hero}; later runs reuse it.")
        with progress_bar(len(space.layers), doing="Solving") as advance:
            return packed(space, solve_tracks(space, self.give_up, advance))

    def _write(self, path: Path, table: ValueTable) -> None:
        with suppress(OSError):
            kept = sorted(path.parent.glob("*.safetensors"), key=lambda each: -each.stat().st_mtime)
            total = table.codes.nbytes + table.bounds.nbytes
            for file in kept:
                total += file.stat().st_size
                if total > MOST_BYTES:
                    file.unlink()
        try:
            write_file(path, save(_contents(table), self._metadata(table)))
        except InputError as error:
            notify(f"mazemage: the solution is not kept. {error}")

    def table(self) -> ValueTable:
        """Read the table, or solve and write it. Of several processes, one solves and all read."""
        self.space.check_memory()
        if self.path is None:
            return self._solve()
        if table := self._read(self.path):
            return table
        with ExitStack() as held:
            # Where files cannot be locked, the worst outcome is the same work done twice.
            with suppress(OSError, NotImplementedError):
                held.enter_context(FileLock(self.path.with_suffix(".lock")))
            if not (table := self._read(self.path)):
                table = self._solve()
                self._write(self.path, table)
        return table
