import json
import shutil
from importlib.resources import files

import pytest
from mutations import accepted_mutants
from saved_forms import FORMS, save_as
from staging import SAMPLES, line_of, refusal

import mazemage
from mazemage.common.errors import InputError
from mazemage.train import train
from mazemage.train.config import read_config

CONFIG = SAMPLES / "config.yaml"
SHIPPED = sorted(each for each in files("mazemage.configs").iterdir() if each.suffix == ".yaml")


@pytest.fixture
def folder(tmp_path):
    shutil.copy(SAMPLES / "board.yaml", tmp_path)
    return tmp_path


def test_a_config_of_format_1_still_opens_with_the_board_beside_it():
    config = read_config(CONFIG)
    assert (config.steps, config.settings.learning_rate, config.deterministic) == (
        2 * 10**6,
        1e-4,
        False,
    )
    assert config.opponents == {"strategist": 3, "greedy": 0.5}
    assert config.game_config.options.board.name == "Tiny loop"


def meaning(file):
    # Agents' names are kept as typed, since they may be paths, and are loaded in any letter case.
    return json.loads(json.dumps(read_config(file).stored()).lower())


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_a_config_means_the_same_however_it_was_saved(form, folder):
    assert SHIPPED
    for sample in (CONFIG, *SHIPPED):
        assert meaning(save_as(form, sample.read_text(), folder)) == meaning(sample), sample


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("learning_rate", "learing_rate", 'under "ppo". Did you mean "learning_rate"?'),
        ("1e-4", "-1e-4", "greater than 0"),
        ("0.99", "NaN", "finite number"),
        ("2_000_000", "2,000", "could mean 2000 or 2"),
        ("2_000_000", "1e30", "steps"),
        ("envs: 256", "envs: 1e9", "less than or equal to 1048576"),
        ("envs: 256", "Seed: 8", "given twice"),
        ("[64, 32]", "[64, 1000000]", "less than or equal to 4096"),
        ("greedy: 0.5", "greedy: -1", "greater than 0"),
        ("preset: short", "preset: shrt", 'Did you mean "short"?'),
        ("end: all", "ned: all", 'unknown key "ned"'),
        ("board.yaml", "baord.yaml", 'Did you mean "board.yaml"?'),
        ("observation: map", "observation: mapp", 'Did you mean "map"?'),
        ("format: 1", "format: 2\nnovelty: 1", "Upgrade mazemage"),
    ],
)
def test_a_fault_is_named_with_its_line(folder, old, new, cause):
    text = CONFIG.read_text().replace(old, new)
    (file := folder / "my-run.yaml").write_text(text)
    message = refusal(read_config, file)
    assert f"{file}, line {line_of(text, new)}: " in message
    assert cause in message


@pytest.mark.slow
def test_a_damaged_config_is_accepted_or_cleanly_refused(folder):
    accepted = list(accepted_mutants(CONFIG.read_text(), 450, folder / "my.yaml", read_config))
    assert 30 < len(accepted) < 400
    for config in accepted:
        stored = json.loads(json.dumps(config.stored(), allow_nan=False))
        assert read_config(stored).stored() == stored


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("network: {hidden: [4096, 4096, 4096, 4096]}", "parameters, over the limit"),
        ("envs: 1_000_000\nppo: {n_steps: 65536}", '"envs"'),
        (
            "observation: local\nnetwork: {kind: conv, memory: 64}\nenvs: 4096\nbatch_size: 65536",
            "GiB",
        ),
        (
            "memory: 8\nenvs: 2\nn_steps: 65536\nbatch_size: 2\nhidden: [4096, 4096, 512]",
            "GiB",
        ),
        ("opponents: cautios", 'Did you mean "cautious"?'),
        ("evaluation: {against: [gredy]}", 'Did you mean "greedy"?'),
    ],
)
def test_an_absurd_run_is_refused_before_anything_is_written(cli, tmp_path, lines, cause):
    (file := tmp_path / "my.yaml").write_text(f"game: labyrinth\n{lines}")
    done = cli("train", file, "--out", tmp_path / "run")
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert not (tmp_path / "run").exists()


def test_train_takes_a_shipped_configs_name_as_the_command_does(tmp_path):
    run = train("labyrinthsolo3local", tmp_path, listener=lambda *_: False)
    assert mazemage.load_agent(run.folder).options["size"] == 3
    with pytest.raises(InputError, match='Did you mean "labyrinth-quick"'):
        train("labyrinth-quik", tmp_path / "other")


@pytest.mark.parametrize(
    "call",
    [
        lambda: train("labyrinth-quick", None),
        lambda: train(None, "run"),
        lambda: mazemage.sweep("labyrinth-quick", 3, seeds=1),
        lambda: mazemage.score("greedy", "LabyrinthSolo3Local", out=True),
        lambda: mazemage.evaluate("greedy", "labyrinth", out=True),
        lambda: mazemage.arena(["greedy", "random"], "labyrinth", out=True),
        lambda: mazemage.load_runs(["runs"]),
    ],
)
def test_what_is_no_path_is_refused(call):
    with pytest.raises(InputError, match="a path is needed"):
        call()
