"""The benchmark's arithmetic and output. No test here depends on how fast anything is."""

import numpy as np
import pytest
from adapters import single, vector

import mazemage
from mazemage.bench import subjects, timing
from mazemage.bench.measures import ratios, report, speed
from mazemage.common import threads


def test_bench_prints_every_figure_as_json(cli, monkeypatch):
    monkeypatch.setattr(threads, "_chosen", None)
    results = cli("bench", "--game", "labyrinth", "--seconds", 0.01, "--json").json
    assert {subjects.CARTPOLE, "labyrinth: `gym.make`"} < {row["name"] for row in results["speeds"]}
    assert all(row["steps_per_second"] >= row["with_picking"] > 0 for row in results["speeds"])
    checks = {check["measure"]: check for check in results["targets"]["labyrinth"]}
    assert 100 < checks["memory a game, observations apart"]["value"] <= 2000
    assert checks["memory a game, observations apart"]["met"]
    assert ("two cores against one, 65,536 envs" in checks) == (threads.available_cores() > 1)
    assert "memory a game, observations apart" in report(results)


@pytest.mark.parametrize("arguments", [("--game", "magya"), ("--seconds", 0), ("--seconds", "nan")])
def test_bench_refuses_bad_input(cli, arguments):
    finished = cli("bench", *arguments)
    assert (finished.code, finished.out) == (2, "")


def test_ratios_are_taken_within_each_round():
    ways = (subjects.SINGLE, subjects.AEC, subjects.VECTOR, subjects.REUSED, subjects.LARGE)
    steps = {subjects.CARTPOLE: 100, "peer": 4000} | {f"magia: {way}": 2000 for way in ways}
    rounds = [
        {name: timing.Timing(count, slowness, 2 * slowness) for name, count in steps.items()}
        for slowness in (1, 2, 10)
    ]
    targets = list(ratios(rounds, "magia", ["peer"]))
    assert [each["met"] for each in targets] == [True, True, True, False, True]
    speeds = [speed(rounds, subjects.Subject("peer", "a step", None))]
    results = {"machine": {}, "rounds": 3, "speeds": speeds, "targets": {"magia": targets}}
    lines = [" ".join(line.split()) for line in report(results).splitlines()]
    assert "peer 2,000 400 to 4,000 1,000 a step" in lines
    assert "vector env of 1,024 against CartPole 20x" in lines
    assert "vector env of 1,024 against peer 0.5x" in lines


def test_the_players_pick_only_legal_actions_and_play_on_past_each_ending():
    options = {"on_illegal": "raise", "max_turns": 2}
    batch = vector("labyrinth", **options)
    for player in (
        timing.gymnasium_player(single("labyrinth", **options)),
        timing.vector_player(batch, batch.reset(seed=0)[1]),
        timing.pettingzoo_player(mazemage.aec_env("labyrinth", **options)),
    ):
        assert [player.play(0).steps for _ in range(30)] == [player.envs] * 30


def test_picking_is_uniform_over_the_legal_actions():
    masks = np.tile(np.array([0, 1, 1, 0, 1], np.int8), (3000, 1))
    for picks in (timing.batch_picker()(masks), list(map(timing.one_picker(), masks))):
        assert np.bincount(picks) == pytest.approx([0, 1000, 1000, 0, 1000], rel=0.1)
