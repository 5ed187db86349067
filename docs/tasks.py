"""Writes the tables and the figure of tasks.md from the reference results: python docs/tasks.py."""

import re
from pathlib import Path

from mazemage.eval.report.formatting import label, plus_minus
from mazemage.eval.report.plots import MUTED, WIDE, Plot, legend, line_style, styled
from mazemage.eval.score import method_row, runs_of
from mazemage.eval.scored_runs import reference_runs
from mazemage.eval.table import grouped
from mazemage.eval.tasks import TASKS

PAGE = Path(__file__).with_suffix(".md")
TRAINED = {
    "ppo": "ppo: the task's config",
    "pqn": "pqn: the same network",
    "conv": "conv: no shortest paths",
    "gru": "gru",
    "mlp": "mlp",
    "maskable_ppo": "stock MaskablePPO",
}
DRAWN_SCRIPTS = ("explorer", "strategist")
ROWS = {
    task: {
        method: method_row(runs)
        for method, runs in grouped(reference_runs(task), lambda run: run["method"]).items()
    }
    for task in TASKS
}


def final(row):
    """Write the score on the test games."""
    return plus_minus({"mean": row["score"], "ci95": row["ci95"]}, 3)


def tenth(row):
    """Write the score after a tenth of the budget."""
    return plus_minus(row["tenth"], 2)


def tables(cell, trained):
    """Give a table for each game, with a row for each task and a column for each method."""
    for tasks in grouped(TASKS, lambda task: TASKS[task].game).values():
        found = {name: row for task in tasks for name, row in ROWS[task].items()}
        order = TRAINED if trained else [name for name in found if name not in TRAINED]
        methods = [name for name in order if name in found]
        lines = [["task", *(label(f"`{name}`", found[name]["fair"]) for name in methods)]]
        lines.append(["---", *["--:"] * len(methods)])
        if trained and cell is final:
            lines.append(["*built in*", *(f"*{found[name]['built_in']}*" for name in methods)])
        for task in tasks:
            own = ROWS[task]
            lines.append([f"`{task}`", *(cell(own[m]) if m in own else "" for m in methods)])
        yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def times():
    """Say how long the runs took."""
    runs = [run for own in ROWS.values() for row in own.values() for run in runs_of(row)]
    seconds = [run["seconds"] for run in runs if run["seconds"]]
    span = f"{min(seconds):.0f} to {max(seconds):.0f} CPU seconds"
    total = f"all {len(seconds)} took {sum(seconds) / 3600:.1f} hours"
    return f"A run took {span} with its evaluations, and {total}."


def page():
    """Give the page, with what lies between each pair of marks made anew."""
    blocks = {
        "budget": tables(final, trained=True),
        "tenth": tables(tenth, trained=True),
        "scripts": tables(lambda row: final(row).replace(" ± 0.000", ""), trained=False),
        "times": [times()],
    }
    marked = re.compile(r"(<!-- made: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
    text = PAGE.read_text(encoding="utf-8")
    return marked.sub(
        lambda at: "\n".join([at[1], *(f"{b}\n" for b in blocks[at[2]]), at[3]]), text
    )


@styled()
def ladder():
    """Draw each method's score on each task, with each seed, from the easiest task down."""
    figure, handles = Plot((WIDE, 6.4)), {}
    axes = figure.add_subplot(xlabel="score (0: random play; 1: the planner, or optimal play)")
    tasks = sorted(TASKS, key=lambda task: (TASKS[task].game, TASKS[task].options.get("size", 6)))
    for at, task in enumerate(tasks):
        axes.axhspan(at - 0.5, at + 0.5, color=MUTED, alpha=0.1 * (at % 2), linewidth=0)
        for number, (method, name) in enumerate(TRAINED.items()):
            if row := ROWS[task].get(method):
                style, height = line_style(number) | {"markersize": 6}, at + 0.12 * (number - 2.5)
                seeds = [run["score"] for run in runs_of(row)]
                axes.plot([min(seeds), max(seeds)], [height] * 2, color=style["color"])
                (handles[name],) = axes.plot(row["score"], height, **style)
        (script,) = (ROWS[task][name]["score"] for name in DRAWN_SCRIPTS if name in ROWS[task])
        (line,) = axes.plot([script] * 2, [at - 0.4, at + 0.4], color=MUTED, linewidth=2)
    for mark in (0, 1):
        axes.axvline(mark, color=MUTED, linewidth=1, linestyle="--")
    axes.set_yticks(range(len(tasks)), tasks)
    axes.set_ylim(len(tasks) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    shown = {name: handles[name] for name in TRAINED.values() if name in handles}
    legend(figure, shown | {f"script: {' or '.join(DRAWN_SCRIPTS)}": line}, 4)
    return figure


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    PAGE.with_name("images").joinpath("ladder.svg").write_text(ladder().svg(), encoding="utf-8")
