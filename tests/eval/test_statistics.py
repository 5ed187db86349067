import choix
import numpy as np
import pytest
from arenas import script
from scipy.stats import ttest_ind

from mazemage.eval.arena import pairings_for
from mazemage.eval.estimates import Mean
from mazemage.eval.evaluation import StoppingRule
from mazemage.eval.over_runs import Runs, difference, interquartile_mean, probability_of_improvement
from mazemage.eval.ratings import rate, strengths
from mazemage.eval.results import Wins
from mazemage.eval.verdict import Verdict, anytime_interval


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
    coverage = simulated["rating_coverage"](150, [0, 150, 250, 280, 300], 300, seats, resamples=39)
    assert 0.93 <= coverage <= 0.97


@pytest.mark.parametrize("runs", [3, 5, 10])
def test_intervals_over_runs_hold_the_truth_95_times_in_100(simulated, runs):
    assert 0.93 <= simulated["iqm_coverage"](4000, runs) <= 0.97


@pytest.mark.parametrize("case", [(3, 0.03), (3, 0.0), (5, 0.03, (0.04, 0.01)), (10, 0.03)])
def test_intervals_of_a_comparison_hold_the_truth_95_times_in_100_or_more(simulated, case):
    of_difference, of_improvement = simulated["comparison_coverage"](1000, *case)
    assert 0.93 <= of_difference <= 0.98
    assert of_improvement >= 0.93


def test_bands_and_counts_over_three_samples_hold_the_truth_95_times_in_100(simulated):
    assert 0.93 <= simulated["band_coverage"](2000, 3) <= 0.97
    assert 0.93 <= simulated["count_coverage"](2000, 3) <= 0.97


def test_a_difference_has_the_interval_of_scipys_yuen_test():
    first, second = np.random.default_rng(0).normal([[1], [0]], [[1], [3]], (2, 9))
    expected = ttest_ind(first, second, equal_var=False, trim=0.25).confidence_interval()
    assert difference(Runs(first), Runs(second)).ci95 == pytest.approx(tuple(expected))


def test_runs_that_agree_are_no_more_certain_than_their_games():
    same = Runs([0.0] * 4, [0.02] * 4)
    assert difference(same, same).ci95 == pytest.approx((-0.01 * 2**0.5, 0.01 * 2**0.5))


def test_the_probability_of_improvement_counts_pairs_and_halves_ties():
    assert probability_of_improvement([1, 3], [1, 2]).value == 2.5 / 4
    value, (low, high) = probability_of_improvement([4, 5, 6], [1, 2, 3])
    # Equal methods give such a clean split one time in ten, so it must not exclude a half.
    assert (value, high) == (1, 1) and 0.4 < low < 0.5


def test_one_sample_gives_no_interval():
    assert Mean.of(np.array([30]), np.array([2])).as_count() == {"mean": 15, "ci95": None}
    one, two = Runs([0.5], [0.01]), Runs([0.1, 0.2])
    assert interquartile_mean(one) == (0.5, None)
    assert difference(one, two) == (pytest.approx(0.35), None)
    assert probability_of_improvement(one.values, two.values) == (1, None)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
def test_the_sequential_test_keeps_its_error_rate(simulated, seats):
    better, worse, _ = simulated["sequential_verdicts"](120, 1500, 1 / seats, seats)
    assert better + worse <= 0.05


def test_the_sequential_test_stops_early_on_a_clear_difference(simulated):
    better, worse, games = simulated["sequential_verdicts"](30, 100_000, 0.4)
    assert (better, worse) == (0, 1)
    assert games < 1000


def test_a_few_seeds_that_agree_prove_nothing():
    wins = Wins({(2, 2, 0): 2})
    assert StoppingRule(4).verdict(wins, 2) == Verdict.NOT_TOLD_APART
    assert anytime_interval(wins, 2) == (pytest.approx(0, abs=0.1), 1)


@pytest.mark.parametrize("sequential", [False, True])
def test_games_that_are_cut_off_favour_neither_side(sequential):
    stopping = StoppingRule(2000, sequential=sequential)
    assert stopping.verdict(Wins({(2, 0, 0): 800, (2, 2, 0): 200}), 2) == Verdict.BETTER
    assert stopping.verdict(Wins({(2, 0, 0): 1000}), 2) == Verdict.NOT_TOLD_APART


def test_the_seed_is_the_unit():
    independent, twice = np.array([1, 0] * 500), np.array([2, 0] * 500)
    once = Mean.of(independent, np.ones(1000, int))
    # Playing each seed twice with the same result adds games, but no knowledge.
    assert Mean.of(twice, np.full(1000, 2)).rate_ci95 == pytest.approx(once.rate_ci95)
    assert once.rate_ci95 == pytest.approx((0.4691, 0.5309), abs=1e-4)


def test_the_interquartile_mean_sets_outliers_aside():
    assert interquartile_mean(Runs([0.0, 0.5, 0.6, 0.7, 1.0]))[0] == pytest.approx(0.6)
    assert interquartile_mean(Runs([0.5, 0.5, 0.6, 0.7, 0.7]))[0] == pytest.approx(0.6)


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
    assert ratings.ci95(0) == pytest.approx((1492, 1508), abs=4)


def test_a_second_seat_doubles_the_chance_not_the_rating():
    outcomes = [Wins({(3, 2, 1): 500}), Wins({(3, 1, 2): 500})]
    assert rate(pairings_for(2, 3), outcomes, 0, resamples=40).values == pytest.approx([1500, 1500])


@pytest.mark.parametrize("way", [(2, 2, 0), (2, 0, 0)])
def test_agents_that_never_win_have_finite_and_uncertain_ratings(way):
    pairings = pairings_for(5, 2)
    ratings = rate(pairings, [Wins({way: 10**6}) for _ in pairings], 0, resamples=40)
    assert np.isfinite(ratings.resampled).all()
    assert np.diff(ratings.ci95(4)) > 100
