"""What is timed: each way to step a game, and CartPole as a reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from mazemage.api import aec_env, self_play_env
from mazemage.bench.timing import Player, Timing, gymnasium_player, pettingzoo_player, vector_player
from mazemage.common.threads import set_threads
from mazemage.envs.ids import game_ids

BATCH = 1024
LARGE_BATCH = 65_536
CARTPOLE = "Gymnasium CartPole-v1"

SINGLE = "`gym.make`"
AEC = "`aec_env`"
SELF_PLAY = f"`self_play_env`, {BATCH:,}"
VECTOR = f"`gym.make_vec`, {BATCH:,}"
REUSED = f"{VECTOR}, `copy=False`"
LARGE = f"`gym.make_vec`, {LARGE_BATCH:,}, `copy=False`"
TWO_CORES = f"{LARGE}, two cores"
WRITING = f"only writing {BATCH:,} observations"
WRITING_LARGE = f"only writing {LARGE_BATCH:,} observations"

_A_DECISION = "one seat's decision"
_A_REPLY = "the learner's decision, and the opponent's moves up to its next"


@dataclass(frozen=True)
class Subject:
    """One thing to time."""

    name: str
    step: str
    """What one step is."""
    play: Callable[[float], Timing]


def name_of(game: str, way: str) -> str:
    """Name one way to step a game."""
    return f"{game}: {way}"


def batch_of(game: str, size: int, *, copy: bool = False) -> Any:
    """Make the vector env that is measured: default options and observation, a random opponent."""
    return gymnasium.make_vec(game_ids()[game], num_envs=size, opponent="random", copy=copy)


def cartpole() -> Subject:
    """Give the reference."""
    player = gymnasium_player(gymnasium.make("CartPole-v1"))
    return Subject(CARTPOLE, "one push of the cart", player.play)


def _on_threads(threads: int, player: Player, seconds: float) -> Timing:
    set_threads(threads)
    return player.play(seconds)


def filled_from(small: Any, env: Any) -> Player:
    """Fill a batch with copies of games in mid-play, since a fresh one holds only openings."""
    saved = small.snapshot()
    slots = np.arange(env.num_envs) % small.num_envs
    arrays = {name: array.take(slots, axis=0) for name, array in saved.arrays.items()}
    return vector_player(
        env,
        env.restore(
            replace(saved, arguments=saved.arguments | {"num_envs": env.num_envs}, arrays=arrays)
        )[1],
    )


def _writer(env: Any) -> Player:
    """Zero the bytes of a batch's observations, which no step can do in less time."""
    observations = np.empty(env.observation_space.shape, np.float32).view(np.uint8)
    return Player(lambda: 0, lambda _: 0, observations.fill, env.num_envs)


def game_subjects(game: str, warm_up: float, *, two_cores: bool) -> Iterator[Subject]:
    """Give every way to step one game. The batches start from `warm_up` seconds of play."""
    small, large = batch_of(game, BATCH, copy=True), batch_of(game, LARGE_BATCH)
    vector = vector_player(small, small.reset(seed=0)[1])
    _on_threads(1, vector, warm_up)
    both_seats = self_play_env(game, BATCH)
    ways = {
        SINGLE: (_A_REPLY, gymnasium_player(gymnasium.make(game_ids()[game], opponent="random"))),
        AEC: (_A_DECISION, pettingzoo_player(aec_env(game))),
        SELF_PLAY: (_A_DECISION, vector_player(both_seats, both_seats.reset(seed=0)[1])),
        VECTOR: (_A_REPLY, vector),
        REUSED: (_A_REPLY, filled_from(small, batch_of(game, BATCH))),
        LARGE: (_A_REPLY, filled_from(small, large)),
    }
    if two_cores:
        ways[TWO_CORES] = ways[LARGE]
    written = f"{small.single_observation_space.low.nbytes} bytes, zeroed"
    ways |= {WRITING: (written, _writer(small)), WRITING_LARGE: (written, _writer(large))}
    for way, (step, player) in ways.items():
        threads = 2 if way == TWO_CORES else 1
        yield Subject(name_of(game, way), step, partial(_on_threads, threads, player))
