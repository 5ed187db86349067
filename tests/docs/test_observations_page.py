"""The page on observations says what the code does."""

import runpy
from pathlib import Path

import pytest
from adapters import OBSERVATIONS, PLAYERS, started

SCRIPT = Path(__file__).parents[2] / "docs" / "observations.py"


def test_the_page_is_current():
    written = SCRIPT.with_suffix(".md").read_text(encoding="utf-8")
    assert written == runpy.run_path(str(SCRIPT))["page"](), "run: python docs/observations.py"


@pytest.mark.parametrize(("game", "observation"), OBSERVATIONS)
def test_observations_keep_to_one_shape_and_to_their_bounds(game, observation):
    spaces = []
    for players in PLAYERS[game]:
        driver = started("vector", game, players=players, observation=observation, num_envs=32)
        assert all(step[0] in driver.env.observation_space for step in driver.play(60))
        spaces.append(driver.env.single_observation_space)
    assert all(space == spaces[0] for space in spaces)
