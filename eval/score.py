"""A task's score: progress a turn, scaled so that `random` has 0 and the task's reference has 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np

from mazemage.agents.loading import load_agent
from mazemage.common.arrays import Array
from mazemage.common.errors import whole_number
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.entrants import Entrant
from mazemage.eval.estimates import Z, half_width
from mazemage.eval.evaluation import OnProgress
from mazemage.eval.matches import one_against_rest, play_out
from mazemage.eval.over_runs import Runs, interquartile_mean
from mazemage.eval.rows import ResultRow
from mazemage.eval.tasks import ALL_TASKS, TASKS, Task

MIN_GAMES, MAX_GAMES = 20, 1_000_000


@dataclass(frozen=True)
class _Estimate:
    """A statistic of some games, and what each game seed adds to its error, to first order."""

    value: float
    influences: Array

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return Z * float(self.influences.std(ddof=1)) / math.sqrt(len(self.influences))


@dataclass(frozen=True)
class _Played:
    """One agent's games. Each array has a row for each game seed and a column for each seat."""

    progress: Array
    turns: Array
    won: Array
    unfinished: Array

    @property
    def rate(self) -> _Estimate:
        """All progress over all turns. A stalled game adds many turns and no progress."""
        progress, turns = self.progress.sum(axis=1), self.turns.sum(axis=1)
        rate = float(progress.sum() / turns.sum())
        return _Estimate(rate, (progress - rate * turns) / turns.mean())


def games_of(task: Task, games: int | None) -> int:
    """Give how many games to play: the task's own number, or `games` in whole seat rotations."""
    wanted = task.games if games is None else whole_number(games, "games", MIN_GAMES, MAX_GAMES)
    return wanted + -wanted % int(task.options["players"])


def _play(task: Task, agent: Agent, games: int, on_progress: OnProgress) -> _Played:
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
        own = np.nonzero(seat_agents == 0)
        progress = progress_of(final, game_config.options)[own]
        unfinished = ~final["place"].any(axis=1)
        chunks.append((progress, final["turns"][own], final["place"][own] == 1, unfinished))
        on_progress(stop - start)
    columns = zip(*chunks, strict=True)
    return _Played(*(np.concatenate(column).reshape(-1, match.seats) for column in columns))


@lru_cache(maxsize=2 * len(TASKS))
def _scale(task: Task, games: int) -> tuple[_Estimate, ...]:
    """Give the rates that score 0 and 1."""
    agents = (load_agent(name, task.game) for name in ("random", task.reference))
    return tuple(_play(task, agent, games, lambda games: None).rate for agent in agents)


def _scaled(rate: _Estimate, zero: _Estimate, one: _Estimate) -> _Estimate:
    span = one.value - zero.value
    score = (rate.value - zero.value) / span
    influences = rate.influences - (1 - score) * zero.influences - score * one.influences
    return _Estimate(score, influences / span)


def _with_interval(score: float, margin: float) -> ResultRow:
    return {"score": score, "ci95": [score - margin, score + margin]}


def _names(rows: Sequence[ResultRow], key: str) -> str:
    return ", ".join(dict.fromkeys(row[key] for row in rows if row[key]))


def run_row(task: Task, run: Entrant, games: int, on_progress: OnProgress) -> ResultRow:
    """Score one agent."""
    played, manifest = (
        _play(task, run.agent, games, on_progress),
        getattr(run.agent, "manifest", None),
    )
    score = _scaled(played.rate, *_scale(task, games))
    return {
        "agent": run.name,
        "task": task.name,
        **_with_interval(score.value, score.margin),
        "fair": run.agent.fair,
        **run.facts(GameConfig(task.game, task.options)),
        "steps": manifest.steps if manifest else None,
        "games": games,
        "wins": int(played.won.sum()),
        "unfinished": int(played.unfinished.sum()),
        "mean_turns": float(played.turns.mean()),
    }


def method_row(runs: Sequence[ResultRow], name: str = "") -> ResultRow:
    """Give the interquartile mean of one method's runs on one task.

    They play the same games, so the spread between them lacks those games' own error.
    """
    if len(runs) == 1:
        return runs[0] | {"agent": name or runs[0]["agent"]}
    score, ci95 = interquartile_mean(Runs([run["score"] for run in runs]))
    assert ci95
    return {
        "agent": name or _names(runs, "agent"),
        "task": runs[0]["task"],
        **_with_interval(
            score, math.hypot(half_width(ci95), fmean(half_width(run["ci95"]) for run in runs))
        ),
        "fair": all(run["fair"] for run in runs),
        "observation": _names(runs, "observation") or None,
        "imitated": list(dict.fromkeys(teacher for run in runs for teacher in run["imitated"])),
        "steps": max((run["steps"] for run in runs if run["steps"]), default=None),
        **{key: sum(run[key] for run in runs) for key in ("games", "wins", "unfinished")},
        "mean_turns": fmean(run["mean_turns"] for run in runs),
        "runs": list(runs),
    }


def mean_row(rows: Sequence[ResultRow]) -> ResultRow:
    """Average over tasks. They share no game, so their errors are independent."""
    margin = math.hypot(*(half_width(row["ci95"]) for row in rows)) / len(rows)
    return {
        "agent": _names(rows, "agent"),
        "task": ALL_TASKS,
        **_with_interval(fmean(row["score"] for row in rows), margin),
        "fair": all(row["fair"] for row in rows),
        "tasks": [row["task"] for row in rows],
    }
