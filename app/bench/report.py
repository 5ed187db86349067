"""From measurements to figures, and from figures to Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any

from mazemage.bench import subjects
from mazemage.bench.measures import Measurements
from mazemage.bench.subjects import BATCH, CARTPOLE, LARGE_BATCH, name_of

Figures = dict[str, Any]

_METHOD = (
    "Each env plays random legal actions against `random`, with default options and observations, "
    "on one core unless stated. Figures are medians of {rounds} interleaved round(s) after a "
    "warm-up, and each ratio is computed within a round. *Steps a second* and the ratios count "
    "only the time inside the env, including observations, masks and resets. *With picking* adds "
    "the time to sample a legal action. A step means different things in different games."
)


def _speed(found: Measurements, name: str) -> Figures:
    timings = [each[name] for each in found.rounds]
    rates = [timing.steps / timing.stepping for timing in timings]
    return {
        "name": name,
        "step": found.steps[name],
        "steps_per_second": median(rates),
        "range": [min(rates), max(rates)],
        "with_picking": median(timing.steps / timing.elapsed for timing in timings),
    }


def _ratio(found: Measurements, name: str, other: str) -> float:
    pairs = ((each[name], each[other]) for each in found.rounds)
    return median(own.steps / own.stepping / (its.steps / its.stepping) for own, its in pairs)


def _check(
    measure: str, value: float, unit: str, least: float | None = None, most: float | None = None
) -> Figures:
    """Give one measure. Its bounds are not printed, but are public keys of `--json`."""
    met = (least is None or value >= least) and (most is None or value <= most)
    bounds = {"least": least, "most": most, "met": None if least is most is None else met}
    return {"measure": measure, "value": value, "unit": unit} | bounds


def _checks(found: Measurements, game: str, peers: Sequence[str]) -> Iterator[Figures]:
    def against(way: str, other: str) -> float:
        return _ratio(
            found, name_of(game, way), other if other in found.steps else name_of(game, other)
        )

    vector = f"vector env of {BATCH:,}"
    yield _check("single env against CartPole", against(subjects.SINGLE, CARTPOLE), "x", least=1)
    yield _check("PettingZoo env against CartPole", against(subjects.AEC, CARTPOLE), "x", least=1)
    yield _check(f"{vector} against CartPole", against(subjects.VECTOR, CARTPOLE), "x", least=15)
    for peer in peers:
        yield _check(f"{vector} against {peer}", against(subjects.VECTOR, peer), "x", least=1)
    if game in found.same_on_two_cores:
        gain, same = against(subjects.TWO_CORES, subjects.LARGE), found.same_on_two_cores[game]
        yield _check(f"two cores against one, {LARGE_BATCH:,} envs", gain, "x", least=1.7)
        yield _check("identical results on one core and two", same, "") | {"met": same}
    growth = against(subjects.REUSED, subjects.LARGE)
    yield _check(f"cost of a step at {LARGE_BATCH:,} envs against {BATCH:,}", growth, "x", most=2)
    for size, writing, stepping in (
        (BATCH, subjects.WRITING, subjects.REUSED),
        (LARGE_BATCH, subjects.WRITING_LARGE, subjects.LARGE),
    ):
        measure = f"cost of a step against only writing its observation, {size:,} envs"
        yield _check(measure, against(writing, stepping), "x")
    yield _check("memory a game, observations apart", found.bytes_a_game[game], " B", most=2000)
    yield _check("a new process, to its first step", found.first_step_seconds[game], " s", most=2)
    yield _check("`mazemage --help`", found.help_seconds, " s", most=0.5)


def figures(found: Measurements, peers: Sequence[str] = ()) -> Figures:
    """Give the results, JSON-ready. The vector env is compared with each of `peers`."""
    return {
        "machine": found.machine,
        "rounds": len(found.rounds),
        "speeds": [_speed(found, name) for name in found.steps],
        "targets": {game: list(_checks(found, game, peers)) for game in found.games},
    }


def _short(rate: float) -> str:
    rounded = float(f"{rate:.3g}")
    return f"{rounded / 1e6:g}M" if rounded >= 1e6 else f"{rounded / 1e3:g}k"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    padded = (" | ".join(map(str.ljust, line, widths)) for line in lines)
    return "\n".join(f"| {line} |" for line in padded)


def _speed_row(speed: Figures) -> list[str]:
    spread = " to ".join(map(_short, speed["range"]))
    rates = _short(speed["steps_per_second"]), spread, _short(speed["with_picking"])
    return [speed["name"], *rates, speed["step"]]


def _value(check: Figures) -> str:
    value = check["value"]
    if isinstance(value, bool):
        return "yes" if value else "no"
    number = f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    return f"{number}{check['unit']}"


def _measure_row(checks: Sequence[Figures]) -> list[str]:
    return [checks[0]["measure"], *map(_value, checks)]


def markdown(results: Figures) -> str:
    """Lay the results out as two tables, with the hardware and the method."""
    versions = [f"{name} {text}" for name, text in results["machine"].items() if name != "hardware"]
    heads = ["environment", "steps a second", "range", "with picking", "a step is"]
    by_measure = zip(*results["targets"].values(), strict=True)
    parts = (
        f"{results['machine']['hardware']}; {', '.join(versions)}.",
        _METHOD.format(rounds=results["rounds"]),
        _table(heads, map(_speed_row, results["speeds"])),
        _table(["measure", *results["targets"]], map(_measure_row, by_measure)),
    )
    return "\n\n".join(parts)
