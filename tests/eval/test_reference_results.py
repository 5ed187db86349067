"""The shipped reference results, and benchmarks/reference.py at a tiny size."""

import runpy
import sys
from pathlib import Path

import pytest

import mazemage
from mazemage.eval.scored_runs import reference_runs
from mazemage.eval.tasks import TASKS
from mazemage.train.config import read_config

ROOT = Path(__file__).parents[2]
SCRIPT, TASK = ROOT / "benchmarks" / "reference.py", "LabyrinthSolo4Map"


def test_each_trained_method_has_three_seeds_at_a_tenth_and_at_the_budget():
    results = mazemage.reference_results()
    trained = results[results["seed"].notna()]
    assert set(trained["task"]) == set(TASKS)
    for (task, _), own in trained.groupby(["task", "method"]):
        for at, share in (("tenth", 0.1), ("budget", 1)):
            rows = own[own["at"] == at]
            assert list(rows["seed"]) == [1, 2, 3]
            assert list(rows["steps"]) == pytest.approx([share * TASKS[task].steps] * 3, rel=0.2)
    assert (trained["seconds"] > 0).all()


@pytest.mark.parametrize("task", TASKS)
def test_the_results_are_those_of_todays_configs(task):
    changes = runpy.run_path(str(SCRIPT))["changes_of"](TASKS[task])
    for run in (run for run in reference_runs(task) if run["method"] in changes):
        config = read_config(task, changes[run["method"]] | {"seed": run["seed"]})
        assert run["config"] == config.stored() | {"threads": 1}


@pytest.mark.parametrize("task", TASKS)
def test_no_job_is_missing(task):
    script = runpy.run_path(str(SCRIPT))
    jobs = script["jobs_of"](TASKS[task], ("scripts", *script["TRAINED"]), 3)
    assert {(task, run["method"], run["seed"]) for run in reference_runs(task)} == set(jobs)


def test_a_stored_script_equals_the_same_script_played_now():
    pairs = mazemage.score(["reference/explorer", "explorer"], TASK).to_pandas("differences")
    assert pairs[["difference_ci95_low", "difference_ci95_high"]].abs().max(axis=None) < 1e-9


def test_the_manuals_tables_are_current():
    made = runpy.run_path(str(ROOT / "docs" / "tasks.py"))
    assert made["PAGE"].read_text("utf-8") == made["page"](), "run: python docs/tasks.py"
    assert len(made["ladder"]().axes[0].get_yticks()) == len(TASKS)


@pytest.mark.slow
def test_it_trains_scores_and_repeats_no_job(tmp_path, monkeypatch, capsys):
    def run(*more):
        sizes = ["--steps", "1", "--games", "20", "--seeds", "1", "--workers", "1"]
        arguments = [str(tmp_path), "--tasks", "LabyrinthDuelMap", *sizes, *more]
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), *arguments])
        runpy.run_path(str(SCRIPT), run_name="__main__")
        return capsys.readouterr().err

    assert "planner scores 1.000" in run("--methods", "scripts")
    assert "2 of 2: LabyrinthDuelMap maskable_ppo 1" in run(
        "--methods", "scripts", "ppo", "maskable_ppo"
    )
    rows = mazemage.score(tmp_path / "LabyrinthDuelMap.json", "LabyrinthDuelMap", games=20).rows
    assert [(row["agent"], row["steps"]) for row in rows[:2]] == [
        ("ppo", 8192),
        ("maskable_ppo", 8192),
    ]
    with pytest.raises(SystemExit, match="other games or steps"):
        run("--games", "22")
