"""`mazemage.evaluate`."""

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from mazemage.agents.loading import split_names
from mazemage.common.console import notify, progress_bar
from mazemage.common.errors import InputError, printable, quoted
from mazemage.common.io.disk import PathLike, expanded
from mazemage.common.io.documents import parse_assignments
from mazemage.common.threads import apply_threads
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import checked_seed
from mazemage.eval.curves import curve_of, mean_curves
from mazemage.eval.entrants import (
    Entrant,
    as_opponent,
    game_of,
    load_baselines,
    load_entrants,
    with_deterministic,
)
from mazemage.eval.evaluation import (
    BETTER,
    NOT_TOLD_APART,
    WORSE,
    StoppingRule,
    measure,
    method_row,
)
from mazemage.eval.grid import Grid, cell_name, grid_cells
from mazemage.eval.matches import one_against_rest
from mazemage.eval.regret import regrets
from mazemage.eval.report import tables
from mazemage.eval.report.folder import prepare_for_evaluation
from mazemage.eval.report.formatting import in_words, label, name_of, observes, options_in_words
from mazemage.eval.report.points import Chart, curve_points, point
from mazemage.eval.report.result import Block, Result
from mazemage.eval.table import ResultRow, add_differences, difference_rows, grouped
from mazemage.study.arguments import checked_mapping, game_config_with, recorded_call
from mazemage.study.defaults import EVALUATION_GAMES, MOST_EVALUATION_GAMES
from mazemage.study.runs import as_list, entered, read_runs


class _Matchup(NamedTuple):
    runs: Sequence[Entrant]
    cell: dict[str, str]
    game_config: GameConfig
    opponent: Entrant | None


def evaluate(
    agent: Any,
    game: str | None = None,
    against: Any = None,
    games: int | None = None,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    *,
    precision: float | None = None,
    until_decided: bool = False,
    grid: Grid | None = None,
    deterministic: bool | None = None,
    regret: bool = True,
    out: PathLike | None = None,
    verbose: bool = False,
) -> Result:
    """Measure an agent against each of some opponents, as `mazemage eval` does.

    `agent` is anything that `load_agent` takes, or [conditions](studies.md#conditions): a list of
    seeds, a dict of such lists, or a sweep. `against` is an agent or a list. `options` is `--set`,
    and `grid` maps options to lists of values. The other arguments are the command's flags.
    `verbose` prints the options before the first game.
    """
    apply_threads()
    if games is None:
        is_open_ended = until_decided or precision is not None
        games = MOST_EVALUATION_GAMES if is_open_ended else EVALUATION_GAMES
    stopping, seed = StoppingRule(games, precision, until_decided), checked_seed(seed)
    options, cells = checked_mapping(options, "options"), grid_cells(grid or {})
    given, opponents = read_runs(agent), _opponents(against)
    game = game_of([*(run.given for run in given), *opponents], game)
    everyone = [*entered(given, game), *load_entrants(opponents, game)]
    everyone = with_deterministic(everyone, deterministic)
    runs, named = everyone[: len(given)], everyone[len(given) :]
    if until_decided and (runs[0].condition or len(runs) > 1):
        raise InputError("--until-decided tests one agent. For runs, use --precision.")
    conditions = grouped(runs, lambda run: run.condition).values()
    matchups = [m for seeds in conditions for m in _matchups(game, seeds, named, options, cells)]
    if out:
        prepare_for_evaluation(expanded(out), [run.name for run in runs])
    title = _title(matchups)
    if verbose:
        print(title)

    table, lost = list(_play(matchups, stopping, seed)), dict[str, ResultRow]()
    if regret and not grid:
        for matchup in {m.runs[0].condition: m for m in matchups}.values():
            lost |= regrets(matchup.game_config, matchup.runs, games, seed)
    choice = {} if deterministic is None else {"deterministic": deterministic}
    table = [row | choice | lost.get(row["agent"], {}) for row in table]
    curves = mean_curves((run.condition, curve_of(run)) for run in runs if run.condition)
    result = _result(title, table, curves, seed)
    if until_decided:
        note = "The intervals are the sequential test's: wider, but valid wherever it stopped."
        result.blocks.append(note)
    if out:
        from mazemage.eval.report.files import write_evaluation

        keywords: dict[str, Any] = {"game": game, "against": opponents, "options": options}
        keywords["grid"] = {key: list(grouped(cells, itemgetter(key))) for key in cells[0]}
        keywords |= {"games": games, "precision": precision, "until_decided": until_decided}
        keywords |= {"seed": seed, "deterministic": deterministic, "regret": regret, "out": out}
        write_evaluation(expanded(out), result, recorded_call("evaluate", agent, keywords))
    return result


def _opponents(against: Any) -> list[Any]:
    opponents: list[Any] = []
    for each in [] if against is None else as_list(against):
        opponents += split_names(each) if isinstance(each, str) else [each]
    if against is not None and not opponents:
        raise InputError("--against names nobody. Give names or paths, with commas between them.")
    return opponents


def _matchups(
    game: str,
    runs: Sequence[Entrant],
    named: Sequence[Entrant],
    options: Mapping[str, Any],
    cells: Sequence[dict[str, str]],
) -> list[_Matchup]:
    """List a condition's matches. Any bad input is refused here, before the first game."""
    matchups, refusals = list[_Matchup](), []
    for cell in cells:
        changes = parse_assignments(f"{key}={text}" for key, text in cell.items())
        game_config = game_config_with(game, {**options, **changes}, runs[0].agent.options)
        try:
            for entrant in (*runs, *named):
                entrant.agent.check(game_config.public)
        except InputError as error:
            refusals.append((cell, error))
            continue
        alone = game_config.players == 1 and not named and not cell
        opponents = [None] if alone else named or load_baselines(game_config)
        matchups += [_Matchup(runs, cell, game_config, opponent) for opponent in opponents]
    if not matchups:
        raise refusals[0][1]
    for cell, refusal in refusals:
        notify(f"{cell_name(cell)} is left out: {refusal}")
    return matchups


def _title(matchups: Sequence[_Matchup]) -> str:
    _, cell, game_config, _ = matchups[0]
    title, others = options_in_words(game_config), [m for m in matchups if m.cell == cell]
    if other := next((m for m in others if m.game_config.options != game_config.options), None):
        title += f" (but {quoted(other.runs[0].condition)} has other options: each plays its own)"
    return title + (f" (then varying {', '.join(cell)})" if cell else "")


def _play(matchups: Sequence[_Matchup], stopping: StoppingRule, seed: int) -> Iterator[ResultRow]:
    with progress_bar(stopping.games * sum(len(m.runs) for m in matchups)) as advance:
        for runs, cell, game_config, opponent in matchups:
            place = as_opponent(opponent.facts(game_config) if opponent else None)
            place |= {"grid": cell} if cell else {}
            other = opponent.agent if opponent else None
            # Each run has its own game seeds, so the spread between runs includes the games' noise.
            for series, run in enumerate(runs):
                match = one_against_rest(game_config, run.agent, other, seed, series=series)
                yield run.facts(game_config) | place | measure(match, stopping, advance)


def _match_of(row: ResultRow) -> tuple[str | None, ...]:
    return row["opponent"], *row.get("grid", {}).values()


def _measure(row: ResultRow) -> str:
    return "win_rate" if row["opponent"] else "turns"


def _result(title: str, table: list[ResultRow], curves: list[ResultRow], seed: int) -> Result:
    methods = grouped(table, lambda row: (row.get("condition"), _match_of(row))).values()
    rows = list(map(method_row, methods))
    if "condition" in rows[0]:
        for same_match in grouped(rows, _match_of).values():
            add_differences(same_match, _measure(same_match[0]))
        blocks = list(_condition_blocks(rows, seed))
        dots = [point(r, _measure(r), name_of(r, "condition"), _panel(r)) for r in rows]
        chart = Chart(dots, curve_points(curves))
    else:
        blocks, chart = list(_agent_blocks(rows, seed)), agent_chart(rows)
    blocks += [*tables.regret_blocks(table), *tables.left_out_blocks(rows)]
    tidy = {"runs": table, "conditions": rows, "differences": difference_rows(rows)}
    return Result(title, rows, tidy, blocks, chart)


def _panel(row: ResultRow) -> str:
    against = "against " * bool(row["opponent"]) + name_of(row, "opponent")
    return f"{against} {cell_name(row.get('grid', {}))}".strip()


def _who(row: ResultRow) -> str:
    return label(f"{len(row['runs'])} runs", row["fair"]) if "runs" in row else name_of(row)


def agent_chart(rows: Sequence[ResultRow]) -> Chart:
    """Place one method's win rates: as dots, or as lines along the first key of a grid."""
    points, key = [], next(iter(rows[0].get("grid", {})), "")
    # A file may be named like a number, as in board=007, and a number like a word, as in hard.
    numbers = [row["options"].get(key.removeprefix("options.")) for row in rows]
    is_numeric = all(type(number) is int for number in numbers)
    for row, number in zip(rows, numbers, strict=True):
        others = dict(row.get("grid", {}))
        text = printable(others.pop(key, ""), 1000)
        place = {"x": number if is_numeric else text, "marks": [row["even"]]}
        panel = f"{_who(row)} {cell_name(others)}".strip()
        fair = row["opponent_fair"] is not False
        points.append(point(row, "win_rate", _panel(row | {"grid": {}}), panel, fair=fair, **place))
    if is_numeric:
        points.sort(key=lambda each: each.x)
    return Chart([], points, in_words(key)) if key else Chart(points)


def _condition_blocks(rows: Sequence[ResultRow], seed: int) -> Iterator[Block]:
    for name, own in grouped(rows, _measure).items():
        how = "in solitaire" if name == "turns" else "seats rotated"
        yield from tables.condition_blocks(own, name, f", {how}, seed {seed}")
        yield "Own counts per game, with 95% intervals over the runs:"
        yield [
            {"condition": name_of(row, "condition")} | tables.place(row) | tables.behaviour(row)
            for row in own
        ]


def _agent_blocks(rows: Sequence[ResultRow], seed: int) -> Iterator[Block]:
    first, who, wins, behaviour = rows[0], _who(rows[0]), [], []
    for row in rows:
        lead = tables.place(row) | {"observes": observes(row, "opponent_")}
        for line in (row, *row.get("runs", [])):
            own = lead if line is row else {"run": name_of(line)}
            behaviour.append(own | {"run": "all" if "runs" in line else own.get("run", "")})
            behaviour[-1] |= tables.behaviour(line)
            wins.append(
                own
                | {"run": "interquartile mean" if "runs" in line else own.get("run", "")}
                | tables.counts(line, "games", "wins", "losses", "unfinished")
                | tables.figure(line, "win_rate")
                | {"turns": f"{line['mean_turns']:.1f}", "verdict": line["verdict"] or ""}
            )
    about = f" (observes {observes(first)})" if first["observation"] else ""
    how = "seats rotated" if first["opponent"] else "in solitaire"
    yield f"{who}{about}, {how}, seed {seed}:"
    yield wins
    yield f"Own counts per game of {who}, with 95% intervals:"
    yield behaviour
    if first["opponent"] and "grid" not in first:
        clauses, by_verdict = [], grouped(rows, lambda row: row["verdict"])
        for verdict, link in ((BETTER, "than"), (WORSE, "than"), (NOT_TOLD_APART, "from")):
            if names := [name_of(row, "opponent") for row in by_verdict.get(verdict, [])]:
                clauses.append(f"{verdict} {link} {', '.join(names)}")
        yield f"{'The method of these ' * ('runs' in first)}{who} is {'; '.join(clauses)}."
        if first["even"] != 1 / 2:
            yield f"The opponent has all other seats, so an even share is {first['even']:.3f}."
