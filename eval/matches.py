"""Matches between agents, with the seats rotated on each game seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import whole_number
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch, Watcher
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import Purpose, checked_seed, derived_seeds
from mazemage.eval.results import Results, count_results
from mazemage.eval.statistics import Interval

MAX_GAMES = 10**9
_CHUNK, _SLOW_CHUNK = 4096, 128
_STATE_BYTES = 2**26
"""Of the agents' memories, in the games that are played at once."""
_FIRST_GAMES = 96
_SERIES_BITS = 32
OnProgress = Callable[[int], None]
"""Called with the number of games that were played or skipped since the last call."""


def play_out(
    game_config: GameConfig,
    agents: Sequence[Agent],
    seeds: Array,
    seat_agents: Array,
    watcher: Watcher | None = None,
) -> Array:
    """Play one game for each seed to its end, and return the final public states.

    `seat_agents[game, seat]` is an index into `agents`.
    """
    state_bytes = Batch(game_config, 1, agents, watcher=watcher).agent_states.nbytes
    at_once, finals = len(seeds) if watcher else max(_STATE_BYTES // state_bytes, 1), []
    for start in range(0, len(seeds), at_once):
        games = slice(start, start + at_once)
        batch = Batch(game_config, len(seeds[games]), agents, watcher=watcher)
        batch.episodes["seat_agents"][:, : game_config.players] = seat_agents[games]
        batch.reset(seeds[games])
        finals.append(np.array(batch.public))
    return np.concatenate(finals, dtype=finals[0].dtype)


@dataclass(frozen=True)
class Match:
    """An endless, numbered series of games. Each game seed is played in every seat rotation.

    Two agents at a one-player game race: each plays the seed solitaire, and the faster one wins.
    """

    game_config: GameConfig
    agents: Sequence[Agent]
    lineup: tuple[int, ...]
    """An index into `agents` for each seat."""
    seed: int
    purpose: Purpose = Purpose.EVALUATION
    series: int = 0
    """Matches of different series share no game seed."""

    @property
    def seats(self) -> int:
        """The number of seats, which is also the number of games on each seed."""
        return len(self.lineup)

    @property
    def is_race(self) -> bool:
        """Whether the agents play separate solitaire games."""
        return self.seats > self.game_config.players

    @property
    def is_slow(self) -> bool:
        """Whether an agent takes milliseconds over a move."""
        return any(getattr(agent, "slow", False) for agent in self.agents)

    @property
    def chunk(self) -> int:
        """How many games to play at once: whole rotations, and few enough to show progress."""
        return (_SLOW_CHUNK if self.is_slow else _CHUNK) // self.seats * self.seats

    def seating(self, start: int, stop: int) -> tuple[Array, Array]:
        """Return each game's seed and seat agents, from game `start` up to `stop`."""
        seed_index, rotation = np.divmod(np.arange(start, stop), self.seats)
        first = (self.series << _SERIES_BITS) + seed_index[0]
        seeds = derived_seeds(self.seed, self.purpose, seed_index[-1] - seed_index[0] + 1, first)
        # A rotation keeps who follows whom, so that order is permuted from seed to seed.
        orders = np.array([(self.lineup[0], *rest) for rest in permutations(self.lineup[1:])])
        rotated = (np.arange(self.seats) - rotation[:, None]) % self.seats
        return seeds[seed_index - seed_index[0]], orders[seed_index[:, None] % len(orders), rotated]

    def play(self, start: int, stop: int) -> Results:
        """Play games from number `start`, which begins a rotation, up to `stop`."""
        if self.is_race:
            seeds, seat_agents = self.seating(start, stop + stop % 2)
            final = _as_races(play_out(self.game_config, self.agents, seeds, seat_agents[:, :1]))
        else:
            seeds, seat_agents = self.seating(start, stop)
            final = play_out(self.game_config, self.agents, seeds, seat_agents)
        games, counters = stop - start, self.game_config.spec.counters
        return count_results(final[:games], seat_agents[:games], counters, start)


def _as_races(solitaire: Array) -> Array:
    """Read each pair of solitaire games as two races. A tie goes to whoever would move first."""
    opponent, races = solitaire[np.arange(len(solitaire)) ^ 1], solitaire.copy()
    for name in ("turns", "counters"):
        races[name][:, 1] = opponent[name][:, 0]
    done, opponent_done = solitaire["place"][:, 0] == 1, opponent["place"][:, 0] == 1
    ahead = done & (~opponent_done | (solitaire["turn"] <= opponent["turn"]))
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
    """Seat an agent with the opponent in every other seat, or solitaire if there is no opponent."""
    agents = [agent] if opponent is None else [agent, opponent]
    opponents = max(game_config.players, len(agents)) - 1
    return Match(game_config, agents, (0, *[1] * opponents), checked_seed(seed), purpose, series)


@dataclass(frozen=True)
class Duel:
    """One agent's result in a match."""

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
    *,
    stop_if_winless: bool = False,
) -> Duel:
    """Play exactly so many games, the agent taking each seat of each seed in turn.

    In solitaire the opponent is not used, and every game that is not cut off is a win.
    With `stop_if_winless`, the match ends after its first 96 games if the agent has won none.
    """
    games = whole_number(games, "games", 1, MAX_GAMES)
    other = opponent if game_config.players > 1 else None
    match, results = one_against_rest(game_config, agent, other, seed, purpose), Results()
    first = 0
    if stop_if_winless:
        first = min(games, _FIRST_GAMES // match.seats * match.seats)
        results.add(match.play(0, first))
        if not Duel.of(match, results).wins:
            games = first
    for start in range(first, games, match.chunk):
        results.add(match.play(start, min(start + match.chunk, games)))
    return Duel.of(match, results)
