"""Magia's `ppo` on the standard board, and on others."""

import json

import pytest
from tiny_boards import SMALL

import mazemage
from mazemage.train import train

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("options", "observed"), [({"preset": "short"}, "map"), (SMALL, "features")]
)
def test_it_beats_random_on_any_board_and_its_row_says_what_it_observed(options, observed):
    keywords = {"game": "magia", "options": options, "games": 200, "regret": False}
    (row,) = mazemage.evaluate("ppo", against="random", **keywords).rows
    assert row["ci95"][0] > 0.5
    assert (row["agent"], row["observation"]) == ("ppo", observed)


def test_on_another_board_it_samples_only_when_asked_to():
    def actions(bot):
        game = mazemage.new_game("magia", seed=0, **SMALL)
        while not game.over:
            game.play(bot.choose(game))
        return tuple(game.record()["actions"])

    bot = mazemage.load_agent("ppo", "magia")
    likeliest = actions(bot)
    sampled = {actions(mazemage.load_agent(bot, seed=n, deterministic=False)) for n in range(20)}
    assert len(sampled) > 1
    assert {actions(mazemage.load_agent(bot, seed=n)) for n in range(20)} == {likeliest}


def test_a_run_on_another_board_starts_from_the_network_that_plays_there(cli, tmp_path):
    brief = {"steps": 64, "envs": 4, "evaluation.games": 2}
    config = {"game": "magia", "options": SMALL, "init": "ppo"} | brief
    assert mazemage.load_agent(train(config, tmp_path / "init").folder).observation == "features"

    (tmp_path / "board.json").write_text(json.dumps(SMALL["board"]))
    settings = SMALL | brief | {"board": tmp_path / "board.json"}
    flags = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    out = tmp_path / "response"
    done = cli("exploit", "ppo", "--game", "magia", "--out", out, "--games", 2, "--json", *flags)
    assert done.json["from_its_weights"]
    assert mazemage.load_agent(out).observation == "features"
