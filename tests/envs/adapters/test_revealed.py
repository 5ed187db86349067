"""`revealed` and `state()` show the walls of the right game, and whoever reads them is unfair."""

import numpy as np
import pytest
from adapters import GAMES, SHORT, any_legal, single, vector
from tiny_runs import ROLLOUT, tiny

import mazemage
from mazemage.train import train

SEED = 5


def walls_in(observation):
    """Read the Labyrinth's inner walls from the planes "right" and "down"."""
    right, down = observation[-3, :, :5], observation[-2, :5]
    pairs = [(6 * row + column, 1) for row, column in np.argwhere(right)]
    pairs += [(6 * row + column, 6) for row, column in np.argwhere(down)]
    return sorted([cell, cell + step] for cell, step in pairs)


def walls_of(seed, **options):
    return sorted(mazemage.new_game("labyrinth", seed, **options).record()["setup"]["walls"])


def test_the_labyrinth_shows_map_and_then_each_wall_from_both_sides():
    game = mazemage.new_game("labyrinth", SEED)
    revealed = game.observe(0, "revealed")
    up, right, down, left = revealed[-4:]
    assert np.array_equal(revealed[:-4], game.observe(0, "map"))
    assert walls_in(revealed) == walls_of(SEED)
    assert np.array_equal(up, np.roll(down, 1, axis=0))
    assert np.array_equal(left, np.roll(right, 1, axis=1))
    assert up[0].all()
    assert left[:, 0].all()


def test_magia_shows_at_the_start_every_side_that_is_found_later():
    env = single("magia", observation="revealed", players=1)
    first, info = env.reset(seed=SEED)
    game, rng = mazemage.new_game("magia", SEED, players=1), np.random.default_rng(0)
    assert np.array_equal(first[128:], game.observe(0, "map"))
    visible = mazemage.new_game("magia", players=1, walls="visible")
    all_sides = visible.observe(0, "revealed")[:128]
    windows = np.lib.stride_tricks.sliding_window_view(visible.observe(0, "map"), 128)
    (sides,) = np.flatnonzero((windows == all_sides).all(axis=1))
    for _ in range(60):
        latest, *_, info = env.step(any_legal(info["action_mask"], rng))
    found = latest[128:][sides : sides + 128]
    assert np.count_nonzero(found) > np.count_nonzero(first[128:][sides : sides + 128])
    assert np.array_equal(found[found != 0], first[:128][found != 0])


@pytest.mark.parametrize("game", GAMES)
def test_neither_the_bag_nor_the_dice_show(game):
    played = mazemage.new_game(game, SEED, rolls=[2, 1])
    setup = played.record()["setup"]
    if game == "labyrinth":
        setup["bag"] = setup["bag"][:1]
    other = mazemage.new_game(game, SEED + 1, setup=setup, rolls=[2, 3])
    assert np.array_equal(played.observe(0, "revealed"), other.observe(0, "revealed"))


def test_a_last_observation_has_its_own_walls_and_the_next_has_new_ones():
    envs = vector("labyrinth", 1, observation="revealed", autoreset_mode="same_step", max_turns=4)
    observations, info = envs.reset(seed=SEED)
    while "final_obs" not in info:
        assert walls_in(observations[0]) == walls_of(SEED)
        observations, *_, info = envs.step(info["action_mask"].argmax(axis=1))
    assert walls_in(info["final_obs"][0]) == walls_of(SEED)
    assert len(walls_in(observations[0])) == 19
    assert walls_in(observations[0]) != walls_of(SEED)


@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_state_is_revealed_for_the_seat_to_move(game):
    env, played = (
        mazemage.aec_env(game, **SHORT[game]),
        mazemage.new_game(game, SEED, **SHORT[game]),
    )
    env.reset(seed=SEED)
    for _ in range(8):
        assert env.state() in env.state_space
        assert np.array_equal(env.state(), played.observe(observation="revealed"))
        env.step(action := played.legal_actions()[-1])
        played.play(action)


def test_a_view_cannot_reveal():
    with pytest.raises(mazemage.InputError, match="shows hidden state"):
        mazemage.new_game("labyrinth", SEED).view().observe(0, "revealed")


def test_a_bot_that_observes_it_is_marked_unfair(cli, tmp_path):
    imitate = {"agent": "oracle", "steps": ROLLOUT}
    run = train(
        tiny(observation="revealed", steps=ROLLOUT, imitate=imitate), tmp_path / "run"
    ).folder
    command = ["eval", run, "--against", "greedy", "--games", 4]
    assert not mazemage.load_agent(run).fair
    assert cli(*command, "--json").json[0]["fair"] is False
    assert "(unfair)" in cli(*command).out
    assert "(unfair)" in cli("play", "labyrinth", "--against", run, input="quit\n").out
