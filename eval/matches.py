"""Playing deals out between agents."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import whole_number
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch, Watcher
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import Purpose, checked_seed, derived_seeds
from mazemage.eval.estimates import Interval
from mazemage.eval.results import Results, sum_up

MAX_GAMES = 10**9
_CHUNK, _SLOW_CHUNK = 4096, 128
_SERIES_BITS = 32


def play_out(
    game_config: GameConfig,
    agents: Sequence[Agent],
    seeds: Array,
    casts: Array,
    watcher: Watcher | None = None,
) -> Array:
    """Play one game for each seed to its end, and give the final `flow` rows.

    `casts[game, seat]` is a place in `agents`.
    """
    batch = Batch(game_config, len(seeds), agents, watcher=watcher)
    batch.episodes["seat_agents"][:, : game_config.players] = casts
    batch.reset(seeds)
    return np.array(batch.public)


@dataclass(frozen=True)
class Match:
    """An endless, numbered series of games. Each deal is played once for each turn of the table.

    Two agents at a one-player game race: each plays the deal alone, and the fewer turns win.
    """

    game_config: GameConfig
    agents: Sequence[Agent]
    lineup: tuple[int, ...]
    """A place in `agents` for each seat."""
    seed: int
    purpose: Purpose = Purpose.EVALUATION
    series: int = 0
    """Matches of different series share no deal."""

    @property
    def seats(self) -> int:
        """How many sit at the table, which is also how many games a deal has."""
        return len(self.lineup)

    @property
    def is_race(self) -> bool:
        """Whether the agents play apart."""
        return self.seats > self.game_config.players

    @property
    def is_slow(self) -> bool:
        """Whether an agent takes milliseconds over a move."""
        return any(getattr(agent, "slow", False) for agent in self.agents)

    @property
    def chunk(self) -> int:
        """How many games to play at once: whole deals, and few enough to show progress."""
        return (_SLOW_CHUNK if self.is_slow else _CHUNK) // self.seats * self.seats

    def seating(self, start: int, stop: int) -> tuple[Array, Array]:
        """Give the seed and the cast of each game from number `start` up to `stop`."""
        deals, turned = np.divmod(np.arange(start, stop), self.seats)
        first = (self.series << _SERIES_BITS) + deals[0]
        seeds = derived_seeds(self.seed, self.purpose, deals[-1] - deals[0] + 1, first)
        # Turning the table keeps who follows whom, so that changes from deal to deal.
        orders = np.array([(self.lineup[0], *rest) for rest in permutations(self.lineup[1:])])
        places = (np.arange(self.seats) - turned[:, None]) % self.seats
        return seeds[deals - deals[0]], orders[deals[:, None] % len(orders), places]

    def play(self, start: int, stop: int) -> Results:
        """Play games from number `start`, which begins a deal, up to `stop`."""
        if self.is_race:
            seeds, casts = self.seating(start, stop + stop % 2)
            flow = _as_races(play_out(self.game_config, self.agents, seeds, casts[:, :1]))
        else:
            seeds, casts = self.seating(start, stop)
            flow = play_out(self.game_config, self.agents, seeds, casts)
        return sum_up(
            flow[: stop - start], casts[: stop - start], self.game_config.spec.counters, start
        )


def _as_races(alone: Array) -> Array:
    """Read each pair of solitaire games as two races. A tie goes to whoever would move first."""
    opponent, races = alone[np.arange(len(alone)) ^ 1], alone.copy()
    for name in ("turns", "counters"):
        races[name][:, 1] = opponent[name][:, 0]
    done, opponent_done = alone["place"][:, 0] == 1, opponent["place"][:, 0] == 1
    ahead = done & (~opponent_done | (alone["turn"] <= opponent["turn"]))
    races["place"][:, 0], races["place"][:, 1] = ahead, opponent_done & ~ahead
    return races


def one_against_rest(
    game_config: GameConfig,
    agent: Agent,
    opponent: Agent | None,
    seed: int,
    purpose: Purpose = Purpose.EVALUATION,
    series: int = 0,
) -> Match:
    """Seat an agent with the opponent in every other seat, or alone if there is no opponent."""
    agents = [agent] if opponent is None else [agent, opponent]
    opponents = max(game_config.players, len(agents)) - 1
    return Match(game_config, agents, (0, *[1] * opponents), checked_seed(seed), purpose, series)


@dataclass(frozen=True)
class Duel:
    """How one agent fared."""

    games: int
    wins: int
    losses: int
    unfinished: int
    win_rate: float
    """Wins over all games, unfinished ones included."""
    ci95: Interval
    mean_turns: float
    """A game's turns, all seats counted."""

    @classmethod
    def of(cls, match: Match, results: Results) -> "Duel":
        """Read a match from the side of its first agent."""
        rate, unfinished = results.by_agent.rate(0), results.by_agent.unfinished
        wins = int(rate.total)
        turns = results.behaviour[0, "turns"].value if match.is_race else results.mean_turns
        losses = rate.games - wins - unfinished
        return cls(rate.games, wins, losses, unfinished, rate.value, rate.rate_ci95, turns)


def duel(
    game_config: GameConfig,
    agent: Agent,
    opponent: Agent | None,
    games: int,
    seed: int,
    purpose: Purpose = Purpose.EVALUATION,
) -> Duel:
    """Play exactly so many games, the agent taking each seat of each deal in turn.

    In solitaire the opponent is not used, and every game that is not cut off is a win.
    """
    games = whole_number(games, "games", 1, MAX_GAMES)
    other = opponent if game_config.players > 1 else None
    match, results = one_against_rest(game_config, agent, other, seed, purpose), Results()
    for start in range(0, games, match.chunk):
        results.add(match.play(start, min(start + match.chunk, games)))
    return Duel.of(match, results)
