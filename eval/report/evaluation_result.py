"""What `evaluate` found, as tables and a figure."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mazemage.eval.conditions import runs_of
from mazemage.eval.entrants import label
from mazemage.eval.report.formatting import OBSERVES, observes, span
from mazemage.eval.report.result import Result
from mazemage.eval.report.tables import (
    INTERVAL,
    Block,
    Table,
    behaviour_table,
    difference_blocks,
    over_runs,
    regret_blocks,
)
from mazemage.eval.rows import ResultRow, picked
from mazemage.eval.verdict import Verdict

if TYPE_CHECKING:
    from mazemage.eval.report.figures import Plot

_PLACE = ("condition", "values", "grid", "opponent")
_SHARED_BY_RUNS = ("opponent_fair", "opponent_observation", "opponent_imitated", "even", "options")


class EvaluationResult(Result):
    """A row for each condition, cell of the grid and opponent."""

    def __init__(
        self,
        rows: Sequence[ResultRow],
        title: str,
        seed: int,
        curves: Sequence[ResultRow],
        *,
        sequential: bool,
    ) -> None:
        super().__init__(rows, title)
        self._seed, self._curves, self._sequential = seed, curves, sequential
        self.has_conditions = "condition" in self.rows[0]

    def tidy_tables(self) -> dict[str, list[ResultRow]]:
        """Give the runs, the rows that pool them, and the differences between conditions."""
        runs = [
            picked(row, _PLACE) | run | picked(row, (*_SHARED_BY_RUNS, "deterministic"))
            for row in self.rows
            for run in row.get("runs", [row])
        ]
        differences = [
            picked(row, _PLACE) | each for row in self.rows for each in row.get("differences", [])
        ]
        return {"runs": runs, "conditions": self.rows, "differences": differences}

    def plot(self) -> "Plot":
        """Draw the conditions and their curves, the grid, or else the win rates."""
        from mazemage.eval.report import condition_plots, plots

        if self.has_conditions:
            return condition_plots.evaluation(self.rows, self._curves)
        return (plots.grid if "grid" in self.rows[0] else plots.win_rates)(self.rows)

    def blocks(self) -> Iterator[Block]:
        """Give the win rates, the counters and the regret."""
        if self.has_conditions:
            for solitaire in (False, True):
                if rows := [row for row in self.rows if (row["opponent"] is None) == solitaire]:
                    yield from _condition_blocks(rows, self._seed)
        else:
            yield from _agent_blocks(self.rows, self._seed)
        if self._sequential:
            yield "The intervals are the sequential test's: wider, but valid wherever it stopped."
        yield from regret_blocks([run for row in self.rows for run in row.get("runs", [row])])


def _opponent(row: ResultRow) -> str:
    return label(row["opponent"], row["opponent_fair"]) if row["opponent"] else "(alone)"


def _condition_blocks(rows: Sequence[ResultRow], seed: int) -> Iterator[Block]:
    is_duel = rows[0]["opponent"] is not None
    measure, key, digits = ("win_rate", "iqm", 3) if is_duel else ("turns", "iqm_turns", 1)
    heads = [*rows[0].get("grid", {}), *["opponent"] * is_duel]
    places = [[*row.get("grid", {}).values(), *[_opponent(row)] * is_duel] for row in rows]
    leads = [
        [label(row["condition"], row["fair"]), *place]
        for row, place in zip(rows, places, strict=True)
    ]
    cells = [
        [
            *lead,
            f"{len(row['runs']):,}",
            f"{row['games']:,}",
            f"{row['unfinished']:,}",
            *over_runs(row[key], row[f"{key}_ci95"], digits),
            " ".join(f"{value:.{digits}f}" for value in runs_of(row["runs"], measure).values),
        ]
        for lead, row in zip(leads, rows, strict=True)
    ]
    how = "seats rotated" if is_duel else "in solitaire"
    yield f"Each condition's interquartile mean over its runs, {how}, seed {seed}:"
    figures = ["runs", "games", "unfinished", measure.replace("_", " "), INTERVAL, "each run"]
    words = [*range(len(heads) + 1), len(heads) + len(figures)]
    yield Table(["condition", *heads, *figures], cells, words)
    yield from difference_blocks(heads, places, rows, digits)
    yield "Own counts per game, with 95% intervals over the games of all runs:"
    yield behaviour_table(["condition", *heads], leads, rows)


def _cells(row: ResultRow) -> list[str]:
    counts = [f"{row[key]:,}" for key in ("games", "wins", "losses", "unfinished")]
    rate, ci95 = (row["iqm"], row["iqm_ci95"]) if "iqm" in row else (row["win_rate"], row["ci95"])
    return [*counts, f"{rate:.3f}", span(ci95), f"{row['mean_turns']:.1f}", row["verdict"] or ""]


def _agent_blocks(rows: Sequence[ResultRow], seed: int) -> Iterator[Block]:
    first = rows[0]
    keys, several = list(first.get("grid", {})), "runs" in first
    leads: list[list[str]] = []
    for row in rows:
        lead = [*row.get("grid", {}).values(), _opponent(row), observes(row, "opponent_")]
        leads.append([*lead, *["interquartile mean"] * several])
        leads += [
            [*[""] * len(lead), label(run["agent"], run["fair"])] for run in row.get("runs", [])
        ]
    lines = [line for row in rows for line in (row, *row.get("runs", []))]
    who = label(f"{len(first['runs'])} runs" if several else first["agent"], first["fair"])
    about = f" (observes {observes(first)})" if first["observation"] else ""
    yield f"{who}{about}, {'seats rotated, ' if first['opponent'] else ''}seed {seed}:"
    lead_heads = [*keys, "opponent", OBSERVES, *["run"] * several]
    heads = ["games", "wins", "losses", "unfinished", "win rate", INTERVAL, "turns"]
    words = [*range(len(lead_heads)), len(lead_heads) + len(heads)]
    cells = [[*lead, *_cells(line)] for lead, line in zip(leads, lines, strict=True)]
    yield Table([*lead_heads, *heads, "verdict"], cells, words)
    yield f"Own counts per game of {who}, with 95% intervals:"
    pooled = [[*lead[:-1], "all" if lead[0] else lead[-1]] for lead in leads] if several else leads
    yield behaviour_table(lead_heads, pooled, lines)
    if not keys and first["opponent"]:
        yield _verdicts(f"The method of these {who}" if several else who, rows)
        if first["even"] != 1 / 2:
            yield f"The opponent has all other seats, so an even share is {first['even']:.3f}."


def _verdicts(who: str, rows: Sequence[ResultRow]) -> str:
    clauses = []
    for verdict in Verdict:
        names = [_opponent(row) for row in rows if row["verdict"] == verdict]
        link = "from" if verdict == Verdict.NOT_TOLD_APART else "than"
        clauses += [f"{verdict} {link} {', '.join(names)}"] if names else []
    return f"{who} is {'; '.join(clauses)}."
