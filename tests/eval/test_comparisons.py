"""Validation scores, differences between methods, and result files."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from tiny_runs import ROLLOUT, logged, tiny

import mazemage
from mazemage.eval.tasks import TASKS
from mazemage.train import train

TASK, DUEL, TRANSFER, FEW = "LabyrinthSolo4Map", "LabyrinthDuelMap", "LabyrinthTransfer12", 20
CONV = {"kind": "conv", "channels": 2, "layers": 1, "hidden": [4]}


def on_task(task, **changes):
    return tiny(options=TASKS[task].options, observation="map", **changes)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    return [train(on_task(TASK, seed=seed), folder / str(seed)).folder for seed in (1, 2)]


def upward(observations, masks):
    return masks.argmax(1)


def test_a_run_logs_the_score_that_the_validation_split_gives(runs):
    last = runs[0] / "last.safetensors"
    (row,), (test,) = (
        mazemage.score(last, TASK, games=FEW, split=split).rows for split in ("validation", "test")
    )
    curve = mazemage.load_runs(runs[0])
    assert list(curve["steps"]) == [2 * ROLLOUT, 4 * ROLLOUT]
    assert curve["score"].iloc[-1] == row["score"] != test["score"]
    assert logged(runs[0])["eval/score"][-1] == (4 * ROLLOUT, pytest.approx(row["score"]))


def test_a_duels_validation_games_give_its_win_rate_too(tmp_path):
    evaluation = {"games": FEW, "against": ["random", "planner"], "every": 1e9}
    run = train(on_task(DUEL, steps=1, evaluation=evaluation), tmp_path)
    (row,) = mazemage.score(tmp_path, DUEL, games=FEW, split="validation").rows
    assert list(run.curve[0]["win_rate"]) == ["random", "planner"]
    assert run.curve[0]["win_rate"]["planner"] == row["wins"] / FEW
    assert run.curve[0]["score"] == row["score"]


def test_a_run_on_other_options_has_no_score(tmp_path):
    assert "score" not in train(tiny(observation="map", steps=1), tmp_path).curve[0]


def test_the_score_at_a_tenth_is_that_of_the_evaluation_there(runs, monkeypatch):
    assert "tenth" not in mazemage.score(runs, TASK, games=FEW).rows[0]
    monkeypatch.setitem(TASKS, TASK, replace(TASKS[TASK], steps=20 * ROLLOUT))
    (row,) = mazemage.score(runs, TASK, games=FEW).rows
    early = [mazemage.load_runs(run)["score"][0] for run in runs]
    assert row["tenth"]["mean"] == pytest.approx(np.mean(early))


def test_a_difference_is_paired_and_its_interval_matches_its_spread(monkeypatch):
    task, pairs, margins = TASKS[TASK], [], []
    for seed_range in range(100, 160):
        monkeypatch.setitem(TASKS, TASK, replace(task, seed_range=seed_range))
        result = mazemage.score(["explorer", "cautious"], TASK, games=120)
        pairs.append(result.to_pandas("differences").iloc[0])
        margins.append(np.hypot(*(row["ci95"][1] - row["score"] for row in result.rows)))
    explorer, cautious = result.rows
    assert (pairs[-1]["method"], pairs[-1]["other"]) == ("cautious", "explorer")
    assert pairs[-1]["difference"] == pytest.approx(cautious["score"] - explorer["score"])
    margin = np.mean([each["difference_ci95_high"] - each["difference"] for each in pairs])
    assert margin == pytest.approx(2 * np.std([each["difference"] for each in pairs]), rel=0.2)
    assert margin < np.mean(margins)


def test_the_spread_over_runs_widens_a_difference():
    def at_random(seed):
        def choose(observations, masks):
            return (
                masks * np.random.default_rng([seed, *map(int, masks.flat)]).random(masks.shape)
            ).argmax(1)

        return mazemage.policy_agent(choose, "map")

    def margin(agents):
        pairs = mazemage.score({"a": "planner", "b": agents}, TASK, games=FEW).to_pandas(
            "differences"
        )
        return (pairs["difference_ci95_high"] - pairs["difference"]).item()

    seeds = [mazemage.policy_agent(upward, "map"), mazemage.policy_agent(upward, "map")]
    assert margin(seeds) == pytest.approx(margin(seeds[0]))
    runs = [at_random(1), at_random(2)]
    scores = [mazemage.score(run, TASK, games=FEW).rows[0]["score"] for run in runs]
    assert margin(runs) > 12.7 * abs(scores[0] - scores[1]) / 2 > 0


def test_a_result_file_stands_for_its_agents(runs, cli, tmp_path):
    flags, file = ["--task", TASK, "--games", FEW, "--json"], tmp_path / "mine.json"
    played = cli("score", *runs, "explorer", *flags, "--out", file).json
    assert cli("score", file, *flags).json == played
    stored = json.loads(file.read_bytes())["runs"]
    assert [(run["seed"], len(run["curve"])) for run in stored] == [(1, 2), (2, 2), (None, 0)]
    assert stored[0]["config"]["network"]["hidden"] == [16]
    live, read = (
        mazemage.score([*given, "planner"], TASK, games=FEW).to_pandas("differences")
        for given in ([*runs, "explorer"], [file])
    )
    assert live.equals(read)


def test_files_of_single_seeds_are_pooled_under_one_name(runs, tmp_path):
    files = [tmp_path / f"{at}.json" for at in (0, 1)]
    for run, file in zip(runs, files, strict=True):
        mazemage.score(run, TASK, games=FEW, out=file)
    (row,), (live,) = (mazemage.score({"m": each}, TASK, games=FEW).rows for each in (files, runs))
    assert (row["agent"], row["score"], row["ci95"]) == ("m", live["score"], live["ci95"])


def test_a_file_keeps_methods_of_one_name_apart_and_in_their_place(tmp_path):
    agents = [mazemage.policy_agent(upward, "map") for _ in range(2)]
    mazemage.score(agents, TASK, games=FEW, out=tmp_path / "a.json")
    rows = mazemage.score(["greedy", tmp_path / "a.json", "planner"], TASK, games=FEW).rows
    assert [row["agent"] for row in rows] == ["greedy", "upward", "upward #2", "planner"]


def test_a_file_keeps_the_mean_over_tasks(runs, tmp_path):
    agents = {TASK: runs, DUEL: "explorer"}
    played = mazemage.score(agents, "all", games=FEW, out=tmp_path / "a.json").rows
    read = mazemage.score(tmp_path / "a.json", "all", games=FEW).rows
    assert [(row["task"], row["ci95"]) for row in read] == [(r["task"], r["ci95"]) for r in played]


def test_files_of_other_configs_are_not_seeds(runs, tmp_path):
    other = train(on_task(TASK, steps=1), tmp_path / "other").folder
    files = [tmp_path / f"{at}.json" for at in (0, 1)]
    for run, file in zip((runs[0], other), files, strict=True):
        mazemage.score({"mine": run}, TASK, games=FEW, out=file)
    with pytest.raises(mazemage.InputError, match="differ in more than their seed"):
        mazemage.score({"mine": files}, TASK, games=FEW)


def test_files_of_one_run_or_of_two_scripts_are_not_seeds(runs, tmp_path):
    files = [tmp_path / f"{at}.json" for at in range(4)]
    copy = shutil.copy(last := runs[0] / "last.safetensors", tmp_path / "copy.safetensors")
    agents = last, copy, "greedy", "explorer"
    for agent, file in zip(agents, files, strict=True):
        mazemage.score(agent, TASK, games=FEW, out=file)
    with pytest.raises(mazemage.InputError, match="given twice"):
        mazemage.score({"mine": files[:2]}, TASK, games=FEW)
    with pytest.raises(mazemage.InputError, match="differ in more than their seed"):
        mazemage.score({"mine": files[2:]}, TASK, games=FEW)


def test_a_sweep_stands_for_its_last_bots(runs, tmp_path):
    sweep, run = mazemage.sweep(on_task(TASK), tmp_path, seeds=1, threads=1), tmp_path / "seed-0"
    shutil.copy(runs[0] / "best.safetensors", run)
    swept, last, best = (
        mazemage.score(each, TASK, games=FEW).rows[0]["identity"]
        for each in (sweep, run / "last.safetensors", run)
    )
    assert swept == last != best


def test_networks_of_other_stated_steps_are_not_seeds():
    agents = [mazemage.policy_agent(upward, "map", name="mine", steps=n) for n in (10, 10, 99)]
    rows = mazemage.score(agents, TASK, games=FEW).rows
    assert [(row["agent"], row["steps"]) for row in rows] == [("mine", 10), ("mine #2", 99)]


def test_a_curve_counts_the_steps_that_its_run_inherited(runs, tmp_path):
    train(on_task(TASK, steps=1, init=str(runs[0] / "last.safetensors")), tmp_path)
    own = mazemage.score(tmp_path, TASK, games=FEW).plot().axes[-1].lines[0]
    assert list(own.get_xdata()) == [5 * ROLLOUT]


def edited(file, old, new):
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    return mazemage.score(file, TASK, games=FEW)


def test_the_stored_sample_opens():
    sample = Path(__file__).parents[1] / "samples" / "result.json"
    (row,) = mazemage.score(sample, TASK).rows
    assert (row["agent"], row["score"]) == (
        "ppo",
        json.loads(sample.read_bytes())["runs"][0]["score"],
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda file: mazemage.score(file, TASK), "on 20 test games, not on 2,000 test games"),
        (lambda file: mazemage.score(file, TASK, games=FEW, split="validation"), "20 validation"),
        (lambda file: mazemage.score(file, DUEL), f'only on "{TASK}"'),
        (lambda file: mazemage.score({"a": [file, file]}, TASK, games=FEW), "given twice"),
        (lambda file: mazemage.score("greedy", TASK, out=file), "does not exist yet"),
        (lambda file: mazemage.score("greedy", TASK, split="valdation"), 'mean "validation"'),
        (lambda file: mazemage.score("reference/pop", TASK), "unknown reference method"),
        (lambda file: mazemage.score({"a": [file, "greedy"]}, TASK, games=FEW), "mixes stored"),
        (lambda file: mazemage.score({DUEL: file}, TASK, games=FEW), "names its own tasks"),
        (lambda file: edited(file, TASK, "LabyrinthSolo4Mp"), f'Did you mean "{TASK}"'),
        (lambda file: edited(file, '"blocks": [', '"blocks": [0, '), "20 games have 20"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause, tmp_path):
    mazemage.score("explorer", TASK, games=FEW, out=tmp_path / "a.json")
    with pytest.raises(mazemage.InputError, match=cause):
        call(tmp_path / "a.json")


def test_stated_steps_are_held_against_the_budget_and_placed_among_the_references():
    agents = {n: mazemage.policy_agent(upward, "map", steps=n) for n in (1000, 3_000_000)}
    result = mazemage.score(agents, TASK, games=FEW)
    assert [(r["steps"], r["within_budget"]) for r in result.rows] == [(1000, True), (3e6, False)]
    assert [list(line.get_xdata()) for line in result.plot().axes[-1].lines[:2]] == [[1000], [3e6]]


def test_own_curves_are_drawn_over_the_references(runs):
    own, *references = mazemage.score({"mine": runs}, TASK, games=FEW).plot().axes[-1].lines
    assert list(own.get_xdata()) == [2 * ROLLOUT, 4 * ROLLOUT]
    assert references and all(line.zorder < own.zorder for line in references)


def test_a_run_that_trained_on_another_size_is_marked(tmp_path):
    def row(name, **changes):
        config = tiny(observation="map", network=CONV, steps=1, **changes)
        return mazemage.score(train(config, tmp_path / name).folder, TASK, games=FEW)

    four = {"size": 4, "max_turns": 5}
    assert row("four", options=four).rows[0]["other_size"] is False
    assert "another size" in repr(row("six"))
    assert mazemage.score({TASK: tmp_path / "six"}, "all", games=FEW).rows[-1]["other_size"] is True
    assert row("later", options=four, init=str(tmp_path / "six")).rows[0]["other_size"] is True


def test_a_notebook_is_not_filled_with_progress_bars(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    mazemage.score("explorer", "LabyrinthSolo4Map", games=20)
    assert "Playing" not in capsys.readouterr().err
