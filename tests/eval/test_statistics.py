import choix
import numpy as np
import pytest
from arenas import script
from scipy.stats import binomtest, ttest_1samp

from mazemage.eval.arena import pairings_for
from mazemage.eval.evaluation import BETTER, NOT_TOLD_APART, WORSE, StoppingRule
from mazemage.eval.ratings import rate, strengths
from mazemage.eval.results import Wins
from mazemage.eval.statistics import (
    Estimate,
    Mean,
    difference,
    interquartile_mean,
    probability_of_improvement,
)


def runs(values, margin=0.0):
    return [Estimate.around(value, margin) for value in values]


def sequential_verdicts(simulated, trials, limit, win_rate, seats=2):
    random, stopping = np.random.default_rng(4), StoppingRule(limit, sequential=True)
    played = [simulated["run_until"](random, stopping, win_rate, seats) for _ in range(trials)]
    verdicts = [stopping.verdict(wins, seats) for wins in played]
    shares = (verdicts.count(each) / trials for each in (BETTER, WORSE))
    return *shares, np.median([wins.games for wins in played])


@pytest.fixture(scope="module")
def simulated():
    return script("calibration")


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        (StoppingRule(100), 0.55),
        (StoppingRule(1000), 0.52, 2, 0.9),
        (StoppingRule(1001), 0.98),
        (StoppingRule(400), 0.3, 4, 0.5, 0.2),
        (StoppingRule(10**6, precision=0.05), 0.6),
    ],
)
def test_win_rate_intervals_hold_the_truth_95_times_in_100(simulated, case):
    assert 0.93 <= simulated["win_rate_coverage"](1500, *case) <= 0.97


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
def test_rating_intervals_hold_the_truth_95_times_in_100(simulated, seats):
    found = simulated["rating_coverage"](150, [0, 150, 250, 280, 300], 300, seats)
    assert all(0.93 <= coverage <= 0.97 for coverage in found.values())


@pytest.mark.parametrize("count", [3, 4, 8])
def test_each_interval_of_a_method_allows_for_the_spread_of_its_runs(simulated, count):
    found = simulated["method_coverage"](simulated["method_rows"](0, 1500, count, 0.6, 0.04), 0.6)
    assert all(0.94 <= coverage <= 0.99 for coverage in found.values()), found


@pytest.mark.parametrize("count", [3, 4])
def test_a_comparison_holds_for_a_few_runs_that_spread_against_many_that_do_not(simulated, count):
    few = simulated["method_rows"](1, 1000, count, 0.53, 0.04)
    many = simulated["method_rows"](2, 1000, 10, 0.5, 0.005)
    assert min(simulated["comparison_coverage"](few, many, 0.03, (0.04, 0.005)).values()) >= 0.94


def test_a_mean_over_tasks_allows_for_the_same_runs_playing_each(simulated):
    assert min(simulated["task_coverage"](1000, 3, shared=True).values()) >= 0.94


def test_scores_and_counts_over_few_game_seeds_hold_the_truth_95_times_in_100(simulated):
    assert 0.935 <= simulated["score_coverage"](2000, 10) <= 0.97
    assert 0.93 <= simulated["count_coverage"](2000, 3, 25) <= 0.97


def test_up_to_three_runs_have_students_interval():
    expected = ttest_1samp([1, 2, 6], 0).confidence_interval()
    assert interquartile_mean(runs([1, 2, 6])).ci95 == pytest.approx(tuple(expected))


def test_against_runs_that_do_not_spread_an_improvement_is_binomial():
    expected = binomtest(3, 4).proportion_ci()
    assert probability_of_improvement([0, 2, 3, 4], [1] * 9).ci95 == pytest.approx(tuple(expected))


def test_runs_that_agree_are_no_more_certain_than_their_games():
    same = interquartile_mean(runs([0.0] * 4, 0.02))
    assert difference(same, same).ci95 == pytest.approx((-0.01 * 2**0.5, 0.01 * 2**0.5))


def test_the_probability_of_improvement_counts_pairs_and_halves_ties():
    assert probability_of_improvement([1, 3], [1, 2]).value == 2.5 / 4
    value, (low, high) = probability_of_improvement([4, 5, 6], [1, 2, 3])
    # Equal methods give such a clean split one time in ten, so it must not exclude a half.
    assert (value, high) == (1, 1) and 0.25 < low < 0.5


def test_one_sample_gives_no_interval():
    assert Mean.of(np.array([30]), np.array([2])).as_count() == {"mean": 15, "ci95": None}
    one, two = interquartile_mean(runs([0.5], 0.01)), interquartile_mean(runs([0.1, 0.2]))
    assert one == (0.5, None)
    assert difference(one, two) == (pytest.approx(0.35), None)
    assert probability_of_improvement([0.5], [0.1, 0.2]) == (1, None)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
def test_the_sequential_test_keeps_its_error_rate(simulated, seats):
    better, worse, _ = sequential_verdicts(simulated, 120, 1500, 1 / seats, seats)
    assert better + worse <= 0.05


def test_the_sequential_test_stops_early_on_a_clear_difference(simulated):
    better, worse, games = sequential_verdicts(simulated, 30, 100_000, 0.4)
    assert (better, worse) == (0, 1)
    assert games < 1000


def test_a_few_seeds_that_agree_prove_nothing():
    wins = Wins({(2, 2, 0): 2})
    assert StoppingRule(4).verdict(wins, 2) == NOT_TOLD_APART
    assert StoppingRule(4, sequential=True).ci95(wins, 2) == (pytest.approx(0, abs=0.1), 1)


@pytest.mark.parametrize("sequential", [False, True])
def test_games_that_are_cut_off_favour_neither_side(sequential):
    stopping = StoppingRule(2000, sequential=sequential)
    assert stopping.verdict(Wins({(2, 0, 0): 800, (2, 2, 0): 200}), 2) == BETTER
    assert stopping.verdict(Wins({(2, 0, 0): 1000}), 2) == NOT_TOLD_APART


def test_the_seed_is_the_unit():
    independent, twice = np.array([1, 0] * 500), np.array([2, 0] * 500)
    once = Mean.of(independent, np.ones(1000, int))
    # Playing each seed twice with the same result adds games, but no knowledge.
    assert Mean.of(twice, np.full(1000, 2)).rate_ci95 == pytest.approx(once.rate_ci95)
    assert once.rate_ci95 == pytest.approx((0.4691, 0.5309), abs=1e-4)


def test_the_interquartile_mean_sets_outliers_aside():
    assert interquartile_mean(runs([0.0, 0.5, 0.6, 0.7, 1.0]))[0] == pytest.approx(0.6)
    assert interquartile_mean(runs([0.5, 0.5, 0.6, 0.7, 0.7]))[0] == pytest.approx(0.6)


@pytest.mark.parametrize("seats", [2, 3])
def test_counted_pairings_give_what_choix_gives_game_by_game(seats):
    pairings = pairings_for(4, seats)
    held = np.array([np.bincount(pairing, minlength=4) for pairing in pairings])
    wins = held * np.random.default_rng(0).integers(1, 20, held.shape)
    games = [
        (winner, [other for other in pairing if other != winner])
        for pairing, won in zip(pairings, wins, strict=True)
        for winner in pairing
        for _ in range(won[winner])
    ]
    assert strengths(held, wins) == pytest.approx(choix.ilsr_top1(4, games), abs=1e-4)


def test_ten_wins_to_one_is_400_points():
    ratings = rate([(0, 1)], [Wins({(2, 2, 0): 90_000, (2, 1, 1): 20_000})], 0, resamples=40)
    assert ratings.values == pytest.approx([1700, 1300], abs=0.1)


def test_an_agent_that_never_wins_does_not_blur_the_others():
    even, lost = Wins({(2, 2, 0): 1000, (2, 0, 2): 1000}), Wins({(2, 2, 0): 2000})
    ratings = rate(pairings_for(3, 2), [even, lost, lost], 0, resamples=100)
    assert ratings.of(0).ci95 == pytest.approx((1492, 1508), abs=4)


def test_a_second_seat_doubles_the_chance_not_the_rating():
    outcomes = [Wins({(3, 2, 1): 500}), Wins({(3, 1, 2): 500})]
    assert rate(pairings_for(2, 3), outcomes, 0, resamples=40).values == pytest.approx([1500, 1500])


@pytest.mark.parametrize("way", [(2, 2, 0), (2, 0, 0)])
def test_agents_that_never_win_have_finite_and_uncertain_ratings(way):
    pairings = pairings_for(5, 2)
    ratings = rate(pairings, [Wins({way: 10**6}) for _ in pairings], 0, resamples=40)
    assert np.isfinite(ratings.resampled).all()
    assert np.diff(ratings.of(4).ci95) > 100
