import pickle

import numpy as np
import pytest
from tiny_boards import ALONE, SMALL, ring, track

from mazemage import load_agent, new_game
from mazemage.agents.magia.solver.solution import solution_of, turns_after
from mazemage.agents.registry import agents_of, baselines, regret_oracle_of
from mazemage.common.errors import InputError
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import views_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.magia.constants import Action
from mazemage.envs.magia.reward import TURNS_A_POINT

STANDARD_ERRORS = 3.3


def play(agent, games, **options):
    """Let one agent play every seat. Give each seat's turns, and its regret by kind."""
    game_config = GameConfig("magia", SMALL | {"players": 1, "end": "all"} | options)
    regret_oracle = regret_oracle_of(game_config)
    regret = np.zeros((games, game_config.players, len(regret_oracle.kinds)))

    def watch(slots, actions):
        views = Views(game_config, batch.public.take(slots))
        losses, kinds = regret_oracle.losses(views, actions)
        regret[slots, views.to_move, kinds] += losses

    batch = Batch(game_config, games, [load_agent(agent, "magia")], watcher=watch)
    batch.episodes["seat_agents"] = 0
    batch.reset(np.arange(games))
    return game_config, batch.public["turns"][:, : game_config.players], regret


def agrees(samples, mean):
    return abs(samples.mean() - mean) < STANDARD_ERRORS * samples.std() / len(samples) ** 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"walls": "visible"}, {"walls": "hidden", "apex": "stop", "triangles": 3}]
)
def test_optimal_averages_the_optimum_and_has_no_regret(options):
    game_config, turns, regret = play("optimal", 8000, **options)
    assert agrees(turns, solution_of(game_config, 0).expected_turns)
    assert not regret.any()


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["random", "greedy", "strategist"])
def test_an_agents_mean_regret_is_its_mean_turns_less_the_optimum(agent):
    game_config, turns, regret = play(agent, 4000, walls="visible")
    assert agrees(turns - regret.sum(axis=2), regret_oracle_of(game_config).optimum())
    assert regret.min() == 0
    assert regret.any(axis=(0, 1)).all() or agent == "strategist"


@pytest.mark.slow
def test_each_seat_of_a_race_is_judged_as_its_own_hero():
    game_config, turns, regret = play("greedy", 4000, players=3, walls="visible")
    optima = [solution_of(game_config, seat).expected_turns for seat in range(3)]
    assert optima[0] < optima[2] - 0.5  # the monk has no portrait on this board
    for seat, optimum in enumerate(optima):
        assert agrees(turns[:, seat] - regret[:, seat].sum(axis=1), optimum)


CROSSING = {
    "board": ring("diamond", {"gains": [[0] * 8] * 5, "entry_row": 2, "then": "main.0"}),
    "protections": 0,
    "powers": 0,
}
"""Nothing but a labyrinth with hidden walls, so that small gains there can be told from luck."""


@pytest.mark.slow
def test_the_plan_for_hidden_walls_has_the_odds_that_the_engine_draws_them_with():
    game_config, turns, _ = play("optimal", 6000, **CROSSING)
    regret_oracle = regret_oracle_of(game_config)
    assert regret_oracle.solitaire.options.walls == "hidden"
    assert agrees(turns, regret_oracle.optimum())
    _, turns, regret = play("random", 3000, **CROSSING)
    assert agrees(turns - regret.sum(axis=2), regret_oracle.optimum())


@pytest.mark.slow
def test_optimal_gains_from_the_walls_that_rivals_have_seen():
    game_config, turns, _ = play("optimal", 300, players=4, **CROSSING)
    assert turns.mean() < regret_oracle_of(game_config).optimum() - 0.1


@pytest.mark.parametrize(("opening", "step"), [(0, Action.UP), (4, Action.DOWN)])
def test_optimal_follows_staged_walls_that_are_in_view(opening, step):
    columns = [{"open": [opening]}] * 2
    labyrinth = {"gains": [[0, 0]] * 5, "entry_row": 2, "then": "main.0"}
    board = ring("diamond", labyrinth | {"columns": [{"open": [2]}] * 2})
    setup = {"columns": [{"open": [1, 3]}, columns[1]]}
    game = new_game("magia", setup=setup, rolls=[6], board=board, **ALONE)
    assert load_agent("optimal", "magia").choose(game) == step


def test_a_loss_is_the_turns_worked_out_on_paper_and_has_its_kind():
    board = ring("diamond, line 0 0, blank, blank, blank, blank")
    game_config = GameConfig("magia", ALONE | {"board": board})
    regret_oracle, views = (
        regret_oracle_of(game_config),
        views_of(new_game("magia", rolls=[3], board=board, **ALONE)),
    )
    assert turns_after(views)[0, [Action.DECLINE, Action.TARGET]] == pytest.approx([4, 1], 1e-4)
    losses, kinds = regret_oracle.losses(views, np.array([Action.DECLINE]))
    assert (losses[0], regret_oracle.kinds[kinds[0]]) == (pytest.approx(3, 1e-4), "line")
    assert regret_oracle.is_ready()
    with pytest.raises(InputError, match="legal"):
        regret_oracle.losses(views, np.array([Action.UP]))


def test_keeping_the_portrait_at_a_skull_is_the_portraits_fault():
    black_square = track("black_square.0", "tunnel")
    board = ring("diamond, protect, skull, tunnel, blank, blank", black_square=black_square)
    options = ALONE | {"board": board, "protections": 1}
    game = new_game("magia", rolls=[3, 1], **options)
    game.play(Action.SPIRIT)
    regret_oracle = regret_oracle_of(GameConfig("magia", options))
    losses, kinds = regret_oracle.losses(views_of(game), np.array([Action.SPIRIT]))
    assert losses[0] > 0
    assert regret_oracle.kinds[kinds[0]] == "portrait"


def test_optimal_travels_without_its_tables_and_tells_what_it_expects():
    agent, game = load_agent("optimal", "magia"), new_game("magia", seed=3, **SMALL)
    action = agent.choose(game)
    packed = pickle.dumps(agent)
    assert len(packed) < 1000
    assert pickle.loads(packed).choose(game) == action
    chances, values = agent.policy_and_value(agent.input_for(game))
    assert chances[0, action] == chances.sum() == 1
    turns = turns_after(views_of(game))[0, action]
    assert values[0] == -turns / TURNS_A_POINT


def test_agents_that_need_a_solution_are_no_default_baselines():
    assert not {"optimal", "champion"} & set(baselines("magia"))


@pytest.mark.parametrize("name", agents_of("magia"))
def test_each_agent_chooses_alike_in_games_that_differ_only_in_what_is_hidden(name):
    options = {"preset": "short"} if name == "ppo" else SMALL
    one, other = (load_agent(name, "magia", seed=5) for _ in range(2))
    assert one.fair
    differences = 0
    for seed in range(4):
        game = new_game("magia", seed=seed, **options)
        twin = game.imagine(seed)
        for clock in range(12):
            drawn = game.imagine(100 * seed + clock)._batch
            twin._batch.public[...], twin._batch.hidden[...] = drawn.public, drawn.hidden
            assert twin.state() == game.state()
            differences += drawn.hidden["open_right"][0] != game._batch.hidden["open_right"][0]
            action = one.choose(game)
            assert other.choose(twin) == action
            game.play(action)
    assert differences > 10
