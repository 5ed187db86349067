"""The benchmark's results as Markdown."""

from collections.abc import Iterable, Sequence

from mazemage.bench.measures import Figures

_METHOD = (
    "Each env plays random legal actions against `random`, on one core unless stated. Figures are "
    "medians of {rounds} interleaved round(s), and count only the time inside the env. *With "
    "picking* adds the time to sample a legal action."
)


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _speed_row(speed: Figures) -> list[str]:
    rates = speed["steps_per_second"], *speed["range"], speed["with_picking"]
    median, low, high, with_picking = (f"{rate:,.0f}" for rate in rates)
    return [speed["name"], median, f"{low} to {high}", with_picking, speed["step"]]


def _measure_row(by_game: Sequence[Figures]) -> list[str]:
    return [by_game[0]["measure"], *(f"{each['value']:.4g}{each['unit']}" for each in by_game)]


def markdown(results: Figures) -> str:
    """Lay the results out as two tables, with the hardware and the method."""
    heads = ["environment", "steps a second", "range", "with picking", "a step is"]
    by_measure = zip(*results["targets"].values(), strict=True)
    parts = (
        "; ".join(f"{name} {text}" for name, text in results["machine"].items()),
        _METHOD.format(rounds=results["rounds"]),
        _table(heads, map(_speed_row, results["speeds"])),
        _table(["measure", *results["targets"]], map(_measure_row, by_measure)),
    )
    return "\n\n".join(parts)
