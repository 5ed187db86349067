import json
import shlex

import numpy as np
import pytest
from arenas import untrained_run

import mazemage

SHORT = {"tokens_to_win": 1, "max_turns": 30}
SMALL = {"game": "labyrinth", "against": "random", "games": 20, "options": SHORT}
FLAGS = "--game", "labyrinth", "--set", "tokens_to_win=1", "--set", "max_turns=30", "--games", 20


def uniform():
    return mazemage.policy_agent(lambda o, m: m / m.sum(axis=1)[:, None], "map", name="uniform")


def scripts():
    return [mazemage.load_agent("cautious", "labyrinth") for _ in range(3)]


@pytest.fixture(scope="module")
def compared():
    methods = {"<random>": [uniform() for _ in range(3)], "script": scripts()}
    return mazemage.evaluate(methods, **SMALL | {"against": ["random", "greedy"]})


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"seed": 3}, ["--seed", 3]),
        ({"grid": {"walls": np.arange(2)}}, ["--grid", "walls=0..1"]),
        ({"against": "ppo", "deterministic": False}, ["--against", "ppo", "--sample"]),
    ],
)
def test_a_call_and_its_command_give_equal_rows(cli, keywords, flags):
    rows = mazemage.evaluate("cautious", **SMALL | keywords).rows
    against = [] if "against" in keywords else ["--against", "random"]
    assert rows == cli("eval", "cautious", *FLAGS, *against, *flags, "--json").json


def test_the_report_records_a_command_that_repeats_the_call(cli, tmp_path):
    run = untrained_run(tmp_path / "run")
    keywords = {"grid": {"max_turns": [1, 100]}, "deterministic": True, "out": tmp_path}
    rows = mazemage.evaluate(run, **SMALL | keywords).rows
    command = json.loads((tmp_path / "eval.json").read_text())["command"]
    assert cli(*shlex.split(command)[1:], "--json").json == rows


def test_objects_paths_and_names_are_agents_and_opponents_alike(tmp_path):
    untrained_run(tmp_path)
    agents = [uniform(), tmp_path, "greedy", lambda view: view.legal_actions()[0]]
    frame = mazemage.evaluate(uniform(), against=agents, games=2, options=SHORT).to_pandas()
    assert list(frame["opponent"]) == ["uniform", str(tmp_path), "greedy", "<lambda>"]
    assert set(frame["observation"]) == {"map"}


def test_one_choice_has_every_network_sample_or_not(tmp_path):
    bot = mazemage.load_agent(untrained_run(tmp_path))

    def counts(agent, opponent, **keywords):
        (row,) = mazemage.evaluate(agent, **SMALL | {"against": opponent}, **keywords).rows
        return row["behaviour"], row["mean_turns"]

    likeliest = [mazemage.load_agent(each, deterministic=True) for each in (bot, uniform())]
    assert counts(bot, uniform(), deterministic=True) == counts(*likeliest)
    assert counts(bot, likeliest[1]) != counts(*likeliest) != counts(likeliest[0], uniform())


def test_a_list_stands_as_the_seeds_of_one_method_unless_they_cannot_be(cli):
    (row,) = mazemage.evaluate([uniform(), uniform()], **SMALL).rows
    assert [run["agent"] for run in row["runs"]] == ["uniform", "uniform #2"]
    assert row["iqm"] == pytest.approx(np.mean([run["win_rate"] for run in row["runs"]]))
    done = cli("eval", "greedy", "cautious", *FLAGS, "--against", "random", "--json")
    assert [row["condition"] for row in done.json] == ["greedy", "cautious"]


def test_conditions_are_compared_with_the_run_as_the_unit(compared):
    first, _, script, _ = compared.rows
    assert [(row["condition"], row["opponent"]) for row in (first, script)] == [
        ("<random>", "random"),
        ("script", "random"),
    ]
    (found,) = script["differences"]
    gap = script["iqm"] - first["iqm"]
    assert (found["other"], found["difference"]) == ("<random>", pytest.approx(gap))
    (low, high), own = found["difference_ci95"], first["iqm_ci95"][1] - first["iqm"]
    assert 0 < low < gap - own < gap + own < high
    assert found["probability_of_improvement"] == 1


def test_the_frames_are_tidy(compared):
    runs = compared.to_pandas()
    assert len(runs) == len(runs.groupby(["agent", "opponent"])) == 2 * 3 * 2
    assert (runs["ci95_low"] <= runs["win_rate"]).all() and set(runs["games"]) == {20}
    assert set(runs["options_max_turns"]) == {30}
    means = runs.groupby(["condition", "opponent"], sort=False)["win_rate"].mean()
    assert list(compared.to_pandas("conditions")["iqm"]) == pytest.approx(list(means))
    assert list(compared.to_pandas("differences")["other"]) == ["<random>"] * 2
    with pytest.raises(mazemage.InputError, match='Did you mean "runs"'):
        compared.to_pandas("run")


def test_it_shows_as_tables_and_a_picture_in_which_names_stay_text(compared):
    html, figure = compared._repr_html_(), compared.plot()
    assert html.count("<table>") == 3 and "&lt;random&gt;" in html and "<random>" not in html
    assert "probability of improvement" in repr(compared)
    assert [axes.get_title() for axes in figure.axes] == ["against random", "against greedy"]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_in_solitaire_fewer_turns_are_the_improvement():
    methods = {"random": [uniform(), uniform()], "script": scripts(), "one": "planner"}
    result = mazemage.evaluate(methods, "labyrinth", games=20, options=SHORT | {"players": 1})
    first, script, one = result.rows
    (found,) = script["differences"]
    assert found["difference"] == pytest.approx(script["iqm_turns"] - first["iqm_turns"])
    assert found["difference"] < 0 and found["probability_of_improvement"] == 1
    assert one["iqm_turns_ci95"] is one["differences"][0]["difference_ci95"] is None
    assert "needs two runs" in repr(result)


def test_an_arena_rates_each_condition_by_its_runs():
    agents = {"random": [uniform(), uniform()], "script": scripts()[:2]}
    result = mazemage.arena(agents, "labyrinth", 20, options=SHORT)
    means = result.to_pandas("ladder").groupby("condition")["rating"].mean()
    assert list(result.to_pandas("conditions")["iqm"]) == pytest.approx(list(means))
    (found,) = result.to_pandas("differences")["difference"]
    assert found == pytest.approx(means["script"] - means["random"]) and found > 100


def test_a_count_over_one_game_seed_has_no_interval():
    result = mazemage.evaluate("cautious", **SMALL | {"games": 2})
    assert result.rows[0]["behaviour"]["turns"]["ci95"] is None
    assert "± ?" in repr(result) and result.to_pandas()["behaviour_turns_ci95_low"].isna().all()


@pytest.mark.parametrize(
    ("agent", "keywords", "message"),
    [
        ([], {}, "holds no agent"),
        ([uniform()] * 2, {}, '"uniform #2" is given twice'),
        ([{"a": "greedy"}, {"a": "random"}], {}, 'two conditions are named "a"'),
        (dict.fromkeys(range(101), "greedy"), {}, "over the limit of 100"),
        (7, {}, "is not an agent"),
        ("greedy", {"against": []}, "names nobody"),
        ("greedy", {"options": ["walls=3"]}, "options must be a dict"),
        ("greedy", {"grid": {"walls": 3}}, "must be a list"),
        ("greedy", {"grid": {"max_turns": range(1, 10**12)}}, "fewer values"),
        ("greedy", {"grid": {"walls": [object()]}}, "cannot be a value"),
        ("greedy", {"precision": "fine"}, "such as 0.01"),
        (mazemage.policy_agent(lambda o, m: o, name="mine"), {}, 'the agent "mine" returned'),
    ],
)
def test_bad_input_is_refused(agent, keywords, message):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.evaluate(agent, **SMALL | keywords)
