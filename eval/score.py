"""A task's score: progress a turn, scaled so that `random` has 0 and the task's reference has 1."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import numpy as np

from mazemage.agents.loading import load_agent
from mazemage.common.arrays import Array
from mazemage.common.errors import whole_number
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.matches import OnProgress, one_against_rest, play_out
from mazemage.eval.statistics import Estimate, interquartile_mean, trimmed_mean
from mazemage.eval.table import ResultRow, estimate, joined, pooled
from mazemage.eval.tasks import ALL_TASKS, TASKS, Task

MIN_GAMES, MAX_GAMES = 20, 1_000_000
Totals = tuple[Array, Array]
"""An agent's progress and its own turns, on each game seed."""


def games_of(task: Task, games: int | None) -> int:
    """Give how many games to play: the task's own number, or `games` in whole seat rotations."""
    wanted = task.games if games is None else whole_number(games, "games", MIN_GAMES, MAX_GAMES)
    return wanted + -wanted % int(task.options["players"])


def _play(task: Task, agent: Agent, games: int, advance: OnProgress) -> tuple[Totals, ResultRow]:
    game_config = GameConfig(task.game, task.options)
    progress_of = game_config.spec.progress
    assert progress_of, "a task's game must define its progress"
    opponent = load_agent(task.opponent, task.game) if task.opponent else None
    match, chunks = one_against_rest(game_config, agent, opponent, seed=0), []
    for start in range(0, games, match.chunk):
        stop = min(start + match.chunk, games)
        seeds = task.first_seed + np.arange(start, stop) // match.seats
        _, seat_agents = match.seating(start, stop)
        final = play_out(game_config, match.agents, seeds, seat_agents)
        own, ended = np.nonzero(seat_agents == 0), final["place"].any(axis=1)
        progress = progress_of(final, game_config.options)[own]
        chunks.append([progress, final["turns"][own], final["place"][own] == 1, ~ended])
        advance(stop - start)
    progress, turns, wins, unfinished = np.hstack(chunks).reshape(4, -1, match.seats).sum(axis=2)
    counts = {"games": games, "wins": int(wins.sum()), "unfinished": int(unfinished.sum())}
    return (progress, turns), counts | {"mean_turns": float(turns.sum()) / games}


@lru_cache(maxsize=2 * len(TASKS))
def _scale(task: Task, games: int) -> list[Totals]:
    agents = (load_agent(name, task.game) for name in ("random", task.reference))
    return [_play(task, agent, games, lambda games: None)[0] for agent in agents]


def scaled(agent: Totals, random: Totals, reference: Totals) -> Estimate:
    """Give the score, with the delta method's interval over the game seeds."""
    progress, turns = np.stack([agent, random, reference], axis=1)
    own, zero, one = rates = progress.sum(axis=1) / turns.sum(axis=1)
    score = float((own - zero) / (one - zero))
    # What each seed adds to the error of each rate, and so to that of the score, to first order.
    errors = (progress - rates[:, None] * turns) / turns.mean(axis=1, keepdims=True)
    influences = (errors[0] - (1 - score) * errors[1] - score * errors[2]) / (one - zero)
    return Estimate.around(score, trimmed_mean(influences).margin)


def measure(task: Task, agent: Agent, games: int, on_progress: OnProgress) -> ResultRow:
    """Score one agent."""
    totals, counts = _play(task, agent, games, on_progress)
    return {"task": task.name} | scaled(totals, *_scale(task, games)).named("score") | counts


def _within_budget(rows: Sequence[ResultRow]) -> bool | None:
    """Give False if any row is over its budget, and otherwise None if that is not known of one."""
    return min((row["within_budget"] for row in rows), key=[False, None, True].index)  # type: ignore[no-any-return]


def method_row(runs: Sequence[ResultRow], name: str = "") -> ResultRow:
    """Give the interquartile mean of one method's runs on one task."""
    row = runs[0]
    if len(runs) > 1:
        # All runs play the same games, so the spread between them lacks those games' own error.
        spread = interquartile_mean([Estimate(run["score"], None) for run in runs])
        margin = math.hypot(spread.margin, fmean(estimate(run, "score").margin for run in runs))
        row = pooled(runs) | {"task": row["task"], "within_budget": _within_budget(runs)}
        row |= Estimate.around(spread.value, margin).named("score")
    return row | {"agent": name or row["agent"]}


def mean_row(rows: Sequence[ResultRow]) -> ResultRow:
    """Average over tasks. Their errors are independent, unless a sample of runs plays several."""
    runs = [run["agent"] for row in rows for run in row.get("runs", [])]
    margins = [estimate(row, "score").margin for row in rows]
    margin = math.hypot(*margins) if len(set(runs)) == len(runs) else sum(margins)
    mean = Estimate.around(fmean(row["score"] for row in rows), margin / len(rows))
    return {
        "agent": joined(row["agent"] for row in rows),
        "task": ALL_TASKS,
        **mean.named("score"),
        "fair": all(row["fair"] for row in rows),
        "within_budget": _within_budget(rows),
        "tasks": [row["task"] for row in rows],
    }
