"""The libraries' own checkers, with every warning an error."""

import warnings

import pytest
from adapters import OBSERVATIONS, PLAYERS, SHORT, single
from draws import SIZES
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test
from stable_baselines3.common.env_checker import check_env as sb3_check_env

import mazemage

CASES = [
    (game, name, players)
    for game, name in OBSERVATIONS
    for players in (PLAYERS[game] if name != "revealed" else [2])
]
every_case = pytest.mark.parametrize(("game", "observation", "players"), CASES)
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.slow
@every_case
def test_gymnasium_check_env(game, observation, players):
    env = single(game, observation=observation, players=players).unwrapped
    # Pictures do not depend on the observation, and take most of the time.
    check_env(env, skip_render_check=observation != "features")


@every_case
def test_sb3_check_env(game, observation, players):
    env = single(game, observation=observation, players=players)
    with warnings.catch_warnings():
        if len(env.observation_space.shape) == 3:
            warnings.filterwarnings("ignore", "(?s).*image")
        sb3_check_env(env)


@pytest.mark.slow
@every_case
def test_pettingzoo_api_and_seeding(game, observation, players):
    def make():
        options = SHORT[game] | {"players": players, "max_turns": 12 * players}
        return mazemage.aec_env(game, observation=observation, **options)

    api_test(make(), num_cycles=100)
    seed_test(make, num_cycles=20)


@pytest.mark.slow
@pytest.mark.parametrize("players", PLAYERS["labyrinth"])
@pytest.mark.parametrize("size", SIZES)
def test_every_checker_on_other_sizes(size, players):
    observation = ("features", "map", "local", "map_centred", "revealed")[(size + players) % 5]
    options = {"size": size, "players": players, "observation": observation}
    check_env(single("labyrinth", **options).unwrapped, skip_render_check=players != 4)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*image")
        sb3_check_env(single("labyrinth", **options))
    api_test(mazemage.aec_env("labyrinth", max_turns=8 * players, **options), num_cycles=100)


@pytest.mark.parametrize(
    "options",
    [{"max_turns": 1}, {"end": "all", "players": 3}, {"reward": "shaped"}, {"players": 1}],
    ids=str,
)
def test_pettingzoo_api_through_every_kind_of_ending(options):
    api_test(mazemage.aec_env("magia", **SHORT["magia"] | options), num_cycles=1000)


def test_pettingzoo_render_test():
    render_test(lambda render_mode: mazemage.aec_env("labyrinth", render_mode=render_mode))
