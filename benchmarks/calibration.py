"""Check the statistics of `eval` and `arena` on simulated matches whose truth is known.

Prints the tables of docs/evaluation.md, in about five minutes: python benchmarks/calibration.py
"""

from statistics import NormalDist

import numpy as np

from mazemage.agents.loading import load_agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.state import NOTHING
from mazemage.eval.arena import members, pairings_for
from mazemage.eval.estimates import Mean, Z
from mazemage.eval.evaluation import StoppingRule
from mazemage.eval.matches import one_against_rest
from mazemage.eval.over_runs import (
    Runs,
    difference,
    interquartile_mean,
    mean,
    probability_of_improvement,
)
from mazemage.eval.ratings import MEAN_RATING, RESAMPLES, rate
from mazemage.eval.results import Wins
from mazemage.eval.verdict import Verdict

CHUNK = 4096


def simulate(random, strengths, pairing, games, correlated=0.5, cut_off=0.0):
    """Play seeds in which an agent's chance to win is exactly in proportion to exp(strength).

    In the share `correlated` of the seeds, each seat keeps its random draws when the agents rotate.
    """
    seats = len(pairing)
    seeds = -(-games // seats)
    noise = random.gumbel(size=(seeds, seats, seats))
    noise = np.where(random.random((seeds, 1, 1)) < correlated, noise[:, :1], noise)
    seat_agents = np.array([np.roll(pairing, rotation) for rotation in range(seats)])
    winners = seat_agents[
        np.arange(seats), (np.asarray(strengths)[seat_agents] + noise).argmax(axis=2)
    ]
    sides = np.searchsorted(members(pairing), winners.ravel()[:games])
    sides[random.random(games) < cut_off] = NOTHING
    return Wins.of(sides, np.arange(0, games, seats), len(members(pairing)))


def duel_setup(win_rate, seats):
    """Give the strengths and the pairing of an agent that wins so often against the rest."""
    return [np.log(win_rate * (seats - 1) / (1 - win_rate)), 0], (0, *[1] * (seats - 1))


def run_until(random, stopping, win_rate, seats, **how):
    """Simulate a match as `eval` would stop it."""
    wins, played = Wins(), 0
    while played < stopping.games:
        check_at = stopping.next_check(played, seats, CHUNK // seats * seats)
        wins.update(simulate(random, *duel_setup(win_rate, seats), check_at - played, **how))
        played = check_at
        if stopping.is_met(wins, seats):
            break
    return wins


def win_rate_coverage(trials, stopping, win_rate, seats=2, correlated=0.5, cut_off=0.0):
    """Give how often a win rate's interval holds the truth."""
    random, truth = np.random.default_rng(1), win_rate * (1 - cut_off)
    how = {"correlated": correlated, "cut_off": cut_off}
    played = (run_until(random, stopping, win_rate, seats, **how) for _ in range(trials))
    intervals = [stopping.ci95(wins, seats) for wins in played]
    return np.mean([low <= truth <= high for low, high in intervals])


def rating_coverage(trials, ratings, games, seats=2, resamples=RESAMPLES):
    """Give how often a rating's interval holds the truth."""
    random, truth = np.random.default_rng(2), np.array(ratings) - np.mean(ratings)
    pairings, held = pairings_for(len(truth), seats), []
    for trial in range(trials):
        outcomes = [
            simulate(random, truth * np.log(10) / 400, pairing, games) for pairing in pairings
        ]
        found = rate(pairings, outcomes, trial, resamples)
        intervals = np.array([found.ci95(agent) for agent in range(len(truth))]) - MEAN_RATING
        held.append((intervals[:, 0] <= truth) & (truth <= intervals[:, 1]))
    return np.mean(held)


def simulate_runs(random, trials, runs, win_rate, spread, games=4000):
    """Give each trial's runs, whose true win rates are normal, measured on so many games each."""
    rates = random.binomial(games, random.normal(win_rate, spread, (trials, runs))) / games
    return list(map(Runs, rates, Z * np.sqrt(rates * (1 - rates) / games)))


def coverage(estimates, truth):
    """Give how often the estimates' intervals hold the truth."""
    return np.mean([low <= truth <= high for _, (low, high) in estimates])


def iqm_coverage(trials, runs):
    """Give how often the interval over runs holds the truth."""
    simulated = simulate_runs(np.random.default_rng(3), trials, runs, 0.6, 0.02)
    return coverage(map(interquartile_mean, simulated), 0.6)


def band_coverage(trials, runs):
    """Give how often a curve's band holds the true mean at one point."""
    simulated = simulate_runs(np.random.default_rng(5), trials, runs, 0.6, 0.02, games=1000)
    return coverage((mean(each.values) for each in simulated), 0.6)


def comparison_coverage(trials, runs, gap, spreads=(0.02, 0.02), games=4000):
    """Give how often the intervals of a difference and a probability of improvement hold."""
    random, rates = np.random.default_rng(6), (0.5 + gap, 0.5)
    cases = list(zip(rates, spreads, strict=True))
    first, second = (simulate_runs(random, trials, runs, *case, games) for case in cases)
    variance = sum(spread**2 + rate * (1 - rate) / games for rate, spread in cases)
    pairs = zip(first, second, strict=True)
    improvements = (probability_of_improvement(a.values, b.values) for a, b in pairs)
    return (
        coverage(map(difference, first, second), gap),
        coverage(improvements, NormalDist().cdf(gap / variance**0.5)),
    )


def count_coverage(trials, seeds):
    """Give how often the interval of a normal count per game holds the truth."""
    counts = np.random.default_rng(7).normal(20, 4, (trials, seeds))
    means = (Mean.of(each, np.ones(seeds, np.int64)) for each in counts)
    return coverage(((each.value, each.ci95) for each in means), 20)


def sequential_verdicts(trials, limit, win_rate, seats=2):
    """Give how often the sequential test says better and worse, and its median games."""
    random, stopping = np.random.default_rng(4), StoppingRule(limit, sequential=True)
    played = [run_until(random, stopping, win_rate, seats) for _ in range(trials)]
    verdicts = [stopping.verdict(wins, seats) for wins in played]
    shares = (verdicts.count(each) / trials for each in (Verdict.BETTER, Verdict.WORSE))
    return *shares, np.median([wins.games for wins in played])


def saving(game, agent, opponent, games=100_000, **options):
    """Give a real match's win rate, and the part of the games that replaying its seeds saves."""
    agents = load_agent(agent, game), load_agent(opponent, game)
    match = one_against_rest(GameConfig(game, options), *agents, seed=0)
    measured = match.play(0, games - games % match.seats).by_agent.rate(0)
    return measured.value, 1 - measured.games / measured.effective_games


def main():
    """Print the four tables."""
    print("| interval | simulated truth | trials | held the truth |\n|---|---|--:|--:|")
    for truth, *case in [
        ("0.55, 100 games", StoppingRule(100), 0.55),
        ("0.55, 4,000 games", StoppingRule(4000), 0.55),
        ("0.52, 1,000 games, 90% of seeds alike", StoppingRule(1000), 0.52, 2, 0.9),
        ("0.98, 1,001 games", StoppingRule(1001), 0.98),
        ("0.3 of four seats, 1,000 games, 20% cut off", StoppingRule(1000), 0.3, 4, 0.5, 0.2),
        ("0.6, `--precision 0.02`", StoppingRule(10**6, 0.02), 0.6),
    ]:
        print(f"| win rate | {truth} | 4,000 | {win_rate_coverage(4000, *case):.1%} |")
    for truth, *case in [
        ("five agents over 600 points, 400 games a pair", [0, 300, 450, 580, 600], 400),
        (
            "four agents over 300 points, three seats, 600 games a pairing",
            [0, 150, 280, 300],
            600,
            3,
        ),
    ]:
        print(f"| rating | {truth} | 300 | {rating_coverage(300, *case):.1%} |")
    for seeds in (3, 100):
        held = count_coverage(4000, seeds)
        print(f"| count per game | {seeds} game seeds, normal | 4,000 | {held:.1%} |")
    for name, check in (("interquartile mean", iqm_coverage), ("curve's band", band_coverage)):
        for runs in (3, 5, 10):
            print(f"| {name} | {runs} runs at 0.60 ± 0.02 | 4,000 | {check(4000, runs):.1%} |")

    print("\n| runs each | true difference | spreads | difference | probability of improvement |")
    print("|--:|--:|---|--:|--:|")
    for runs in (3, 5, 10):
        for gap, spreads in ((0, (0.02, 0.02)), (0.03, (0.02, 0.02)), (0.03, (0.04, 0.01))):
            held = " | ".join(
                f"{each:.1%}" for each in comparison_coverage(4000, runs, gap, spreads)
            )
            print(f"| {runs} | {gap:.2f} | {spreads[0]} and {spreads[1]} | {held} |")

    print("\n| true win rate | seats | said better | said worse | median games |")
    print("|--:|--:|--:|--:|--:|")
    for win_rate, seats in [(0.5, 2), (1 / 3, 3), (0.52, 2), (0.55, 2), (0.6, 2)]:
        better, worse, games = sequential_verdicts(1000, 20_000, win_rate, seats)
        print(f"| {win_rate:.3f} | {seats} | {better:.1%} | {worse:.1%} | {games:,.0f} |")

    print("\n| game | match | options | win rate | games saved |\n|---|---|---|--:|--:|")
    for game, agent, opponent, options in [
        ("labyrinth", "planner", "cautious", {}),
        ("labyrinth", "cautious", "explorer", {}),
        ("labyrinth", "explorer", "greedy", {}),
        ("labyrinth", "planner", "cautious", {"players": 4}),
        ("magia", "optimal", "strategist", {"preset": "short"}),
        ("magia", "strategist", "greedy", {"preset": "short"}),
    ]:
        win_rate, saved = saving(game, agent, opponent, **options)
        shown = " ".join(f"`{key}={value}`" for key, value in options.items())
        print(f"| {game} | `{agent}` v `{opponent}` | {shown} | {win_rate:.3f} | {saved:.0%} |")


if __name__ == "__main__":
    main()
