import shlex
import sys

import pytest
import yaml
from sweeps import config_file, search_file, stage_scores

from mazemage.train.sweep.listing import Trial
from mazemage.train.sweep.plan import read_plan

pytest.importorskip("optuna")
SPACE = {
    "ppo.gae_lambda": {"low": 0, "high": 1},
    "ppo.n_epochs": {"low": 1, "high": 3},
    "network.hidden": [[4], [4, 4]],
}


@pytest.fixture
def sweep(cli, tmp_path):
    return lambda file, *more, out="out": cli(
        "sweep", file, "--out", tmp_path / out, "--threads", 1, *more
    )


def test_each_trial_trains_with_its_values_and_the_best_comes_first(sweep, tmp_path):
    done = sweep(search_file(tmp_path, SPACE, trials=3), "--set", "steps=64", "--json").json
    assert done["best"] == done["runs"][0]
    assert done["best"]["score"] == max(row["score"] for row in done["runs"])
    assert len({row["values"]["ppo.gae_lambda"] for row in done["runs"]}) == 3
    for row in done["runs"]:
        config = yaml.safe_load((tmp_path / "out" / row["name"] / "config.yaml").read_text())
        for key, value in row["values"].items():
            part, name = key.split(".")
            assert config[part][name] == value
        assert 0 < row["values"]["ppo.gae_lambda"] < 1
        assert type(row["values"]["ppo.n_epochs"]) is int


@pytest.mark.slow
def test_a_search_that_was_resumed_tries_what_an_unbroken_one_does(sweep, tmp_path):
    file, short = search_file(tmp_path, SPACE, trials=3), ("--set", "steps=64", "--json")
    sweep(file, "--trials", 1, *short)
    resumed, unbroken = sweep(file, "--resume", *short), sweep(file, *short, out="other")
    for one, other in zip(resumed.json["runs"], unbroken.json["runs"], strict=True):
        assert (one["values"], one["scores"]) == (other["values"], other["scores"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pruning", "first_score", "state", "steps"),
    [
        ({"after_trials": 1, "after_evaluations": 2}, 2, "pruned", 128),
        ({"after_trials": 1, "after_evaluations": 2}, -1, "finished", 192),
        ({"after_trials": 2, "after_evaluations": 1}, 2, "finished", 192),
        (False, 2, "finished", 192),
    ],
)
def test_only_a_trial_behind_the_median_is_pruned(
    pruning, first_score, state, steps, sweep, tmp_path
):
    file = search_file(tmp_path, trials=2, pruning=pruning)
    sweep(file, "--trials", 1)
    stage_scores(tmp_path / "out", [first_score] * 3)
    rows = {row["name"]: row for row in sweep(file, "--resume", "--json").json["runs"]}
    assert (rows["trial-1"]["state"], rows["trial-1"]["steps"]) == (state, steps)


def test_the_sampler_learns_from_scores_and_from_failures(tmp_path):
    from mazemage.train.sweep.optuna_search import OptunaSearch

    file = search_file(tmp_path, {"ppo.gamma": {"low": 0, "high": 1}})
    plan, trials = read_plan(file, {}), []
    search = OptunaSearch(plan, plan.search)
    for _ in range(40):
        values = search.suggest(trials)
        gamma = values["ppo.gamma"]
        changes = {"state": "finished", "scores": [-abs(gamma - 0.2)]}
        trials.append(Trial(values=values, **{"state": "failed"} if gamma > 0.5 else changes))
    assert sum(abs(trial.values["ppo.gamma"] - 0.2) < 0.1 for trial in trials[20:]) >= 10
    assert sum(trial.state == "failed" for trial in trials[20:]) <= 5


@pytest.mark.slow
def test_values_that_do_not_fit_together_fail_their_trial_alone(sweep, tmp_path):
    file = search_file(tmp_path, {"network.kind": ["mlp", "maze"]}, trials=6)
    rows = sweep(file, "--set", "steps=64", "--json").json["runs"]
    states = {(row["values"]["network.kind"], row["state"]) for row in rows}
    assert states == {("mlp", "finished"), ("maze", "failed")}
    hopeless = sweep(search_file(tmp_path, {"network.kind": ["maze"]}, trials=2), out="other")
    assert hopeless.code == 1
    assert 'trial-1 failed: a "maze" network reads' in hopeless.out


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("space", "size"),
    [
        ({"ppo.gamma": [0.9, 0.99], "network.hidden": [[4], [4, 4]]}, 4),
        ({"ppo.gamma": [0.9, 0.95, 0.9, 0.99], "ppo.n_epochs": {"low": 2, "high": 6}}, 15),
    ],
)
def test_no_trial_is_repeated_while_others_are_left(space, size, seed, tmp_path):
    from mazemage.train.sweep.optuna_search import OptunaSearch

    plan, trials = read_plan(search_file(tmp_path, space, seed=seed), {}), []
    search = OptunaSearch(plan, plan.search)
    for number in range(size + 1):
        state = ("finished", "finished", "pruned", "failed", "unfinished")[number % 5]
        trials.append(Trial(values=search.suggest(trials), state=state, scores=[number % 3]))
    points = [repr(trial.values) for trial in trials]
    assert len(set(points[:size])) == len(set(points)) == size


@pytest.mark.slow
def test_the_command_that_it_prints_trains_the_best_trial_on_other_seeds(sweep, cli, tmp_path):
    done = sweep(search_file(tmp_path, trials=1), "--set", "steps=64")
    printed = shlex.split(done.out.splitlines()[-1])
    rows = cli(*printed[1:], "--threads", 1, "--json").json["runs"]
    assert [row["name"] for row in rows] == [f"seed-{seed}" for seed in range(1, 6)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ppo.learing_rate: [0.1]", 'Did you mean "learning_rate"'),
        ("ppo.gamma: {low: 0.5, high: 2}", '"ppo.gamma": should be less than or equal to 1'),
        ("ppo.gamma: {low: 0.5, high: 0.1}", 'above "low"'),
        ("ppo.gamma: {low: 0, high: 1, log: true}", "above 0"),
        ("ppo.gamma: {low: 0.5}", "either a list of choices"),
        ("ppo.ent_coef: [0,01, 0,001]", '"0,01" is ambiguous'),
        ("ppo.ent_coef: [0,1, 0,2]", '"0,1" is ambiguous'),
        ("ppo.gamma: []", "too few"),
        ("envs: {low: 1.5, high: 8}", "integer"),
        ("deterministic: {low: 0, high: 1}", "not a number"),
        ("seed: [1, 2]", "use --seeds"),
        ("walls: [19, 24]", "scored under the options"),
        ("evaluation.games: [1, 2]", "scored alike"),
        ("n_eval_episodes: [1, 2]", "scored alike"),
    ],
)
def test_a_bad_space_is_refused_with_its_line(line, message, sweep, tmp_path):
    (file := tmp_path / "search.yaml").write_text(f"base: labyrinth-quick\nsearch:\n  {line}\n")
    refused = sweep(file)
    assert refused.code == 2
    assert "search.yaml, line 3: " in refused.err
    assert message in refused.err
    assert not (tmp_path / "out").exists()


def test_a_searched_key_may_be_written_as_in_sb3(tmp_path):
    space = {"gamma": {"low": 0, "high": 1}, "n_envs": {"low": 2, "high": 8}}
    plan = read_plan(search_file(tmp_path, space), {})
    assert [plan.takes_whole_numbers(key, 1) for key in space] == [False, True]


def test_bad_arguments_are_refused_before_any_work(sweep, tmp_path, monkeypatch):
    def assert_refused(message, *arguments):
        refused = sweep(*arguments)
        assert (refused.code, message in refused.err) == (2, True), refused.err
        assert not (tmp_path / "out").exists()

    assert_refused("Add --seeds", config_file(tmp_path))
    assert_refused("--seeds must be", config_file(tmp_path), "--seeds", 0)
    assert_refused("this is a search", search_file(tmp_path), "--seeds", 2)
    assert_refused("is searched", search_file(tmp_path), "--set", "ppo.learning_rate=0.1")
    assert_refused("is searched", search_file(tmp_path), "--set", "lr=0.1")
    assert_refused("Use --threads", search_file(tmp_path), "--set", "threads=2")
    assert_refused('Did you mean "magia-quick"', search_file(tmp_path, base="magia-quik"))
    assert_refused('Did you mean "greedy"', search_file(tmp_path, {"opponents": ["greddy"]}))
    assert_refused("cannot import code", search_file(tmp_path, {"opponents": ["os:getcwd"]}))
    for extra, flags in (("ray", ["--ray", "unused"]), ("optuna", [])):
        monkeypatch.setitem(sys.modules, extra, None)
        assert_refused(f'pip install ".[{extra}]"', search_file(tmp_path), *flags)
