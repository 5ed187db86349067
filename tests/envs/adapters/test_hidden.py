"""What is hidden changes nothing that a player is given."""

from dataclasses import replace

import numpy as np
import pytest
from adapters import FAIR_OBSERVATIONS, GAMES, any_legal, mask_of, same, single, started
from draws import SIZES

import mazemage
from mazemage.agents.registry import baselines


def mid_game(game, seed):
    played, rng = mazemage.new_game(game, seed), np.random.default_rng(seed)
    for _ in range(3 if game == "magia" else 25):
        played.play(any_legal(mask_of(played), rng))
    return played


@pytest.mark.parametrize("adapter", ["single", "vector", "self_play"])
@pytest.mark.parametrize(("game", "observation"), FAIR_OBSERVATIONS)
def test_other_walls_bag_and_dice_give_the_same_observation_mask_and_info(
    game, observation, adapter
):
    driver, other = (started(adapter, game, seed, observation=observation) for seed in (1, 50))
    driver.play(3)
    env = driver.env.unwrapped
    saved, hidden = env.snapshot(), other.env.unwrapped.snapshot().arrays["hidden"]
    assert (saved.arrays["hidden"] != hidden).all()
    swapped = replace(saved, arrays=saved.arrays | {"hidden": hidden})
    assert same(env.restore(saved), env.restore(swapped))


@pytest.mark.parametrize("players", range(1, 5))
@pytest.mark.parametrize("size", SIZES)
def test_on_other_sizes_nothing_hidden_reaches_an_env_or_a_fair_script(size, players):
    options = {"size": size, "players": players, "walls": "hard", "tokens_to_win": 2}
    for observation in ("features", "map", "map_centred", "local"):
        driver, other = (
            started("vector", "labyrinth", seed, observation=observation, **options)
            for seed in (1, 50)
        )
        driver.play(3)
        saved, hidden = driver.env.snapshot(), other.env.snapshot().arrays["hidden"]
        assert (saved.arrays["hidden"] != hidden).all()
        swapped = replace(saved, arrays=saved.arrays | {"hidden": hidden})
        assert same(driver.env.restore(saved), driver.env.restore(swapped))
    real = mazemage.new_game("labyrinth", size, **options)
    for name in baselines("labyrinth"):
        games = real, real.imagine(1)
        assert len({mazemage.load_agent(name, "labyrinth").choose(each) for each in games}) == 1


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_pictures_show_hidden_walls_only_when_asked(mode):
    def picture(walls, **keywords):
        setup = {"first": 0, "walls": walls}
        env = single("labyrinth", seat=0, setup=setup, render_mode=mode, **keywords)
        env.reset(seed=0)
        return env.render()

    assert same(picture([[14, 15]]), picture([[20, 26]]))
    assert not same(picture([[14, 15]], reveal=True), picture([[20, 26]], reveal=True))


@pytest.mark.parametrize("game", GAMES)
def test_imagined_games_look_alike_and_fair_agents_choose_alike(game):
    for seed in range(3):
        real = mid_game(game, seed)
        imagined = real.view().imagine(seed + 100)
        assert imagined.render(reveal=True) != real.render(reveal=True)
        assert (imagined.state(), imagined.render()) == (real.state(), real.render())
        for name in baselines(game):
            choices = {mazemage.load_agent(name, game).choose(each) for each in (real, imagined)}
            assert len(choices) == 1, name


def test_an_envs_view_does_not_tell_a_fixed_mazes_walls():
    env = single("labyrinth", maze={"walls": [[14, 15], [20, 26]]})
    env.reset(seed=0)
    view = env.unwrapped.view()
    assert (view.options["walls"], view.options.get("maze")) == (2, None)
    assert len({view.imagine(seed).render(reveal=True) for seed in range(4)}) > 1


@pytest.mark.parametrize("game", GAMES)
def test_the_sb3_and_aec_envs_show_nothing_hidden_either(game):
    def with_hidden_of(snapshot, other):
        assert (snapshot.arrays["hidden"] != other.arrays["hidden"]).all()
        return replace(snapshot, arrays=snapshot.arrays | {"hidden": other.arrays["hidden"]})

    env, other = (started("sb3", game, seed).env for seed in (1, 50))
    snapshots = env.snapshot(), with_hidden_of(env.snapshot(), other.snapshot())
    assert same(*((env.restore(each), env.reset_infos, env.action_masks()) for each in snapshots))

    env, other = (started("aec", game, seed, render_mode="ansi").env for seed in (1, 50))
    saved, shown = env.snapshot(), []
    for games in (saved._games, with_hidden_of(saved._games, other.snapshot()._games)):
        env.restore(replace(saved, _games=games))
        shown.append((env.last(), [*map(env.observe, env.agents)], env.render()))
    assert same(*shown)
