"""What is timed: each way to step a game, and CartPole as a reference."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from mazemage.api import aec_env, self_play_env
from mazemage.bench.timing import Player, Timing, gymnasium_player, pettingzoo_player, vector_player
from mazemage.envs.ids import game_ids

BATCH, LARGE_BATCH = 1024, 65_536
CARTPOLE = "Gymnasium CartPole-v1"
SINGLE, AEC, VECTOR = "`gym.make`", "`aec_env`", f"`gym.make_vec`, {BATCH:,}"
REUSED = f"{VECTOR}, `copy=False`"
LARGE = f"`gym.make_vec`, {LARGE_BATCH:,}, `copy=False`"
TWO_CORES = f"{LARGE}, two cores"
_A_DECISION = "one seat's decision"
_A_REPLY = "the learner's decision, and the opponent's moves up to its next"


class Subject(NamedTuple):
    """One thing to time."""

    name: str
    step: str
    """What one step is."""
    play: Callable[[float], Timing]
    threads: int = 1


def batch_of(game: str, size: int, *, copy: bool = False) -> Any:
    """Make the vector env that is measured: default options and observation, a random opponent."""
    return gymnasium.make_vec(game_ids()[game], num_envs=size, opponent="random", copy=copy)


def cartpole() -> Subject:
    """Give the reference."""
    player = gymnasium_player(gymnasium.make("CartPole-v1"))
    return Subject(CARTPOLE, "one push of the cart", player.play)


def _filled_from(small: Any, env: Any) -> Player:
    """Fill a batch with copies of games in mid-play, since a fresh one holds only openings."""
    saved, slots = small.snapshot(), np.arange(env.num_envs) % small.num_envs
    arrays = {name: array.take(slots, axis=0) for name, array in saved.arrays.items()}
    copies = replace(saved, arguments=saved.arguments | {"num_envs": env.num_envs}, arrays=arrays)
    return vector_player(env, env.restore(copies)[1])


def game_subjects(game: str, warm_up: float, *, two_cores: bool) -> Iterator[Subject]:
    """Give every way to step one game. The batches start from `warm_up` seconds of play."""
    small, both_seats = batch_of(game, BATCH, copy=True), self_play_env(game, BATCH)
    vector = vector_player(small, small.reset(seed=0)[1])
    vector.play(warm_up)
    single = gymnasium_player(gymnasium.make(game_ids()[game], opponent="random"))
    self_play = vector_player(both_seats, both_seats.reset(seed=0)[1])
    large = _filled_from(small, batch_of(game, LARGE_BATCH))
    yield Subject(f"{game}: {SINGLE}", _A_REPLY, single.play)
    yield Subject(f"{game}: {AEC}", _A_DECISION, pettingzoo_player(aec_env(game)).play)
    yield Subject(f"{game}: `self_play_env`, {BATCH:,}", _A_DECISION, self_play.play)
    yield Subject(f"{game}: {VECTOR}", _A_REPLY, vector.play)
    yield Subject(f"{game}: {REUSED}", _A_REPLY, _filled_from(small, batch_of(game, BATCH)).play)
    yield Subject(f"{game}: {LARGE}", _A_REPLY, large.play)
    if two_cores:
        yield Subject(f"{game}: {TWO_CORES}", _A_REPLY, large.play, threads=2)
