"""Takes the example game through the whole product. It registers a game, so it is a script.

A worker process imports this file again, so its top must not import the game.
"""

import contextlib
import io
import json
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import mazemage
from mazemage.cli.main import app

ROLL, HOLD = range(2)
PLUGIN = ["--plugin", sys.argv[-1]]
SWEEP = "sweep sweep.yaml --seeds 2 --threads 2 --out runs --json"


def command(line, typed="", more=()):
    sys.stdin = io.StringIO(typed)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert not app([*line.split(), *more], standalone_mode=False)
    return json.loads(printed.getvalue()) if "--json" in line else printed.getvalue()


def loading_the_plugin():
    Path("sweep.yaml").write_text("{game: pig, steps: 512, envs: 32, evaluation: {games: 10}}")
    with pytest.raises(mazemage.InputError, match="needs --plugin"):
        command(SWEEP)
    command("list agents --game pig", more=PLUGIN)


def fixed_games_and_records():
    game = mazemage.new_game("pig", setup={"first": 0, "trap": 5}, rolls=[6, 5, 4, 3], goal=7)
    assert {game.view().imagine(seed).state()["pot"] for seed in range(3)} == {6}
    assert game.state()["suspects"] == [1, 2, 3, 4, 5]
    game.play(ROLL)
    assert (game.player, game.state()["pot"], game.state()["suspects"]) == (1, 4, [5])
    game.play(ROLL)
    game.play(HOLD)
    assert game.winners == [1]
    assert mazemage.replay(game.record()).events() == game.events()


def environments():
    env = gym.make("mazemage/Pig-v0", reward="shaped", render_mode="rgb_array")
    check_env(env.unwrapped, skip_render_check=True)
    assert env.unwrapped.render().ndim == 3

    envs, outcomes = gym.make_vec("mazemage/Pig-v0", num_envs=64), []
    envs.reset(seed=0)
    for _ in range(50):
        _, rewards, terminated, _, _ = envs.step(np.full(64, ROLL))
        outcomes += rewards[terminated].tolist()
    assert set(outcomes) == {-1}, "who never holds never wins"

    table, paid = mazemage.aec_env("pig", players=3), []
    table.reset(seed=1)
    for _ in table.agent_iter():
        _, reward, terminated, _, _ = table.last()
        paid += [reward] * terminated
        table.step(None if terminated else HOLD)
    assert sorted(paid) == [-0.5, -0.5, 1]


def training_and_matches():
    config = {"game": "pig", "steps": 2048, "envs": 32, "evaluation": {"games": 20, "every": 2048}}
    Path("pig.yaml").write_text(json.dumps(config))
    assert command("train pig.yaml --out run --json")["steps"] == 2048
    rows = command("eval run --games 20 --json")
    assert [(row["opponent"], row["games"]) for row in rows] == [("random", 20), ("steady", 20)]
    ladder = command("arena random steady run --game pig --games 200 --out arena --json")
    assert ladder[0]["agent"] == "steady"
    assert "busts" in Path("arena/report.html").read_text(encoding="utf-8").lower()


def worker_processes():
    command(SWEEP, more=PLUGIN)
    assert len(list(Path("runs").glob("*/best.safetensors"))) == 2


def the_terminal():
    assert [row["name"] for row in command("list agents --game pig --json")["agents"]] == [
        "random",
        "steady",
    ]
    told = command("play pig --seed 1 --against run --save game.json", "help\n" + "hold\n" * 100)
    assert "wins after" in told
    assert "banks" in command("replay game.json")


def the_server():
    import pig.presenter
    from web_server import PERSON, serving

    from mazemage.play.web import games

    for line in ("play pig --web --no-open", "replay game.json --web --no-open"):
        with pytest.raises(mazemage.InputError, match="cannot draw Pig"):
            command(line)
    games.register_presenter("pig", pig.presenter.PRESENTER)
    with serving() as client:
        assert "pig" in [game["name"] for game in client.json("GET", "menu")["games"]]
        id = client.create("pig", seed=1, seats=[PERSON, PERSON])
        assert "setup" not in client.frame(id)
        assert client.json("GET", f"games/{id}/positions/0/advice?bot=steady")["best"] == ROLL
        assert client.move(id, 0, HOLD).json()[0]["events"][0]["kind"] == "bank"
        end = client.let_bots_finish(client.create("pig", seats=[{"bot": "steady"}] * 2, seed=1))
        assert end["setup"]["trap"] in end["state"]["suspects"]


if __name__ == "__main__":
    for part in (
        loading_the_plugin,
        fixed_games_and_records,
        environments,
        training_and_matches,
        worker_processes,
        the_terminal,
        the_server,
    ):
        part()
    print("toured")
