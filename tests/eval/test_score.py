"""`mazemage.score` and `mazemage score`."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from tiny_runs import ROLLOUT, tiny

import mazemage
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.tasks import TASKS
from mazemage.train import train

SOLO, DUEL, FEW = "LabyrinthSoloMap", "LabyrinthDuelMap", 20
LADDER = ["random", "greedy", "goldfish", "forgetful", "explorer", "planner", "oracle"]


def network(observation="map", preferred=(0, 1, 2, 3, 4), name="network"):
    """Play the first legal action of `preferred`."""
    ranks = np.argsort(preferred)

    def act(observations, masks):
        return np.where(masks, ranks, 9).argmin(axis=1)

    return mazemage.policy_agent(act, observation, name=name)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    def run(task, seed):
        config = tiny(options=TASKS[task].options, observation="map", steps=ROLLOUT, seed=seed)
        return train(config, tmp_path_factory.mktemp("run")).folder

    return {DUEL: [run(DUEL, 1), run(DUEL, 2)], SOLO: [run(SOLO, 1)]}


@pytest.mark.parametrize("task", [SOLO, "LabyrinthDuelLocal"])
def test_the_scripts_are_ordered_with_intervals_apart(task, cli):
    rows = cli("score", *LADDER, "--task", task, "--games", 200, "--json").json
    by_name = {row["agent"]: row for row in rows}
    assert [(row["agent"], row["task"]) for row in rows] == [(name, task) for name in LADDER]
    assert all(weaker["ci95"][1] < stronger["ci95"][0] for weaker, stronger in pairwise(rows))
    assert (by_name["random"]["score"], by_name["planner"]["ci95"]) == (0, [1, 1])
    assert [row["fair"] for row in rows] == [True] * 6 + [False]


def test_partial_skill_scores_before_any_win():
    (row,) = mazemage.score("goldfish", SOLO, games=FEW).rows
    assert (row["wins"], row["unfinished"], row["mean_turns"]) == (0, FEW, 200)
    assert row["score"] > 0


def played_by_hand(agent, task, seeds):
    """Give the tokens and turns of each game."""
    totals = []
    for seed in seeds:
        game = mazemage.new_game(task.game, seed, **task.options)
        while not game.over:
            game.play(agent.choose(game))
        totals.append((game.state()["tokens"][0], game.state()["turn"]))
    return np.array(totals)


def test_the_score_is_linear_in_all_tokens_over_all_turns_of_the_tasks_own_games():
    task, agent = TASKS[SOLO], mazemage.load_agent("forecaster", "labyrinth")
    tokens, turns = played_by_hand(agent, task, range(task.first_seed, task.first_seed + FEW)).T
    own, explorer, planner = mazemage.score([agent, "explorer", "planner"], SOLO, games=FEW).rows
    assert own["mean_turns"] == pytest.approx(turns.mean())
    rates = [12 / row["mean_turns"] for row in (explorer, planner)]
    slope = (1 - explorer["score"]) / (rates[1] - rates[0])
    assert own["score"] == pytest.approx(1 + slope * (tokens.sum() / turns.sum() - rates[1]))


def test_an_agent_that_stalls_scores_below_random():
    (row,) = mazemage.score(network(), SOLO, games=FEW).rows
    assert (row["unfinished"], row["score"] < 0) == (FEW, True)


def test_the_interval_matches_the_spread_over_other_games(monkeypatch):
    task, rows = TASKS[DUEL], []
    for seed_range in range(100, 150):
        monkeypatch.setitem(TASKS, DUEL, replace(task, seed_range=seed_range))
        rows += mazemage.score("greedy", DUEL, games=40).rows
    margin = np.mean([row["ci95"][1] - row["score"] for row in rows])
    assert margin == pytest.approx(1.96 * np.std([row["score"] for row in rows]), rel=0.2)


def test_magias_progress_is_half_for_talismans_held_and_half_for_the_diamond():
    game_config = GameConfig("magia", TASKS["MagiaDuel"].options)
    games = np.zeros(2, game_config.spec.public.dtype)
    games["protections"][:, :2] = [[0b1, 0b11111111], [0, 0b1111]]
    games["powers"][:, :2] = [[0b101, 0], [0, 0b11]]
    games["place"][1, 1] = 1
    progress = game_config.spec.progress(games, game_config.options)[:, :2]
    assert progress == pytest.approx(np.array([[3 / 12, 4 / 12], [0, 1]]))


@pytest.mark.slow
def test_magia_is_scaled_by_the_optimum():
    rows = mazemage.score(["greedy", "strategist", "optimal"], "MagiaShort", games=1000).rows
    assert [row["score"] for row in rows] == pytest.approx([0.27, 0.86, 1], abs=0.04)


def test_a_learnt_agent_must_observe_what_the_task_gives(cli):
    refused = cli("score", "memory", "--task", SOLO)
    assert (refused.code, 'hands a learnt agent "map" alone' in refused.err) == (2, True)
    with pytest.raises(mazemage.InputError, match='observes "map", but LabyrinthSoloLocal'):
        mazemage.score(network("map"), "LabyrinthSoloLocal")


def test_one_that_observes_the_hidden_walls_is_scored_as_unfair():
    result = mazemage.score(network("revealed"), DUEL, games=FEW)
    assert (result.rows[0]["fair"], "network (unfair)" in repr(result)) == (False, True)


def test_seeds_give_their_interquartile_mean():
    orders = [(0, 1, 2, 3, 4), (1, 2, 0, 3, 4), (2, 1, 3, 0, 4), (3, 0, 1, 2, 4), (1, 3, 2, 0, 4)]
    seeds = [network(preferred=order) for order in orders]
    result = mazemage.score([*seeds, network(name="other")], DUEL, games=FEW)
    together, other = result.rows
    each = sorted(run["score"] for run in together["runs"])
    assert together["score"] == pytest.approx(np.mean(each[1:4]))
    assert together["score"] != pytest.approx(np.mean(each))
    assert (together["games"], other["agent"], "runs" in other) == (5 * FEW, "other", False)
    assert list(result.to_pandas()["method"]) == [together["agent"]] * 5 + ["other"]
    assert "score" in result.plot().axes[-1].get_xlabel()


def test_seeds_that_agree_keep_the_error_of_their_games():
    (together,) = mazemage.score({"mine": [network(), network()]}, DUEL, games=FEW).rows
    assert together["agent"] == "mine"
    assert together["ci95"] == pytest.approx(together["runs"][0]["ci95"])


def test_all_puts_each_run_on_its_own_task_and_gives_the_mean(runs, cli):
    command = ["score", *runs[DUEL], *runs[SOLO], "explorer", "--task", "all", "--games", FEW]
    *script, script_mean, solo, duel, mean = cli(*command, "--json").json
    assert (
        script_mean["tasks"] == [row["task"] for row in script] == [t for t in TASKS if "Lab" in t]
    )
    assert (mean["task"], mean["tasks"], len(duel["runs"])) == ("all", [SOLO, DUEL], 2)
    assert mean["score"] == pytest.approx((solo["score"] + duel["score"]) / 2)
    assert mazemage.score(runs, "all", games=FEW).rows == [solo, duel, mean]


def test_all_gives_each_name_of_a_dict_its_own_mean(runs):
    agents = {"both": [runs[SOLO][0], runs[DUEL][0]], "one": runs[DUEL][1]}
    table = mazemage.score(agents, "all", games=FEW).to_pandas("methods")
    means = table.loc[table["task"] == "all", ["agent", "tasks"]]
    assert means.to_numpy().tolist() == [["both", f"{SOLO}, {DUEL}"], ["one", DUEL]]


def test_two_bots_of_one_run_are_not_seeds(runs):
    bots = [runs[DUEL][0] / name for name in ("best.safetensors", "last.safetensors")]
    assert len(mazemage.score(bots, DUEL, games=FEW).rows) == 2
    with pytest.raises(mazemage.InputError, match="score one method at a time"):
        mazemage.score(bots, "all", games=FEW)


def test_a_run_over_the_budget_is_pointed_out(runs, cli, monkeypatch):
    task = TASKS[DUEL]
    monkeypatch.setitem(TASKS, DUEL, replace(task, steps=ROLLOUT - 1))
    (row,) = cli("score", runs[DUEL][0], "--task", DUEL, "--games", FEW, "--json").json
    assert row["within_budget"] is False


@pytest.mark.parametrize(
    ("agent", "task", "games", "cause"),
    [
        ("planner", "LabyrinthSolMap", None, 'Did you mean "LabyrinthSoloMap"'),
        ("planer", "all", None, 'Did you mean "planner"'),
        ("planner", "MagiaShort", None, "unknown magia agent"),
        ("planner", SOLO, 1, "games must be from 20"),
        ([], SOLO, None, "holds no agent"),
        ([["greedy", "greedy"]], SOLO, None, "given twice"),
        ({DUEL: "planner"}, SOLO, None, f"given for {DUEL}"),
    ],
)
def test_bad_input_is_refused_with_its_cause(agent, task, games, cause):
    with pytest.raises(mazemage.InputError, match=cause):
        mazemage.score(agent, task, games=games)
