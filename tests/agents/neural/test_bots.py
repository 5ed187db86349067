import pickle
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from tiny_runs import tiny

import mazemage
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.train import train

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(scope="module")
def bot_file(tmp_path_factory):
    return train(tiny(), tmp_path_factory.mktemp("run")).folder / "last.safetensors"


def altered(bot_file, tmp_path, change):
    manifest, tensors = read_tensors(bot_file)
    change(manifest, tensors)
    write_tensors(tmp_path / "bot.safetensors", manifest, tensors)
    return tmp_path / "bot.safetensors"


def test_loading_changes_no_global_state(bot_file):
    def states():
        generators = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()
        return generators, random.getstate(), torch.get_num_threads(), torch.is_grad_enabled()

    before = states()
    mazemage.load_agent(bot_file).choose(mazemage.new_game("labyrinth", 1))
    assert states() == before


@pytest.mark.parametrize("deterministic", [True, False])
@pytest.mark.parametrize("bias", [1e38, -1e38])
def test_no_logits_make_a_bot_pick_an_illegal_action(bot_file, tmp_path, deterministic, bias):
    def love_stopping(manifest, tensors):
        manifest["deterministic"] = deterministic
        tensors["network.actor.2.bias"] = np.array([bias, bias, bias, bias, 3e38], np.float32)

    bot = mazemage.load_agent(altered(bot_file, tmp_path, love_stopping))
    game = mazemage.new_game("labyrinth", 2, max_turns=10)
    while not game.over:
        action = bot.choose(game)
        assert action in game.legal_actions()
        game.play(action)


def test_a_bot_refuses_another_game(bot_file):
    with pytest.raises(mazemage.InputError, match="labyrinth"):
        mazemage.load_agent(bot_file, "magia")
    with pytest.raises(mazemage.InputError, match='trained on the "features" observation of lab'):
        mazemage.load_agent(bot_file).choose(mazemage.new_game("magia", 1))


def test_a_bot_refuses_a_board_that_changes_its_observation(tmp_path):
    bot = mazemage.load_agent(
        train(tiny(game="magia", options={}, observation="map"), tmp_path).folder
    )
    with pytest.raises(mazemage.InputError, match="board that it was trained on"):
        bot.choose(mazemage.new_game("magia", 1, board=SAMPLES / "board.yaml", preset="short"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format=2, novelty=1), "Upgrade mazemage"),
        (lambda manifest, _: manifest.update(observation="map"), "do not fit"),
        (lambda manifest, _: manifest.update(game="chess"), "unknown game"),
        (lambda manifest, _: manifest.update(options={"maze": "x.yaml"}), "cannot be named"),
        (lambda manifest, _: manifest["network"].update(hidden=[4096] * 8), "limit"),
        (lambda _, tensors: tensors.pop("network.actor.0.bias"), "missing"),
        (lambda _, tensors: tensors["network.actor.0.bias"].fill(np.nan), "not finite"),
    ],
)
def test_a_mismatched_bot_is_refused(bot_file, tmp_path, change, message):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.load_agent(altered(bot_file, tmp_path, change))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_damaged_file_is_refused_and_a_pickle_is_not_run(bot_file, tmp_path):
    whole = bot_file.read_bytes()
    flipped = whole[:-1] + bytes([whole[-1] ^ 1])
    for content in (b"", whole[:50], whole[:-1], flipped, pickle.dumps(Trap(tmp_path / "sprung"))):
        (tmp_path / "bot.safetensors").write_bytes(content)
        with pytest.raises(mazemage.InputError, match=r"cut short|damaged"):
            mazemage.load_agent(tmp_path / "bot.safetensors")
    assert not (tmp_path / "sprung").exists()


def test_a_memory_bot_keeps_games_and_seats_apart():
    def play(games):
        bot = mazemage.load_agent("memory", "labyrinth")
        while not all(game.over for game in games):
            for game in games:
                if not game.over:
                    game.play(bot.choose(game))
        return games[0].record()["actions"]

    def fresh(*seeds):
        return [mazemage.new_game("labyrinth", seed, max_turns=30) for seed in seeds]

    assert play(fresh(1)) == play(fresh(1, 2))


CONFIG_OF_SHIPPED = {
    "labyrinth-ppo": "labyrinth-map-long",
    "labyrinth-memory": "labyrinth-local-long",
    "magia-ppo": "magia-map",
    "magia-ppo-features": "magia-ppo",
}
SHIPPED_FOLDER = Path(mazemage.agents.neural.__file__).with_name("shipped")


@pytest.mark.parametrize(("name", "config"), CONFIG_OF_SHIPPED.items())
def test_a_shipped_bot_was_made_by_its_shipped_config_and_by_reinforcement_alone(name, config):
    from mazemage.train.config import read_config

    manifest = mazemage.load_agent(SHIPPED_FOLDER / f"{name}.safetensors").manifest
    free = {"threads": None, "checkpoint_every": 1}
    assert (made_by := read_config(manifest.config, free)) == read_config(config, free)
    assert (made_by.init, manifest.imitated) == (None, [])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "task"), [("ppo", "Map"), ("memory", "Local")])
def test_the_labyrinths_bots_do_not_stall_alone_among_many_walls(name, task):
    (row,) = mazemage.score(name, task=f"LabyrinthSolo{task}", games=100).rows
    assert row["unfinished"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ppo", "memory"])
def test_the_labyrinths_bots_follow_one_winding_corridor(name):
    walls = [[6 * r + c, 6 * r + c + 6] for r in range(5) for c in range(6) if c != 5 * (1 - r % 2)]
    options = {"players": 1, "maze": {"walls": walls}}
    (row,) = mazemage.evaluate(name, "labyrinth", games=40, options=options).rows
    assert row["wins"] >= 38


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_magias_ppo_finishes_under_random_options(seed):
    draw = random.Random(seed)
    options = {"players": 1, "protections": draw.randint(0, 8), "powers": draw.randint(0, 4)}
    options |= {"arrows": draw.choice(["stop", "pass"]), "apex": draw.choice(["exact", "stop"])}
    (row,) = mazemage.evaluate("ppo", "magia", games=40, options=options, regret=False).rows
    assert row["unfinished"] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "name", "options"),
    [
        ("labyrinth", "ppo", ["players=3", "stop_early=yes"]),
        ("labyrinth", "ppo", ["players=4", "walls=hard"]),
        ("labyrinth", "memory", ["players=2"]),
        ("magia", "ppo", ["players=6", "preset=short"]),
        ("magia", "ppo", ["players=3", "preset=normal", "end=all", "walls=visible"]),
    ],
)
def test_a_shipped_bot_beats_greedy_at_any_table(cli, game, name, options):
    flags = [word for each in options for word in ("--set", each)]
    arguments = ["--game", game, "--against", "greedy", "--games", 120, "--no-regret", "--json"]
    (row,) = cli("eval", name, *arguments, *flags).json
    assert row["ci95"][0] > 1 / int(options[0].partition("=")[2])


def test_the_shipped_bots_are_small():
    files = list(SHIPPED_FOLDER.iterdir())
    assert len(files) == len(CONFIG_OF_SHIPPED)
    assert sum(file.stat().st_size for file in files) < 10_000_000


def test_the_stored_sample_run_still_plays_and_resumes(tmp_path):
    run = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    bot, game = mazemage.load_agent(run), mazemage.new_game("labyrinth", 4, max_turns=4)
    while not game.over:
        game.play(bot.choose(game))
    assert game.record()["actions"] == [2, 2, 3, 3, 2, 3, 3]
    assert train(run / "config.yaml", run, resume=True).curve[0]["steps"] == 256
    assert mazemage.load_agent(run / "last.safetensors").manifest.steps == 512
