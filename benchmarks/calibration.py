"""Check every 95% interval that mazemage prints, on simulations whose truth is known.

Prints the coverage table of docs/evaluation.md, in a few minutes: python benchmarks/calibration.py
The exit status is 1 if any case covers less than 94%.
"""

import sys
from collections import defaultdict
from itertools import combinations_with_replacement
from statistics import NormalDist

import numpy as np

from mazemage.envs.engine.state import NOTHING
from mazemage.eval import evaluation, score
from mazemage.eval.arena import members, pairings_for
from mazemage.eval.evaluation import StoppingRule
from mazemage.eval.ratings import MEAN_RATING, rate
from mazemage.eval.results import Wins
from mazemage.eval.statistics import Mean, Z, trimmed_mean
from mazemage.eval.table import add_differences

CHUNK, TARGET, RUNS = 4096, 0.94, (3, 4, 8, 10)
FACTS = {"fair": True, "observation": None, "imitated": [], "unfinished": 0, "steps": None}
FACTS |= {"inherited_steps": None, "within_budget": None}


def simulate(random, strengths, pairing, games, correlated=0.5, cut_off=0.0):
    """Play seeds in which an agent's chance to win is exactly in proportion to exp(strength).

    In the share `correlated` of the seeds, each seat keeps its random draws when the agents rotate.
    """
    seats = len(pairing)
    seeds = -(-games // seats)
    noise = random.gumbel(size=(seeds, seats, seats))
    noise = np.where(random.random((seeds, 1, 1)) < correlated, noise[:, :1], noise)
    seat_agents = np.array([np.roll(pairing, rotation) for rotation in range(seats)])
    best = (np.asarray(strengths)[seat_agents] + noise).argmax(axis=2)
    sides = np.searchsorted(members(pairing), seat_agents[np.arange(seats), best].ravel()[:games])
    sides[random.random(games) < cut_off] = NOTHING
    return Wins.of(sides, np.arange(0, games, seats), len(members(pairing)))


def run_until(random, stopping, win_rate, seats, **how):
    """Simulate a match as `eval` would stop it."""
    strengths = [np.log(win_rate * (seats - 1) / (1 - win_rate)), 0]
    wins, played, pairing = Wins(), 0, (0, *[1] * (seats - 1))
    while played < stopping.games:
        check_at = stopping.next_check(played, seats, CHUNK // seats * seats)
        wins.update(simulate(random, strengths, pairing, check_at - played, **how))
        played = check_at
        if stopping.is_met(wins, seats):
            break
    return wins


def coverage(intervals, truth):
    """Give how often the intervals hold the truth."""
    return np.mean([low <= truth <= high for low, high in intervals])


def win_rate_coverage(trials, stopping, win_rate, seats=2, correlated=0.5, cut_off=0.0):
    """Check one agent's win rate."""
    random, how = np.random.default_rng(1), {"correlated": correlated, "cut_off": cut_off}
    played = (run_until(random, stopping, win_rate, seats, **how) for _ in range(trials))
    return coverage((stopping.ci95(wins, seats) for wins in played), win_rate * (1 - cut_off))


def count_coverage(trials, seeds, shape):
    """Check a count per game, which is gamma-distributed: skewed for a small `shape`."""
    counts, games = np.random.default_rng(7).gamma(shape, size=(trials, seeds)), np.ones(seeds, int)
    return coverage((Mean.of(each, games).as_count()["ci95"] for each in counts), shape)


def score_coverage(trials, seeds):
    """Check one agent's score. All three agents are slower on a seed that is hard."""
    random, speeds = np.random.default_rng(8), np.array([[0.7], [0.1], [1.0]])
    hardness = random.gamma(16, size=(trials, 1, seeds))
    turns = hardness * random.gamma(16, size=(trials, 3, seeds)) / speeds
    totals = ([(np.ones(seeds), own) for own in each] for each in turns)
    return coverage((score.scaled(*each)[0].ci95 for each in totals), 0.6 / 0.9)


def rating_coverage(trials, ratings, games, seats=2):
    """Check the ratings, and each lead. The extremes of 39 resamples are a 95% interval."""
    random, truth = np.random.default_rng(2), np.array(ratings) - np.mean(ratings)
    pairings, held, leads = pairings_for(len(truth), seats), [], []
    for trial in range(trials):
        outcomes = [simulate(random, truth * np.log(10) / 400, each, games) for each in pairings]
        found = rate(pairings, outcomes, trial, resamples=39)
        for agent, true in enumerate(truth):
            held.append(coverage([found.of(agent).ci95], true + MEAN_RATING))
            leads.append(coverage([found.of(agent, agent - 1).ci95], true - truth[agent - 1]))
    return {"rating": np.mean(held), "lead in rating": np.mean(leads)}


def run_row(name, value, margin, games=1):
    """Give a run's row, in which one figure stands as its win rate, its turns and its score."""
    ci95 = (value - margin, value + margin)
    row = FACTS | {"agent": name, "condition": "", "opponent": None, "ci95": ci95}
    row |= {"task": "MagiaShort", "identity": name, "method": "", "curve": [], "other_size": False}
    row |= {"games": games, "wins": value * games, "win_rate": value, "score": value}
    return row | {"behaviour": {"turns": {"mean": value, "ci95": ci95}}}


def method_rows(seed, trials, runs, win_rate, spread, games=4000):
    """Give each trial's row of `eval`, for runs whose true win rates are normal."""
    random = np.random.default_rng(seed)
    rates = random.binomial(games, random.normal(win_rate, spread, (trials, runs))) / games
    margin = Z * (win_rate * (1 - win_rate) / games) ** 0.5
    return [
        evaluation.method_row(
            [run_row(str(at), rate, margin, games) for at, rate in enumerate(own)]
        )
        for own in rates.tolist()
    ]


def method_coverage(rows, truth):
    """Check each interval of a method's row, and a learning curve's band over the same runs."""
    bands = (trimmed_mean([run["win_rate"] for run in row["runs"]]).ci95 for row in rows)
    return {
        "interquartile mean": coverage((row["iqm_ci95"] for row in rows), truth),
        "mean win rate or count over runs": min(
            coverage((row["ci95"] for row in rows), truth),
            coverage((row["behaviour"]["turns"]["ci95"] for row in rows), truth),
        ),
        "curve's band": coverage(bands, truth),
    }


def comparison_coverage(rows, others, gap, spreads, games=4000):
    """Check the differences between two methods, near a win rate of a half."""
    for row, other in zip(rows, others, strict=True):
        add_differences([other, row], "win_rate")
    found = [row["differences"][0] for row in rows]
    better = NormalDist().cdf(gap / sum(spread**2 + 0.25 / games for spread in spreads) ** 0.5)
    truths = {"difference": gap, "probability_of_improvement": better}
    return {
        key.replace("_", " "): coverage((each[f"{key}_ci95"] for each in found), truth)
        for key, truth in truths.items()
    }


def task_coverage(trials, runs, shared, tasks=4, spread=0.05, noise=0.01):
    """Check a method's score on a task, and its mean over tasks.

    With `shared`, the same runs play each task, and are as strong on one as on another.
    """
    random, each_task, means = np.random.default_rng(9), [], []
    skill = random.normal(0, spread, (trials, 1 if shared else tasks, runs))
    # A task's games are the same for all runs, and so is their error.
    for scores in (skill + random.normal(0, noise, (trials, tasks, 1))).tolist():
        rows = []
        for task, own in enumerate(scores):
            names = (f"{'' if shared else task} {run}" for run in range(runs))
            rows.append(score.method_row(list(map(run_row, names, own, [Z * noise] * runs))))
        each_task += [row["ci95"] for row in rows]
        means.append(score.mean_row(rows)["ci95"])
    return {"score over runs": coverage(each_task, 0), "mean over tasks": coverage(means, 0)}


def cases():
    """Yield each simulation's description, and the coverage of each interval in it."""
    for trials, *case in [
        (8000, StoppingRule(100), 0.55),
        (8000, StoppingRule(4000), 0.55),
        (8000, StoppingRule(1000), 0.52, 2, 0.9),
        (8000, StoppingRule(1001), 0.98),
        (8000, StoppingRule(1000), 0.3, 4, 0.5, 0.2),
        (4000, StoppingRule(10**6, 0.03), 0.6),
        (300, StoppingRule(2000, sequential=True), 0.5),
        (300, StoppingRule(2000, sequential=True), 0.6),
    ]:
        yield case, {"win rate": win_rate_coverage(trials, *case)}
    for case in ((3, 25), (100, 25), (1000, 1)):
        yield case, {"count per game": count_coverage(10_000, *case)}
    for seeds in (10, 1000):
        yield seeds, {"score": score_coverage(10_000, seeds)}
    for case in (([0, 300, 450, 580, 600], 400), ([0, 150, 280, 300], 600, 3)):
        yield case, rating_coverage(1000, *case)
    # Each method is simulated once, and compared with each of another seed.
    kinds = [(runs, spread) for runs in RUNS for spread in (0.005, 0.04)]
    first = {
        kind: method_rows([3, at], 6000, kind[0], 0.53, kind[1]) for at, kind in enumerate(kinds)
    }
    second = {
        kind: method_rows([4, at], 3000, kind[0], 0.5, kind[1]) for at, kind in enumerate(kinds)
    }
    for kind, rows in first.items():
        yield kind, method_coverage(rows, 0.53)
    for one, other in combinations_with_replacement(kinds, 2):
        rows = first[one][:3000]
        yield (one, other), comparison_coverage(rows, second[other], 0.03, (one[1], other[1]))
    for case in ((runs, shared) for runs in RUNS for shared in (True, False)):
        yield case, task_coverage(3000, *case)


def main():
    """Print each case on standard error, and then the table."""
    found = defaultdict(list)
    for case, coverages in cases():
        for name, held in coverages.items():
            found[name].append(held)
            print(f"{name}, {case}: {held:.1%}", file=sys.stderr)
    print("| interval | cases | lowest coverage | highest |\n|---|--:|--:|--:|")
    for name, held in found.items():
        print(f"| {name} | {len(held)} | {min(held):.1%} | {max(held):.1%} |")
    sys.exit(any(min(held) < TARGET for held in found.values()))


if __name__ == "__main__":
    main()
