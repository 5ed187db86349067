"""A task's score: progress a turn, scaled so that `random` has 0 and the task's reference has 1."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import fmean

import numpy as np

from mazemage.agents.loading import load_agent
from mazemage.common.arrays import Array
from mazemage.common.errors import whole_number
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.matches import OnProgress, one_against_rest, play_out
from mazemage.eval.statistics import (
    Estimate,
    difference,
    interquartile_mean,
    probability_of_improvement,
    trimmed_mean,
)
from mazemage.eval.table import ResultRow, estimate, grouped, joined, picked, pooled
from mazemage.eval.tasks import ALL_TASKS, TASKS, Task

MIN_GAMES, MAX_GAMES = 20, 1_000_000
BLOCKS = 40
"""A result keeps its error on so many blocks of its games, to be paired with another's."""
_NEAR_A_TENTH = 1.25
"""Allows for evaluations that wait for the end of a rollout."""
Totals = tuple[Array, Array]
"""An agent's progress and its own turns, on each game seed."""


def task_of(game_config: GameConfig, observation: str) -> Task | None:
    """Find the task that has these options and this observation."""
    for task in TASKS.values():
        is_alike = (task.game, task.observation) == (game_config.spec.name, observation)
        if is_alike and GameConfig(task.game, task.options).options == game_config.options:
            return task
    return None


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


@lru_cache(maxsize=4 * len(TASKS))
def _scale(task: Task, games: int) -> list[Totals]:
    agents = (load_agent(name, task.game) for name in ("random", task.reference))
    return [_play(task, agent, games, lambda games: None)[0] for agent in agents]


def scaled(agent: Totals, random: Totals, reference: Totals) -> tuple[Estimate, Array]:
    """Give the score with the delta method's interval, and each game seed's part in its error."""
    progress, turns = np.stack([agent, random, reference], axis=1)
    own, zero, one = rates = progress.sum(axis=1) / turns.sum(axis=1)
    score = float((own - zero) / (one - zero))
    # What each seed adds to the error of each rate, and so to that of the score, to first order.
    errors = (progress - rates[:, None] * turns) / turns.mean(axis=1, keepdims=True)
    influences = (errors[0] - (1 - score) * errors[1] - score * errors[2]) / (one - zero)
    return Estimate.around(score, trimmed_mean(influences).margin), influences


def measure(
    task: Task, agent: Agent, games: int, on_progress: OnProgress = lambda games: None
) -> ResultRow:
    """Score one agent."""
    totals, counts = _play(task, agent, games, on_progress)
    score, influences = scaled(totals, *_scale(task, games))
    parts = np.array_split(influences, min(BLOCKS, len(influences)))
    blocks = [round(float(part.sum()) * len(parts) / len(influences), 4) for part in parts]
    place = {"task": task.name, "split": task.split}
    return place | score.named("score") | counts | {"blocks": blocks}


def _training_marks(rows: Sequence[ResultRow]) -> ResultRow:
    """Mark rows together as over the budget, or as trained on another size, if any one is."""
    order = [False, None, True].index
    within = min((row["within_budget"] for row in rows), key=order)
    return {"within_budget": within, "other_size": max((r["other_size"] for r in rows), key=order)}


def runs_of(row: ResultRow) -> list[ResultRow]:
    """Give the runs that a method's row pools, or else the row."""
    return list(row.get("runs", [row]))


def _between_runs(scores: Sequence[float]) -> Estimate:
    """Give the interquartile mean, with no error of the games, which all runs share."""
    if len(scores) == 1:
        return Estimate.around(scores[0], 0)
    return interquartile_mean([Estimate(score, None) for score in scores])


def _over_runs(scores: Sequence[Estimate]) -> Estimate:
    spread = _between_runs([each.value for each in scores])
    margin = math.hypot(spread.margin, fmean(each.margin for each in scores))
    return Estimate.around(spread.value, margin)


def _of_points(points: Sequence[ResultRow]) -> Estimate:
    return _over_runs([Estimate.around(each["score"], each["score_margin"]) for each in points])


def mean_curve(runs: Sequence[ResultRow]) -> dict[int, Estimate]:
    """Give a method's score on the validation games, wherever all its runs have one."""
    points = grouped((each for run in runs for each in run["curve"]), lambda each: each["steps"])
    return {steps: _of_points(same) for steps, same in points.items() if len(same) == len(runs)}


def point_at_a_tenth(task: Task, run: ResultRow) -> ResultRow | None:
    """Find the evaluation that a run had after a tenth of the task's budget."""
    near = (each for each in run["curve"] if 1 <= 10 * each["steps"] / task.steps <= _NEAR_A_TENTH)
    return next(near, None)


def method_row(runs: Sequence[ResultRow]) -> ResultRow:
    """Give the interquartile mean of one method's runs on one task."""
    row, task = runs[0], TASKS[runs[0]["task"]]
    if len(runs) > 1:
        row = pooled(runs) | picked(row, ("task", "split", "built_in"))
        row |= _training_marks(runs)
        row |= _over_runs([estimate(run, "score") for run in runs]).named("score")
    early = [point for run in runs if (point := point_at_a_tenth(task, run))]
    tenth = {"tenth": _of_points(early).named("mean")} if len(early) == len(runs) else {}
    return row | tenth | {"agent": runs[0]["method"]}


def differences(rows: Sequence[ResultRow]) -> Iterator[ResultRow]:
    """Compare each method on one task with every method before it, block by block of the games."""
    scores = [[run["score"] for run in runs_of(row)] for row in rows]
    blocks = [np.mean([run["blocks"] for run in runs_of(row)], axis=0) for row in rows]
    for at, row in enumerate(rows):
        for before, other in enumerate(rows[:at]):
            gap = difference(_between_runs(scores[at]), _between_runs(scores[before]))
            margin = math.hypot(gap.margin, trimmed_mean(blocks[at] - blocks[before]).margin)
            better = probability_of_improvement(scores[at], scores[before])
            pair = {"task": row["task"], "method": row["agent"], "other": other["agent"]}
            pair |= Estimate.around(gap.value, margin).named("difference", "difference_ci95")
            pair |= better.named("probability_of_improvement", "probability_of_improvement_ci95")
            if "tenth" in row and "tenth" in other:
                early = (Estimate(*each["tenth"].values()) for each in (row, other))
                pair["difference_at_a_tenth"] = difference(*early).named("mean")
            yield pair


def mean_row(rows: Sequence[ResultRow]) -> ResultRow:
    """Average over tasks. Their errors are independent, unless a sample of runs plays several."""
    runs = [run["identity"] for row in rows for run in row.get("runs", [])]
    margins = [estimate(row, "score").margin for row in rows]
    margin = math.hypot(*margins) if len(set(runs)) == len(runs) else sum(margins)
    mean = Estimate.around(fmean(row["score"] for row in rows), margin / len(rows))
    return {
        "agent": joined(row["agent"] for row in rows),
        "task": ALL_TASKS,
        **mean.named("score"),
        "fair": all(row["fair"] for row in rows),
        **_training_marks(rows),
        "tasks": [row["task"] for row in rows],
    }
