"""What is kept of played games: counts that add up, in any order, and never grow with the games."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.state import NOTHING
from mazemage.eval.estimates import Mean

LONGEST, CUT_OFF = "longest", "cut off"


class Wins(Counter[tuple[int, ...]]):
    """How many deals went each way. A way is the deal's games, then each side's wins in them."""

    @classmethod
    def of(cls, winners: Array, starts: Array, sides: int) -> Self:
        """Count from each game's winning side, or NOTHING. A deal begins at each of `starts`."""
        columns = np.column_stack([np.ones(len(winners)), winners[:, None] == np.arange(sides)])
        by_deal = np.add.reduceat(columns.astype(np.int64), starts)
        ways, deals = np.unique(by_deal, axis=0, return_counts=True)
        return cls(dict(zip(map(tuple, ways.tolist()), deals.tolist(), strict=True)))

    def table(self) -> tuple[Array, Array, Array]:
        """Give, for each way in a fixed order, its games, each side's wins, and its deals."""
        rows = np.array([(*way, self[way]) for way in sorted(self)], np.int64)
        return rows[:, 0], rows[:, 1:-1], rows[:, -1]

    def rate(self, side: int, seats: int = 1) -> Mean:
        """Give the wins a game of one side, for each of the seats that it holds."""
        games, wins, deals = self.table()
        return Mean.of(wins[:, side], games * seats, deals)

    @property
    def games(self) -> int:
        """How many games were played."""
        return sum(way[0] * deals for way, deals in self.items())

    @property
    def unfinished(self) -> int:
        """How many games nobody won."""
        return self.games - sum(sum(way[1:]) * deals for way, deals in self.items())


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
    """For each agent, its own `turns` and the game's tallies, a seat and a game."""
    notable: dict[str, Notable] = field(default_factory=dict)

    def add(self, other: "Results") -> None:
        """Take in more games of the same match."""
        self.by_agent.update(other.by_agent)
        self.by_seat.update(other.by_seat)
        self.by_order.update(other.by_order)
        self.lengths.update(other.lengths)
        for key, mean in other.behaviour.items():
            self.behaviour[key] = self.behaviour.get(key, Mean()).plus(mean)
        for name, game in other.notable.items():
            self.notable[name] = min(game, self.notable.get(name, game))

    @property
    def mean_turns(self) -> float:
        """The mean length of a game."""
        return sum(turns * games for turns, games in self.lengths.items()) / self.lengths.total()


def sum_up(flow: Array, casts: Array, counters: tuple[str, ...], first_game: int) -> Results:
    """Count ended games. Those of a deal, one for each seat, follow one another."""
    games, seats = casts.shape
    agents, starts = int(casts.max()) + 1, np.arange(0, games, seats)
    won = flow["place"][:, :seats] == 1
    seat, finished = won.argmax(axis=1), won.any(axis=1)
    agent = np.where(finished, casts[np.arange(games), seat], NOTHING)
    order = (seat - flow["first"]) % seats
    results = Results(
        Wins.of(agent, starts, agents),
        Wins.of(np.where(finished, seat, NOTHING), starts, seats),
        Wins.of(np.where(finished, order, NOTHING), starts, seats),
        Counter(flow["turn"].tolist()),
    )
    counts = {name: flow["counters"][:, :seats, at] for at, name in enumerate(counters)}
    for each in range(agents):
        own = (casts == each).astype(np.int64)
        held = np.add.reduceat(own.sum(axis=1), starts)
        for name, count in ({"turns": flow["turns"][:, :seats]} | counts).items():
            totals = np.add.reduceat((count * own).sum(axis=1), starts)
            results.behaviour[each, name] = Mean.of(totals, held)
    wanted = {LONGEST: (finished, -flow["turn"]), CUT_OFF: (~finished, flow["turn"])}
    wanted |= {quickest(each): (agent == each, flow["turn"]) for each in range(agents)}
    for name, (eligible, rank) in wanted.items():
        if eligible.any():
            best = int(np.flatnonzero(eligible)[rank[eligible].argmin()])
            results.notable[name] = Notable(int(rank[best]), first_game + best)
    return results
