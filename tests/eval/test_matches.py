import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from arenas import FirstLegal

from mazemage import load_agent
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import Purpose
from mazemage.eval.matches import Duel, Match, duel, one_against_rest, play_out
from mazemage.eval.results import Results

SHORT = {"preset": "short"}


def agents(game, *names):
    return [load_agent(name, game) for name in names]


@pytest.mark.parametrize(("players", "games"), [(2, 1), (2, 101), (3, 100), (4, 4099)])
def test_exactly_the_games_asked_for_are_played(players, games):
    game_config = GameConfig("labyrinth", {"players": players})
    result = duel(game_config, *agents("labyrinth", "cautious", "explorer"), games, 0)
    assert result.games == result.wins + result.losses + result.unfinished == games
    assert result.ci95[0] <= result.win_rate == result.wins / games <= result.ci95[1]


@pytest.mark.parametrize("lineup", [(0, 1), (0, 1, 2), (0, 1, 2, 3)])
def test_each_agent_takes_each_seat_of_each_seed(lineup):
    seats = len(lineup)
    seeds, seat_agents = Match(GameConfig("labyrinth", {"players": seats}), [], lineup, 5).seating(
        0, 12 * seats
    )
    assert len(set(seeds)) == 12
    for seed in set(seeds):
        assert (lineup == np.sort(seat_agents[seeds == seed], axis=0).T).all()


def test_who_follows_whom_changes_from_seed_to_seed():
    _, seat_agents = Match(GameConfig("labyrinth", {"players": 3}), [], (0, 1, 2), 5).seating(0, 60)
    after_first = Counter(lineup[(lineup.index(0) + 1) % 3] for lineup in seat_agents.tolist())
    assert after_first == {1: 30, 2: 30}


@pytest.mark.parametrize("game", ["labyrinth", "magia"])
def test_an_agent_wins_exactly_half_against_itself(game):
    game_config = GameConfig(game, SHORT if game == "magia" else {})
    twin = load_agent(game_config.spec.default_opponent, game)
    assert duel(game_config, twin, twin, 200, 3).wins == 100


def test_purposes_and_series_share_no_seed():
    game_config = GameConfig("labyrinth")
    kinds = [(Purpose.EVALUATION, 0), (Purpose.SELECTION, 0), (Purpose.EVALUATION, 1)]
    seeds = [Match(game_config, [], (0, 1), 0, *kind).seating(0, 2000)[0] for kind in kinds]
    assert len(np.unique(seeds)) == 3000


def test_chunks_add_up_to_the_whole_in_any_order():
    match = one_against_rest(GameConfig("labyrinth"), *agents("labyrinth", "greedy", "explorer"), 1)
    pieces = Results()
    for span in [(200, 301), (0, 50), (50, 200)]:
        pieces.add(match.play(*span))
    assert pieces == match.play(0, 301)


def test_a_policy_that_stalls_is_cut_off_and_counted_as_unfinished():
    result = duel(GameConfig("labyrinth", {"max_turns": 40}), FirstLegal(), FirstLegal(), 10, 0)
    assert (result.unfinished, result.wins, result.losses, result.mean_turns) == (10, 0, 0, 40)


def test_every_game_started_is_played_out_so_long_games_count_too():
    game_config, pair = GameConfig("labyrinth"), agents("labyrinth", "greedy", "greedy")
    seeds, seat_agents = one_against_rest(game_config, *pair, 2).seating(0, 40)
    one_by_one = [
        play_out(game_config, pair, seeds[[at]], seat_agents[[at]])["turn"][0] for at in range(40)
    ]
    assert max(one_by_one) > 5 * min(one_by_one)
    assert duel(game_config, *pair, 40, 2).mean_turns == np.mean(one_by_one)


def test_wins_and_counters_go_to_the_agent_wherever_it_sits():
    match = one_against_rest(GameConfig("labyrinth"), *agents("labyrinth", "cautious", "random"), 0)
    results = match.play(0, 200)
    assert results.by_agent.rate(0).value == 1
    assert results.by_seat.rate(0).value == results.by_order.rate(0).value == 0.5
    assert results.behaviour[0, "bumps_into_known_walls"].value < 0.1
    assert results.behaviour[1, "bumps_into_known_walls"].value > 1


def test_solitaire_needs_no_opponent_and_counts_each_finish_as_a_win():
    game_config = GameConfig("magia", SHORT | {"players": 1, "max_turns": 45})
    strategist, random = agents("magia", "strategist", "random")
    result = duel(game_config, strategist, None, 300, 0)
    assert result == duel(game_config, strategist, random, 300, 0)
    assert result.losses == 0
    assert 0 < result.unfinished == 300 - result.wins < 300


def test_two_agents_at_solitaire_race_on_the_same_seed():
    game_config = GameConfig("magia", SHORT | {"players": 1})
    pair = agents("magia", "strategist", "greedy")
    match = one_against_rest(game_config, *pair, 0)
    seeds = match.seating(0, 200)[0][::2]
    own, other = (play_out(game_config, [each], seeds, np.zeros((100, 1)))["turn"] for each in pair)
    result = Duel.of(match, match.play(0, 200))
    assert result.wins == (own <= other).sum() + (own < other).sum()
    assert result.mean_turns == own.mean()
    assert match.play(0, 7).by_agent.games == 7


@pytest.mark.slow
def test_the_trainer_does_not_pay_for_statistics_or_plots():
    heavy = "{'matplotlib', 'scipy.stats', 'choix', 'torch'}"
    code = f"import sys, mazemage.eval.matches; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_duel_stops_early_only_if_asked_and_winless():
    game_config = GameConfig("labyrinth", {"max_turns": 60})
    planner, greedy, random = (
        load_agent(name, "labyrinth") for name in ("planner", "greedy", "random")
    )
    assert duel(game_config, random, planner, 200, 0).games == 200
    assert duel(game_config, random, planner, 200, 0, stop_if_winless=True).games == 96
    whole = duel(game_config, planner, greedy, 200, 0)
    assert whole.wins > 0
    assert duel(game_config, planner, greedy, 200, 0, stop_if_winless=True) == whole


def test_games_at_once_are_limited_by_the_agents_memory_on_this_board():
    batches = []

    class Large(Agent):
        def state_dtype_in(self, game_config):
            return np.dtype([("memory", np.uint8, 2**20)])

        def decide(self, inputs):
            batches.append(len(inputs))
            return inputs.masks().argmax(axis=1)

    game_config = GameConfig("labyrinth", {"max_turns": 2})
    final = play_out(game_config, [Large("large", "labyrinth")], np.arange(40), np.zeros((40, 2)))
    assert len(final) == 40
    assert max(batches) == 32  # 64 MiB, at 1 MiB for each of two seats
