"""A round robin: which agents meet, and playing their games."""

import math
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from functools import partial
from importlib.metadata import version
from itertools import combinations, combinations_with_replacement
from typing import Any

from mazemage.common.errors import InputError, whole_number
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import checked_seed
from mazemage.eval.entrants import Entrant, with_deterministic
from mazemage.eval.matches import MAX_GAMES, Match, OnProgress
from mazemage.eval.progress import Progress
from mazemage.eval.results import Results
from mazemage.eval.workers import is_picklable, run_jobs

MAX_PAIRINGS = 2000
_IN_PROCESS_SECONDS = 2.0
"""An arena that ends within this time is not worth starting workers for."""
Pairing = tuple[int, ...]
"""The index of the entrant in each seat, in rising order."""
Job = tuple[int, int, int]
"""The index of a pairing, and the start and stop of a chunk of its games."""


def pairings_for(agents: int, seats: int) -> list[Pairing]:
    """List every choice of different agents. Too few agents fill the spare seats in every way."""
    if agents < 2:
        raise InputError("an arena needs two agents or more. For one, use: mazemage eval")
    if (count := math.comb(agents, seats)) > MAX_PAIRINGS:
        cause = f"{agents} agents make {count:,} pairings of {seats}"
        raise InputError(f"{cause}, over the limit of {MAX_PAIRINGS:,}. Enter fewer agents.")
    if agents >= seats:
        return list(combinations(range(agents), seats))
    spares = combinations_with_replacement(range(agents), seats - agents)
    return [tuple(sorted((*range(agents), *spare))) for spare in spares]


def members(pairing: Pairing) -> list[int]:
    """List a pairing's different agents, in the order that its match and results number them."""
    return sorted(set(pairing))


def _play_job(matches: Sequence[Match], job: Job) -> Results:
    pairing, start, stop = job
    return matches[pairing].play(start, stop)


class Arena:
    """Every pairing plays the same number of games, each on its own game seeds."""

    def __init__(
        self,
        game_config: GameConfig,
        entrants: Sequence[Entrant],
        games: int,
        seed: int,
        deterministic: bool | None = None,
    ) -> None:
        self.game_config, self.deterministic = game_config, deterministic
        self.entrants = with_deterministic(entrants, deterministic)
        self.games = whole_number(games, "--games", 1, MAX_GAMES)
        self.seed = checked_seed(seed)
        self.pairings = pairings_for(len(entrants), max(game_config.players, 2))
        for entrant in self.entrants:
            entrant.agent.check(game_config.public)
        self.matches = [self._match(number) for number in range(len(self.pairings))]

    def _match(self, number: int) -> Match:
        present = members(self.pairings[number])
        agents = [self.entrants[each].agent for each in present]
        lineup = tuple(map(present.index, self.pairings[number]))
        return Match(self.game_config, agents, lineup, self.seed, series=number)

    def plan(self) -> dict[str, Any]:
        """Return everything that the results depend on, JSON-ready."""
        return {
            "game": self.game_config.spec.name,
            "options": self.game_config.options.in_full(),
            "agents": [{"agent": each.name, "sha256": each.digest} for each in self.entrants],
            "games": self.games,
            "seed": self.seed,
            "deterministic": self.deterministic,
            "version": version("mazemage"),
            "revisions": {e.name: e.agent.revision for e in self.entrants if e.agent.revision > 1},
            "identities": {each.name: each.identity for each in self.entrants},
        }

    def pairings_of(self, names: Collection[str]) -> list[int]:
        """List the pairings in which any of these agents plays."""
        return [
            number
            for number, pairing in enumerate(self.pairings)
            if any(self.entrants[each].name in names for each in pairing)
        ]

    def _jobs(self, progress: Progress) -> Iterator[Job]:
        # The chunks follow from the plan alone, so it does not matter who plays them, or when.
        for pairing, match in enumerate(self.matches):
            for start in range(0, self.games, match.chunk):
                if not progress.has(pairing, start):
                    yield pairing, start, min(start + match.chunk, self.games)

    def play(self, progress: Progress, on_progress: OnProgress, ray: str | None = None) -> None:
        """Play the games that are still missing, and save as they come in."""
        work, jobs = partial(_play_job, self.matches), self._jobs(progress)

        def play_jobs(some: Iterator[Job], **where: Any) -> None:
            with closing(run_jobs(work, some, **where)) as finished:
                for (pairing, start, stop), results in finished:
                    progress.add(pairing, start, results)
                    on_progress(stop - start)

        try:
            if ray is None and not is_picklable(work):
                play_jobs(jobs, workers=1)
            elif ray is None and not any(match.is_slow for match in self.matches):
                play_jobs(_until_timeout(jobs, _IN_PROCESS_SECONDS), workers=1)
            if progress.games < self.games * len(self.pairings):
                play_jobs(jobs, ray=ray)
        finally:
            progress.save()


def _until_timeout(jobs: Iterator[Job], seconds: float) -> Iterator[Job]:
    end = time.monotonic() + seconds
    while time.monotonic() < end and (job := next(jobs, None)):
        yield job
