"""The results of played games, as counts that merge in any order and take constant space."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.state import NOTHING
from mazemage.eval.statistics import Mean

LONGEST, CUT_OFF = "longest", "cut off"


class Wins(Counter[tuple[int, ...]]):
    """Counts game seeds by outcome: (games on the seed, *each side's wins)."""

    @classmethod
    def of(cls, winners: Array, starts: Array, sides: int) -> Self:
        """Count from each game's winning side, or NOTHING. `starts` are the seeds' first games."""
        columns = np.column_stack([np.ones(len(winners)), winners[:, None] == np.arange(sides)])
        by_seed = np.add.reduceat(columns.astype(np.int64), starts)
        outcomes, seeds = np.unique(by_seed, axis=0, return_counts=True)
        return cls(dict(zip(map(tuple, outcomes.tolist()), seeds.tolist(), strict=True)))

    def as_arrays(self) -> tuple[Array, Array, Array]:
        """Give, for each outcome in sorted order, its games, each side's wins, and its seeds."""
        rows = np.array([(*outcome, self[outcome]) for outcome in sorted(self)], np.int64)
        return rows[:, 0], rows[:, 1:-1], rows[:, -1]

    def rate(self, side: int, seats: int = 1) -> Mean:
        """Give one side's wins per game and per seat that it holds."""
        games, wins, seeds = self.as_arrays()
        return Mean.of(wins[:, side], games * seats, seeds)

    @property
    def games(self) -> int:
        """How many games were played."""
        return sum(outcome[0] * seeds for outcome, seeds in self.items())

    @property
    def unfinished(self) -> int:
        """How many games nobody won."""
        return self.games - sum(sum(outcome[1:]) * seeds for outcome, seeds in self.items())


class Notable(NamedTuple):
    """A game that stands out. Of two, the one that sorts first is kept."""

    rank: int
    """Its turns, negative where the longer game is wanted."""
    game: int


def quickest(agent: int) -> str:
    """Give the key of an agent's quickest win among the notable games."""
    return f"quickest {agent}"


@dataclass
class Results:
    """The games of one match so far."""

    by_agent: Wins = field(default_factory=Wins)
    by_seat: Wins = field(default_factory=Wins)
    by_order: Wins = field(default_factory=Wins)
    """Side 0 is whoever moved first."""
    lengths: Counter[int] = field(default_factory=Counter)
    """How many games took each number of turns, all seats counted."""
    behaviour: dict[tuple[int, str], Mean] = field(default_factory=dict)
    """For each agent, its own `turns` and the game's counters, per seat and game."""
    notable: dict[str, Notable] = field(default_factory=dict)

    def add(self, other: "Results") -> None:
        """Merge in more games of the same match."""
        self.by_agent.update(other.by_agent)
        self.by_seat.update(other.by_seat)
        self.by_order.update(other.by_order)
        self.lengths.update(other.lengths)
        for key, mean in other.behaviour.items():
            self.behaviour[key] = self.behaviour.get(key, Mean()).plus(mean)
        for name, game in other.notable.items():
            self.notable[name] = min(game, self.notable.get(name, game))

    def counts_of(self, agent: int) -> dict[str, Mean]:
        """Give one agent's turns and counters."""
        return {name: mean for (own, name), mean in self.behaviour.items() if own == agent}

    @property
    def mean_turns(self) -> float:
        """The mean length of a game."""
        return sum(turns * games for turns, games in self.lengths.items()) / self.lengths.total()


def count_results(
    final: Array, seat_agents: Array, counters: tuple[str, ...], first_game: int
) -> Results:
    """Count ended games. The games of one seed, one for each rotation, are consecutive."""
    games, seats = seat_agents.shape
    agents, starts = int(seat_agents.max()) + 1, np.arange(0, games, seats)
    won = final["place"][:, :seats] == 1
    seat, finished = won.argmax(axis=1), won.any(axis=1)
    agent = np.where(finished, seat_agents[np.arange(games), seat], NOTHING)
    order = (seat - final["first"]) % seats
    results = Results(
        Wins.of(agent, starts, agents),
        Wins.of(np.where(finished, seat, NOTHING), starts, seats),
        Wins.of(np.where(finished, order, NOTHING), starts, seats),
        Counter(final["turn"].tolist()),
    )
    counts = {name: final["counters"][:, :seats, at] for at, name in enumerate(counters)}
    for each in range(agents):
        own = (seat_agents == each).astype(np.int64)
        held = np.add.reduceat(own.sum(axis=1), starts)
        for name, count in ({"turns": final["turns"][:, :seats]} | counts).items():
            totals = np.add.reduceat((count * own).sum(axis=1), starts)
            results.behaviour[each, name] = Mean.of(totals, held)
    wanted = {LONGEST: (finished, -final["turn"]), CUT_OFF: (~finished, final["turn"])}
    wanted |= {quickest(each): (agent == each, final["turn"]) for each in range(agents)}
    for name, (eligible, rank) in wanted.items():
        if eligible.any():
            best = int(np.flatnonzero(eligible)[rank[eligible].argmin()])
            results.notable[name] = Notable(int(rank[best]), first_game + best)
    return results
