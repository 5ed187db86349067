import json

import pytest
from tiny_boards import SMALL

from mazemage import load_agent
from mazemage.agents.registry import regret_oracle_of
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.regret import measure_regret

KINDS = ["route", "protection", "tunnel", "line", "portrait"]
ON_SMALL_BOARD = ["--game", "magia", "--games", 50]
for _key, _value in SMALL.items():
    ON_SMALL_BOARD += ["--set", f"{_key}={json.dumps(_value)}"]


def regret_of(name, **options):
    oracle = regret_oracle_of(GameConfig("magia", SMALL | options))
    return measure_regret(oracle, load_agent(name, "magia"), 1000, seed=0)


def width(count):
    return count["ci95"][1] - count["ci95"][0]


def test_the_best_play_loses_nothing():
    regret = regret_of("optimal")
    assert regret["lost"]["mean"] == pytest.approx(0, abs=1e-3)
    assert regret["turns"]["mean"] == pytest.approx(regret["optimum"], abs=width(regret["turns"]))


@pytest.mark.parametrize("name", ["random", "strategist"])
def test_the_turns_lost_explain_the_turns_taken_with_less_variance(name):
    regret = regret_of(name)
    lost, turns = regret["lost"], regret["turns"]
    assert lost["ci95"][0] > 0
    assert sum(kind["mean"] for kind in regret["by_decision"].values()) == pytest.approx(
        lost["mean"]
    )
    assert regret["optimum"] + lost["mean"] == pytest.approx(turns["mean"], abs=width(turns))
    assert width(lost) < width(turns)


def test_eval_reports_regret_unless_told_not_to(cli):
    command = "eval", "greedy", *ON_SMALL_BOARD, "--against", "random"
    (row,) = cli(*command, "--json").json
    assert list(row["regret"]["by_decision"]) == KINDS
    assert f"{row['regret']['optimum']:.1f}" in cli(*command).out
    assert "regret" not in cli(*command, "--no-regret", "--json").json[0]


@pytest.mark.parametrize(
    "optimum", [lambda oracle: float("inf"), lambda oracle: refuse("the board is too large.")]
)
def test_a_board_without_a_solution_only_loses_its_regret(cli, monkeypatch, optimum):
    monkeypatch.setattr("mazemage.agents.magia.optimal.MagiaRegretOracle.optimum", optimum)
    done = cli("eval", "greedy", *ON_SMALL_BOARD, "--against", "random", "--json")
    assert "regret" not in done.json[0]
    assert "Regret is left out" in done.err


def refuse(cause):
    raise InputError(cause)


@pytest.mark.slow
def test_the_arena_reports_regret_by_decision(cli, tmp_path):
    ladder = cli("arena", "random", "optimal", *ON_SMALL_BOARD, "--out", tmp_path, "--json").json
    assert ladder[0]["regret"]["lost"]["mean"] < 0.01 < ladder[1]["regret"]["lost"]["mean"]
    assert "Regret by decision" in (tmp_path / "report.html").read_text()
    assert "regret_by_decision_tunnel" in (tmp_path / "ladder.csv").read_text()
    assert "tunnel" in (tmp_path / "plots" / "regret.svg").read_text()
