"""What `sweep` trained, as tables and a figure."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazemage.common.errors import InputError, printable
from mazemage.common.io.documents import assigned_text
from mazemage.common.shell import command_line
from mazemage.eval.curves import Curve, by_opponent, mean_curves, read_curve
from mazemage.eval.report.formatting import options_in_words
from mazemage.eval.report.result import Result
from mazemage.eval.report.tables import Block, Table
from mazemage.eval.rows import ResultRow, picked
from mazemage.train.callback import selection_score
from mazemage.train.sweep.listing import listed_runs
from mazemage.train.sweep.plan import Plan
from mazemage.train.sweep.state import SweepState

if TYPE_CHECKING:
    from mazemage.eval.report.figures import Plot

_SEEDS_TO_CONFIRM = 5


def score_in_words(plan: Plan, row: Mapping[str, Any]) -> tuple[str, str]:
    """Give what the `score` of a run with these `values` measures, and its figure."""
    score = row["score"]
    if plan.base_of(row["values"]).game_config.players == 1:
        return "turns", "" if score is None else f"{-score:.1f}"
    return "win rate", "" if score is None else f"{score:.3f}"


def _value_in_words(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else printable(assigned_text(value), 40)


class SweepResult(Result):
    """A row for each run: a search's best first, and otherwise by condition and seed."""

    def __init__(self, state: SweepState, out: Path) -> None:
        plan, listed = state.plan, listed_runs(state.folder)
        cells = max(len(plan.cells), 1)
        in_order = sorted(range(len(state.trials)), key=lambda number: number % cells)
        rows, self._curves = [], {}
        for number in state.ranking() if plan.search else in_order:
            name, trial = state.name(number), state.trials[number]
            row = {"name": name, "folder": str(out / name), "score": trial.score}
            row |= {"condition": listed[number].condition} if plan.cells else {}
            rows.append(row | trial.model_dump(mode="json"))
            self._curves[name] = read_curve(state.folder / name)
        super().__init__(rows, options_in_words(plan.base.game_config))
        self._plan, self._out = plan, out
        self.finished = [row for row in self.rows if row["state"] == "finished"]
        self.best = self.finished[0] if self.finished and plan.search else None

    def __fspath__(self) -> str:
        return os.fspath(self._out)

    def tidy_tables(self) -> dict[str, list[ResultRow]]:
        """Give each run's best evaluation, which is that of the bot that its folder loads as."""
        runs = []
        for row in self.rows:
            best = max(reversed(self._curves[row["name"]]), key=selection_score, default=None)
            results = by_opponent(best) if best else [{}]
            runs += [row | picked(each, ("opponent", "win_rate", "turns")) for each in results]
        return {"runs": runs}

    def plot(self) -> "Plot":
        """Draw each condition's mean learning curve, or each trial's own."""
        from mazemage.eval.report import condition_plots

        conditions: dict[str, list[Curve]] = {}
        for row in self.rows if self._plan.search else self.finished:
            name = row["name"] if self._plan.search else row.get("condition", "")
            conditions.setdefault(name, []).append(self._curves[row["name"]])
        if not (points := mean_curves(conditions)):
            raise InputError("no run of this sweep has a learning curve to plot.")
        return condition_plots.curves(points)

    def blocks(self) -> Iterator[Block]:
        """Give the runs, their errors, and the command to go on with."""
        search = self._plan.search
        keys = list(search.search) if search else []
        scores = [score_in_words(self._plan, row) for row in self.rows]
        measure = " or ".join(dict.fromkeys(name for name, _ in scores))
        cells = [
            [row["name"], row["state"], f"{row['steps']:,}", f"{row['seconds']:.0f}", score]
            + [_value_in_words(row["values"][key]) for key in keys]
            for row, (_, score) in zip(self.rows, scores, strict=True)
        ]
        heads = ["run", "state", "steps", "seconds", measure, *map(printable, keys)]
        yield Table(heads, cells, [0, 1])
        for row in self.rows:
            if row["error"]:
                yield f"{row['name']} failed: {printable(row['error'], 1000)}"
        if not self.finished:
            return
        caveat = "Each figure is a run's best evaluation, so it is optimistic."
        if search:
            yield f"{caveat} To try {self.finished[0]['name']} on other seeds:"
            words = ["sweep", Path(self.finished[0]["folder"], "config.yaml")]
            flags = {"seeds": _SEEDS_TO_CONFIRM, "set": f"seed={self._plan.base.seed + 1}"}
            yield f"  {command_line(words, **flags, out=self._out / 'confirmed')}"
        else:
            yield f"{caveat} To measure on fresh games:"
            yield f"  {command_line(['eval', self._out])}"
