"""`mazemage eval`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mazemage.cli import common, tables
from mazemage.cli.common import notify
from mazemage.common.errors import InputError
from mazemage.common.io.disk import expanded, writing
from mazemage.common.shell import command_line
from mazemage.eval.rows import ResultRow

if TYPE_CHECKING:
    from mazemage.envs.core.game_config import GameConfig
    from mazemage.eval.entrants import Entrant

_DEFAULT_GAMES, _DEFAULT_LIMIT = 4000, 1_000_000
_Matchup = tuple[dict[str, str], "GameConfig", "Entrant | None"]
"""A cell of the grid, its game config, and one opponent."""


def command(
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="A name, a run, a bot or module:name. Or several runs of one config.",
        ),
    ],
    game: common.GameName = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Opponents. Default: the baselines.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            help=f"Games against each opponent: {_DEFAULT_GAMES:,} by default. With --precision or "
            f"--until-decided, the most to play: {_DEFAULT_LIMIT:,} by default."
        ),
    ] = None,
    seed: common.Seed = 0,
    assignments: common.Assignments = None,
    precision: Annotated[
        float | None, typer.Option(help="Play until the win rate is known to plus or minus this.")
    ] = None,
    until_decided: Annotated[
        bool, typer.Option("--until-decided", help="Play until a sequential test gives a verdict.")
    ] = False,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUES", help="Vary an option: 2,3,4 or 0..25. Repeatable."),
    ] = None,
    regret: common.Regret = True,
    out: Annotated[
        Path | None, typer.Option(help="A folder for eval.json, eval.csv and the plot eval.svg.")
    ] = None,
    threads: common.Threads = None,
    as_json: common.AsJson = False,
) -> None:
    """Measure one agent against baselines or other opponents."""
    from mazemage.envs.engine.rng import checked_seed
    from mazemage.eval.entrants import game_of, load_entrants, require_runs
    from mazemage.eval.evaluation import StoppingRule, evaluate
    from mazemage.eval.regret import regrets

    common.use_threads(threads)
    if games is None:
        games = _DEFAULT_LIMIT if until_decided or precision is not None else _DEFAULT_GAMES
    stopping, seed = StoppingRule(games, precision, until_decided), checked_seed(seed)
    with common.only_json_on_stdout(as_json):
        name = game_of([*agents, *_split(against or [])], game)
        runs = load_entrants(agents, name)
        if len(runs) > 1:
            require_runs(runs, notify)
            if until_decided:
                raise InputError("--until-decided tests one agent. For runs, use --precision.")
        matchups = _matchups(name, runs, against, assignments or [], grid or [])
        if folder := out and expanded(out):
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
        cell, game_config, _ = matchups[0]
        varied = f" (then varying {', '.join(cell)})" if cell else ""
        print(common.options_in_words(game_config) + varied)
        with common.progress_bar(games * len(runs) * len(matchups)) as on_progress:
            rows: list[ResultRow] = [
                evaluate(own, runs, opponent, stopping, seed, on_progress)
                | ({"grid": at} if at else {})
                for at, own, opponent in matchups
            ]
        if not as_json:
            _print_rows(rows, seed, sequential=until_decided)
        if regret and not grid:
            measured = regrets(game_config, runs, games, seed, notify)
            for row in rows:
                for each in row.get("runs", [row]):
                    each |= measured.get(each["agent"], {})
            if not as_json:
                tables.print_regret(rows[0].get("runs", rows[:1]))
        if folder:
            from mazemage.eval.report.files import write_evaluation

            command_text = command_line(
                ["eval", *agents],
                **{"game": name, "against": against, "set": assignments, "grid": grid},
                **{"games": games, "seed": seed, "precision": precision},
                **{"until_decided": until_decided, "no_regret": not regret, "out": out},
            )
            write_evaluation(folder, rows, command_text)
            print(f"Plot: {folder / 'eval.svg'}, with eval.csv and eval.json beside it.")
        elif grid:
            print("For a plot of the grid, add --out DIR.")
    if as_json:
        common.print_json(rows)


def _split(against: Sequence[str]) -> list[str]:
    from mazemage.agents.loading import split_names

    return [name for text in against for name in split_names(text)]


def _matchups(
    game: str,
    runs: Sequence["Entrant"],
    against: list[str] | None,
    assignments: list[str],
    grid: list[str],
) -> list[_Matchup]:
    """List the matches to play. Any bad input is refused here, before the first game."""
    from mazemage.eval.entrants import load_baselines, load_entrants
    from mazemage.eval.grid import grid_cells

    named = load_entrants(_split(against or []), game)
    if against and not named:
        raise InputError("--against names nobody. Give names or paths, with commas between them.")
    matchups: list[_Matchup] = []
    refusals = []
    for cell in grid_cells(grid):
        changes = [f"{key}={value}" for key, value in cell.items()]
        game_config = common.game_config_from(game, assignments + changes, runs[0].agent.options)
        try:
            for entrant in (*runs, *named):
                entrant.agent.check(game_config.public)
        except InputError as error:
            refusals.append((changes, error))
            continue
        alone = game_config.players == 1 and not named and not cell
        opponents = [None] if alone else named or load_baselines(game_config, notify)
        matchups += [(cell, game_config, opponent) for opponent in opponents]
    if not matchups:
        raise refusals[0][1]
    for changes, refusal in refusals:
        notify(f"{' '.join(changes)} is left out: {refusal}")
    return matchups


def _cells(row: ResultRow) -> list[str]:
    from mazemage.eval.report.formatting import span

    counts = [f"{row[key]:,}" for key in ("games", "wins", "losses", "unfinished")]
    rate, ci95 = (row["iqm"], row["iqm_ci95"]) if "iqm" in row else (row["win_rate"], row["ci95"])
    return [*counts, f"{rate:.3f}", span(ci95), f"{row['mean_turns']:.1f}", row["verdict"] or ""]


def _print_rows(rows: Sequence[ResultRow], seed: int, *, sequential: bool) -> None:
    from mazemage.eval.entrants import label
    from mazemage.eval.report.formatting import observes

    first = rows[0]
    keys, several = list(first.get("grid", {})), "runs" in first
    leads: list[list[str]] = []
    for row in rows:
        opponent = label(row["opponent"], row["opponent_fair"]) if row["opponent"] else "(alone)"
        lead = [*row.get("grid", {}).values(), opponent, observes(row, "opponent_")]
        leads.append([*lead, *["interquartile mean"] * several])
        leads += [[*[""] * len(lead), run["agent"]] for run in row.get("runs", [])]
    lines = [line for row in rows for line in (row, *row.get("runs", []))]
    who = f"{len(first['runs'])} runs" if several else label(first["agent"], first["fair"])
    about = f" (observes {observes(first)})" if first["observation"] else ""
    print(f"{who}{about}, {'seats rotated, ' if first['opponent'] else ''}seed {seed}:")
    lead_heads = [*keys, "opponent", tables.OBSERVES, *["run"] * several]
    heads = ["games", "wins", "losses", "unfinished", "win rate", "95% interval", "turns"]
    words = [*range(len(lead_heads)), len(lead_heads) + len(heads)]
    table = [[*lead, *_cells(line)] for lead, line in zip(leads, lines, strict=True)]
    tables.print_table([*lead_heads, *heads, "verdict"], table, words)
    print(f"Own counts per game of {who}, with 95% intervals:")
    pooled = [[*lead[:-1], "all" if lead[0] else lead[-1]] for lead in leads] if several else leads
    tables.print_behaviour(lead_heads, pooled, lines)
    if not keys and first["opponent"]:
        print(_verdicts(f"The config of these {who}" if several else who, rows))
        if first["even"] != 1 / 2:
            print(f"The opponent has all other seats, so an even share is {first['even']:.3f}.")
    if sequential:
        print("The intervals are the sequential test's: wider, but valid wherever it stopped.")


def _verdicts(who: str, rows: Sequence[ResultRow]) -> str:
    from mazemage.eval.entrants import label
    from mazemage.eval.verdict import Verdict

    clauses = []
    for verdict in Verdict:
        names = [label(r["opponent"], r["opponent_fair"]) for r in rows if r["verdict"] == verdict]
        link = "from" if verdict == Verdict.NOT_TOLD_APART else "than"
        clauses += [f"{verdict} {link} {', '.join(names)}"] if names else []
    return f"{who} is {'; '.join(clauses)}."
