"""Results are never overwritten, failed runs show, and users' labels stay as they are."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from arenas import untrained_run

import mazemage

SHORT = {"tokens_to_win": 1, "max_turns": 20}
SMALL = {"game": "labyrinth", "games": 4, "options": SHORT}
LABELS = ["_old", "$x^$", "a" + "x" * 70, "b" + "x" * 70]


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.mark.parametrize("name", [None, "eval.json", "eval.csv", "eval.svg", "eval.html"])
def test_eval_refuses_a_folder_with_other_agents_results_or_files(name, tmp_path):
    if name:
        (tmp_path / name).write_text("mine")
    else:
        mazemage.evaluate("greedy", against="random", **SMALL, out=tmp_path)
    before = files_in(tmp_path)
    with pytest.raises(mazemage.InputError, match="Choose another --out"):
        mazemage.evaluate("cautious", against="random", **SMALL, out=tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("command", ["evaluate", "arena"])
def test_the_results_of_an_agent_that_has_changed_are_kept(command, tmp_path):
    def run(preferred):
        mine = mazemage.policy_agent(lambda o, masks: preferred(masks), name="mine")
        if command == "arena":
            mazemage.arena([mine, "random"], **SMALL, out=tmp_path)
        else:
            mazemage.evaluate(mine, against="random", **SMALL, out=tmp_path)
        return files_in(tmp_path)

    first = run(lambda masks: masks.argmax(axis=1))
    assert run(lambda masks: masks.argmax(axis=1)) == first
    assert not run(lambda masks: masks / masks.sum(axis=1)[:, None]).items() >= first.items()
    results = {name: first[name] for name in first if name.name not in (".lock", "progress.json")}
    assert files_in(tmp_path / "earlier" / "1") == results


@pytest.fixture
def with_failures(tmp_path):
    """A sweep in which one seed of `lr=1` diverged, and all seeds of `lr=2`."""
    trials = []
    for lr, seed in [(lr, seed) for seed in range(3) for lr in (1, 2)]:
        trial = {"values": {"lr": lr, "seed": seed}, "state": "finished"}
        if lr == 2 or seed == 1:
            trial |= {"state": "failed", "error": "the loss is <NaN>"}
        else:
            folder = tmp_path / "sweep" / f"lr={lr}" / f"seed-{seed}"
            untrained_run(folder, seed=seed, observation="map", **SHORT)
            shutil.copy(folder / "best.safetensors", folder / "last.safetensors")
        trials.append(trial)
    stored = {"plan": {"grid": [["lr", [1, 2]]]}, "trials": trials}
    (tmp_path / "sweep" / "sweep.json").write_text(json.dumps(stored))
    return tmp_path / "sweep"


@pytest.mark.parametrize("command", ["evaluate", "arena", "score"])
def test_failed_seeds_show_in_rows_pages_and_files(command, with_failures, tmp_path):
    out = tmp_path / "out"
    result = {
        "evaluate": lambda: mazemage.evaluate(with_failures, against="random", games=4, out=out),
        "arena": lambda: mazemage.arena(with_failures, games=4, out=out),
        "score": lambda: mazemage.score(with_failures, "LabyrinthDuelMap", games=20),
    }[command]()
    row = result.rows[0]
    names = [Path(run["folder"]).relative_to(with_failures).as_posix() for run in row["left_out"]]
    assert (row["failed"], names) == (1, ["lr=1/seed-1", *(f"lr=2/seed-{n}" for n in range(3))])
    assert repr(result).count("the loss is <NaN>") == 4
    assert set(result.to_pandas()["failed"]) == {1}
    for page in out.glob("*.html"):
        assert page.read_text("utf-8").count("the loss is &lt;NaN&gt;") == 4
    for sheet in out.glob("*.csv"):
        assert {each["failed"] for each in csv.DictReader(sheet.read_text().splitlines())} == {"1"}
    for name in {"evaluate": ["eval.json"], "arena": ["results.json"]}.get(command, []):
        assert "the loss is <NaN>" in (out / name).read_text()


def test_each_label_is_drawn_as_it_was_given(tmp_path):
    runs = {name: untrained_run(tmp_path / str(at), seed=at) for at, name in enumerate(LABELS)}
    figure = mazemage.evaluate(runs, against="random", **SMALL).plot()
    (legend,) = figure.subfigs[-1].legends
    assert [text.get_text() for text in legend.get_texts()] == LABELS
    assert [text.get_text() for text in figure.axes[0].get_yticklabels()] == LABELS
    assert figure.svg().count("<!-- $x^$ -->") == 2


def test_a_run_named_with_an_underscore_is_in_the_legend_of_an_arenas_curves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mazemage.arena([untrained_run(Path("_old")), "random"], **SMALL, out="out")
    assert "<!-- _old -->" in Path("out/plots/curves.svg").read_text()


def test_load_runs_flattens_the_section_of_any_algorithm(tmp_path):
    config = {"game": "labyrinth", "mine": {"rate": 0.5}, "opponents": {"a.b": 1}}
    (Path(untrained_run(tmp_path)) / "config.yaml").write_text(json.dumps(config))
    row = mazemage.load_runs(tmp_path).iloc[0]
    assert (row["mine.rate"], row["opponents"]) == (0.5, '{"a.b": 1}')
