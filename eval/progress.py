"""An arena's games so far, kept in its folder so that it can continue after an interruption."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mazemage.common.errors import InputError
from mazemage.common.io.disk import claimed, write_file
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.common.migrations import arena_plan
from mazemage.eval.results import Notable, Results, Wins
from mazemage.eval.statistics import Mean

_FILE = "progress.json"
_SECONDS_BETWEEN_SAVES = 2.0
_SIDES = ("by_agent", "by_seat", "by_order")
_CHANGED_BY_UPGRADES = ("version", "revisions", "identities")


class _Stored(Schema):
    format: Format = FORMAT
    plan: Any
    tables: Any
    checksum: str


def _checksum(pairings: Any) -> str:
    return hashlib.sha256(json.dumps(pairings, sort_keys=True).encode()).hexdigest()


def _to_data(starts: frozenset[int], results: Results) -> dict[str, Any]:
    data: dict[str, Any] = {name: sorted(items.items()) for name, items in vars(results).items()}
    return data | {"starts": sorted(starts)}


def _from_data(data: dict[str, Any]) -> tuple[frozenset[int], Results]:
    return frozenset(data["starts"]), Results(
        **{name: Wins({tuple(outcome): seeds for outcome, seeds in data[name]}) for name in _SIDES},
        lengths=Counter(dict(data["lengths"])),
        behaviour={tuple(key): Mean(*sums) for key, sums in data["behaviour"]},
        notable={name: Notable(*game) for name, game in data["notable"]},
    )


class Progress:
    """For each pairing, the starts of its finished chunks and their results."""

    def __init__(self, file: Path, plan: Mapping[str, Any], pairings: int) -> None:
        self._file, self._plan = file, plan
        self._pairings: list[tuple[frozenset[int], Results]] = [(frozenset(), Results())] * pairings
        self._saved_at = time.monotonic()
        self.outdated: list[str] = []
        """The agents whose stored games were played by another version of them."""
        if file.exists():
            self._load()

    def _load(self) -> None:
        afresh = f"To start afresh, delete {self._file.parent} or choose another --out."
        try:
            stored = _Stored.read_stored(self._file)
        except InputError as error:
            raise InputError(f"{error} {afresh}") from None
        if stored.checksum != _checksum([stored.plan, stored.tables]):
            raise InputError(f"{self._file} is damaged. {afresh}")
        plan = arena_plan(stored.plan)
        self.outdated = [
            name
            for name, identity in self._plan["identities"].items()
            if plan["identities"].get(name, identity) != identity
            or plan["revisions"].get(name) != self._plan["revisions"].get(name)
        ]
        compared = [key for key in self._plan if key not in _CHANGED_BY_UPGRADES]
        if changed := [key for key in compared if plan.get(key) != self._plan[key]]:
            cause = f"{self._file.parent} holds another arena. These differ: {', '.join(changed)}."
            raise InputError(f"{cause} {afresh}")
        self._pairings = list(map(_from_data, stored.tables))

    @property
    def results(self) -> list[Results]:
        """The results of each pairing."""
        return [results for _, results in self._pairings]

    @property
    def games(self) -> int:
        """How many games have been played, in all pairings."""
        return sum(results.by_agent.games for results in self.results)

    def has(self, pairing: int, start: int) -> bool:
        """Tell whether a chunk has been played."""
        return start in self._pairings[pairing][0]

    def discard(self, pairings: Iterable[int]) -> None:
        """Forget the games of these pairings, so that they are played again."""
        for pairing in pairings:
            self._pairings[pairing] = frozenset(), Results()

    def add(self, pairing: int, start: int, results: Results) -> None:
        """Count a chunk, and save if that was not done lately."""
        starts, before = self._pairings[pairing]
        results.add(before)
        # One assignment, so that Ctrl-C cannot leave a chunk counted but not marked.
        self._pairings[pairing] = starts | {start}, results
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        """Write the file, if there is anything to keep."""
        if self.games or self._file.exists():
            pairings = [_to_data(*pairing) for pairing in self._pairings]
            stored = {"format": FORMAT, "plan": self._plan, "tables": pairings}
            checksum = _checksum([self._plan, pairings])
            write_file(self._file, json.dumps(stored | {"checksum": checksum}))
        self._saved_at = time.monotonic()


@contextmanager
def progress_in(
    folder: Path, plan: Mapping[str, Any], pairings: int, outputs: tuple[str, ...]
) -> Iterator[Progress]:
    """Lock a folder for one arena. Files named as its `outputs` must be that arena's own."""
    with claimed(folder):
        existing = [folder / name for name in outputs if (folder / name).exists()]
        if existing and not (folder / _FILE).exists():
            raise InputError(f"{existing[0]} would be overwritten. Choose another --out.")
        yield Progress(folder / _FILE, plan, pairings)
