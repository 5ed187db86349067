"""The columns and tables that the commands share."""

from collections.abc import Iterator, Sequence

from mazemage.common.errors import printable
from mazemage.eval.report.formatting import DIGITS, in_words, name_of, observes, plus_minus, span
from mazemage.eval.report.result import Block, Cells
from mazemage.eval.table import ResultRow, estimate, run_values


def who(row: ResultRow) -> Cells:
    """Name a row's agent, and what it observes."""
    return {"agent": name_of(row), "observes": observes(row)}


def place(row: ResultRow) -> Cells:
    """Name a row's cell of the grid, and its opponent."""
    cells = {key: printable(text, 1000) for key, text in row.get("grid", {}).items()}
    return cells | ({"opponent": name_of(row, "opponent")} if row.get("opponent") else {})


def counts(row: ResultRow, *keys: str) -> Cells:
    """Write those of these counts that a row has."""
    return {in_words(key): f"{row[key]:,}" if key in row else "" for key in keys}


def figure(row: ResultRow, measure: str) -> Cells:
    """Write a row's estimate and its interval."""
    (value, ci95), digits = estimate(row, measure), DIGITS[measure]
    return {in_words(measure): f"{value:z.{digits}f}", "95% interval": span(ci95, digits)}


def behaviour(row: ResultRow) -> Cells:
    """Write a row's turns and counters."""
    return {in_words(name): plus_minus(count, 2) for name, count in row["behaviour"].items()}


def left_out_blocks(rows: Sequence[ResultRow]) -> Iterator[Block]:
    """List the runs of a sweep that no figure includes."""
    if runs := {run["folder"]: run for row in rows for run in row.get("left_out", [])}:
        yield "These runs are left out, so the figures describe only the others:"
        yield [{key: printable(r[key] or "", 1000) for key in r} for r in runs.values()]


def regret_blocks(rows: Sequence[ResultRow]) -> Iterator[Block]:
    """Tabulate the regret of those agents that have one."""
    table, notes = [], []
    for row in {row["agent"]: row for row in rows if "regret" in row}.values():
        regret, games = row["regret"], row["regret"]["games"]
        cells = {"turns": plus_minus(regret["turns"]), "optimum": f"{regret['optimum']:.1f}"}
        kinds = {in_words(k): f"{lost['mean']:z.1f}" for k, lost in regret["by_decision"].items()}
        table.append(who(row) | cells | {"lost": plus_minus(regret["lost"])} | kinds)
        if cut_off := regret["unfinished"]:
            notes.append(f"{name_of(row)} was cut off in {cut_off:,}, so its figures are too low.")
    if table:
        yield f"Turns lost to best play, in {games:,} solitaire games with nothing hidden:"
        yield table
        yield from notes


def condition_blocks(rows: Sequence[ResultRow], measure: str, how: str = "") -> Iterator[Block]:
    """Tabulate conditions, and their differences: not over several keys, nor of two single runs."""
    digits, by_name = DIGITS[measure], {row["condition"]: row for row in rows}
    table, differences = [], []
    for row in rows:
        each_run = " ".join(f"{value:.{digits}f}" for value in run_values(row, measure))
        table.append(
            {"condition": name_of(row, "condition"), **place(row), "runs": f"{len(row['runs']):,}"}
            | (counts(row, "inherited_steps") if row["inherited_steps"] else {})
            | counts(row, "failed", "games", "unfinished")
            | figure(row, measure)
            | {"each run": each_run}
        )
        for gap in row["differences"]:
            other = by_name[gap["other"]]
            apart = [k for k, own in row["values"].items() if other["values"].get(k, own) != own]
            if len(apart) <= 1 and len(row["runs"]) + len(other["runs"]) > 2:
                differences.append(
                    {"A": row["condition"], "B": gap["other"], **place(row)}
                    | {"difference": f"{gap['difference']:+z.{digits}f}"}
                    | {"95% interval": span(gap["difference_ci95"], digits)}
                    | {"probability of improvement": f"{gap['probability_of_improvement']:.2f}"}
                    | {"its 95% interval": span(gap["probability_of_improvement_ci95"], 2)}
                )
    yield f"Each condition's interquartile mean over its runs{how}:"
    yield table
    if differences:
        yield "A minus B, and the probability that a run of A is better than a run of B:"
        yield differences
