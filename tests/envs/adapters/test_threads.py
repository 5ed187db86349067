"""Threads that share one game or env take turns, so the result is that of some order of calls."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import gymnasium as gym
import numpy as np
import pytest
from adapters import GAMES, IDS

import mazemage

THREADS, CALLS = 3, 80
both_games = pytest.mark.parametrize("game", GAMES)


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def from_threads(call):
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(lambda _: call(), range(THREADS * CALLS)))


@pytest.mark.slow
@both_games
def test_a_shared_game_stays_one_that_its_record_replays(game):
    shared, agent = mazemage.new_game(game, 0), mazemage.load_agent("greedy", game)

    def move():
        shared.observe()
        # Another thread may move between the choice and the play.
        with suppress(mazemage.InputError):
            shared.play(agent.choose(shared))

    from_threads(move)
    assert len(shared.record()["actions"]) > 20
    assert mazemage.replay(shared.record()).events() == shared.events()


def step_until_ended(env):
    with suppress(gym.error.ResetNeeded):
        env.step(1)


def aec_step(env):
    env.observe("player_0")
    env.step(1)


KINDS = {
    "vector": (
        lambda game: gym.make_vec(IDS[game], 256, max_turns=20),
        lambda env: env.step(np.ones(256, int)),
    ),
    "python opponent": (
        lambda game: gym.make_vec(IDS[game], 2, opponent=lambda view: view.legal_actions()[0]),
        lambda env: env.step(np.ones(2, int)),
    ),
    "self-play": (
        lambda game: mazemage.self_play_env(game, 256, max_turns=20),
        lambda env: env.step(np.ones(256, int)),
    ),
    "single": (
        lambda game: gym.make(IDS[game], opponent="random").unwrapped,
        step_until_ended,
    ),
    "aec": (lambda game: mazemage.aec_env(game), aec_step),
}


def arrays_of(env):
    snapshot = env.snapshot()
    return getattr(snapshot, "_games", snapshot).arrays


@pytest.mark.slow
@both_games
@pytest.mark.parametrize("kind", KINDS)
def test_a_shared_env_ends_where_one_thread_would(game, kind):
    make, step = KINDS[kind]
    shared, alone = make(game), make(game)
    for env in (shared, alone):
        env.reset(seed=0)
    from_threads(lambda: step(shared))
    for _ in range(THREADS * CALLS):
        step(alone)
    for name, array in arrays_of(shared).items():
        assert np.array_equal(array, arrays_of(alone)[name]), name
