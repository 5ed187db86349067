"""A mistyped name gets the nearest right one, and a bad value a clear message."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from adapters import ADAPTERS, single, vector

import mazemage

EXAMPLE_BOARD = Path(__file__).parents[3] / "examples" / "own_board.yaml"


@pytest.mark.parametrize("adapter", ADAPTERS)
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"wals": 3}, 'Did you mean "walls"'),
        ({"observaton": "map"}, 'Did you mean "observation"'),
        ({"observation": "featurs"}, 'Did you mean "features"'),
        ({"reward": "shaper"}, 'Did you mean "shaped"'),
        ({"on_illegal": "rase"}, 'Did you mean "raise"'),
        ({"walls": "hrad"}, 'Did you mean "hard"'),
        ({"players": 5}, "players"),
    ],
    ids=str,
)
def test_every_adapter_refuses_a_wrong_argument(adapter, keywords, message):
    with pytest.raises(mazemage.InputError, match=message):
        ADAPTERS[adapter]("labyrinth", **keywords)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mazemage.new_game("labirynth"), 'Did you mean "labyrinth"'),
        (lambda: mazemage.new_game("magia", preest="short"), 'Did you mean "preset"'),
        (lambda: mazemage.aec_env("magya"), 'Did you mean "magia"'),
        (lambda: mazemage.aec_env("magia", render_mode="rgb"), "rgb_array"),
        (lambda: single("labyrinth", oponent="random"), 'Did you mean "opponent"'),
        (lambda: single("labyrinth", opponent="cautios"), 'Did you mean "cautious"'),
        (lambda: single("labyrinth", opponent=["random"] * 2), "2 players need 1 opponent"),
        (lambda: single("labyrinth", opponent=3), "not an agent"),
        (lambda: single("labyrinth", seat=2), "seat must be from 0 to 1"),
        (lambda: single("magia", board=EXAMPLE_BOARD.with_stem("own_bord")), "own_board.yaml"),
        (lambda: single("labyrinth").reset(seed=-1), "seed must be from 0"),
        (lambda: single("labyrinth", walls=3, Walls=4), '"walls" is given twice'),
        (lambda: vector("magia", 0), "must be from 1"),
        (lambda: vector("magia", autoreset_mode="same"), "same_step|SameStep"),
        (lambda: vector("magia").reset(seed=[1, 2]), "4 seeds are needed"),
        (lambda: mazemage.sb3_vec_env("magia", copy=False), 'unknown argument "copy"'),
        (lambda: mazemage.load_agent("greedy"), "name the game too"),
        (lambda: mazemage.load_agent("greedy(depth=2)", "magia"), "has no settings"),
        (lambda: single("magia", opponent=mazemage.load_agent("greedy", "labyrinth")), "made for"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(mazemage.InputError, match=message):
        call()


@pytest.mark.parametrize("typed", ["runs/frist", Path("runs/frist")])
def test_a_mistyped_path_gets_the_nearest_name(tmp_path, monkeypatch, typed):
    monkeypatch.chdir(tmp_path)
    Path("runs/first").mkdir(parents=True)
    with pytest.raises(mazemage.InputError, match='Did you mean "first"'):
        mazemage.load_agent(typed, "labyrinth")


def test_a_batch_needs_one_action_for_each_env():
    env = vector("magia")
    env.reset(seed=0)
    with pytest.raises(mazemage.InputError, match="4 whole numbers"):
        env.step(np.zeros(3, int))
    with pytest.raises(mazemage.InputError, match="4 booleans"):
        env.reset(options={"reset_mask": [0, 1]})


@pytest.mark.parametrize("adapter", ADAPTERS)
def test_every_adapter_takes_a_board_by_path(adapter):
    env = ADAPTERS[adapter]("magia", board=EXAMPLE_BOARD, powers=1, render_mode="ansi")
    env.reset()
    assert "tower" in str(env.get_images() if adapter == "sb3" else env.render())


def test_each_other_seat_gets_its_own_opponent_and_the_learners_seat_is_drawn():
    met = set()

    def opponent(number):
        def choose(view):
            met.add((env.unwrapped.seat, number, view.player))
            return view.legal_actions()[0]

        return choose

    env = single("labyrinth", players=3, opponent=[opponent(0), opponent(1)])
    for seed in range(12):
        env.reset(seed=seed)
        for _ in range(5):
            env.step(0)
    assert met == {(0, 0, 1), (0, 1, 2), (1, 0, 0), (1, 1, 2), (2, 0, 0), (2, 1, 1)}


def remembering(memory):
    return mazemage.policy_agent(lambda _, masks, kept: (masks.argmax(1), kept), memory=memory)


@pytest.mark.parametrize(
    "make",
    [
        lambda: vector("labyrinth", 100_000, opponent=remembering(65536)),
        lambda: vector("labyrinth", 100_000, opponent={"random": 9, remembering(65536): 1}),
        lambda: mazemage.sb3_vec_env("labyrinth", 10_000, opponent=remembering(65536)),
        lambda: vector("labyrinth", 2**20, observation="map_centred"),
        lambda: mazemage.self_play_env("labyrinth", 2**20, observation="map_centred"),
    ],
)
def test_a_batch_that_would_not_fit_in_memory_is_refused_with_a_size_that_would(make):
    with pytest.raises(mazemage.InputError, match=r"GiB, over the limit of 8. Use at most \d"):
        make()


def test_the_memory_limit_counts_what_a_step_really_takes(monkeypatch):
    def play(envs):
        env = vector("labyrinth", envs, seat=0, opponent=remembering(4096))
        env.reset(seed=0)
        for _ in range(5):
            env.step(np.ones(envs, int))

    play(500)
    tracemalloc.start()
    play(500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    monkeypatch.setattr("mazemage.envs.core.batch.MAX_BATCH_BYTES", peak)
    play(250)
    with pytest.raises(mazemage.InputError, match="games at once"):
        play(500)
