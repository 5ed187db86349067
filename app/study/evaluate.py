"""`mazemage.evaluate`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mazemage.agents.loading import split_names
from mazemage.common.console import notify, progress_bar
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import PathLike, expanded, writing
from mazemage.common.io.documents import parse_assignments
from mazemage.common.threads import apply_threads
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import checked_seed
from mazemage.eval.conditions import Condition, add_differences, condition_name
from mazemage.eval.curves import curve_of, mean_curves
from mazemage.eval.entrants import (
    Entrant,
    game_of,
    load_baselines,
    load_entrants,
    require_a_network,
    with_deterministic,
)
from mazemage.eval.evaluation import StoppingRule, measure
from mazemage.eval.grid import Grid, grid_axes, grid_cells
from mazemage.eval.regret import regrets
from mazemage.eval.report.evaluation_result import EvaluationResult
from mazemage.eval.report.formatting import options_in_words
from mazemage.eval.rows import ResultRow
from mazemage.study.defaults import EVALUATION_GAMES, MOST_EVALUATION_GAMES
from mazemage.study.groups import as_list, groups_of, load_conditions
from mazemage.study.options import checked_mapping, game_config_with
from mazemage.study.recorded_call import recorded_call


class _Matchup(NamedTuple):
    condition: Condition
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
) -> EvaluationResult:
    """Measure an agent against each of some opponents, as `mazemage eval` does.

    `agent` is anything that `load_agent` takes; a list of those, as the seeds of one method; a
    sweep or its folder, whose runs are grouped by condition; or a dict that names conditions, each
    with its list. `against` is an agent or a list, by default the game's baselines. `options` is
    `--set`, and `grid` maps options to lists of values. The other arguments are the command's
    flags. `verbose` prints the options before the first game.
    """
    apply_threads()
    if games is None:
        is_open_ended = until_decided or precision is not None
        games = MOST_EVALUATION_GAMES if is_open_ended else EVALUATION_GAMES
    stopping, seed = StoppingRule(games, precision, until_decided), checked_seed(seed)
    options, axes = checked_mapping(options, "options"), grid_axes(grid or {})
    groups, opponents = groups_of(agent), _opponents(against)
    game = game_of([*(each for group in groups for each in group.agents), *opponents], game)
    conditions, named = load_conditions(groups, game), load_entrants(opponents, game)
    if until_decided and (conditions[0].name or len(conditions[0].runs) > 1):
        raise InputError("--until-decided tests one agent. For runs, use --precision.")
    matchups = [m for each in conditions for m in _matchups(game, each, named, options, axes)]
    matchups = _with_deterministic(matchups, deterministic)
    if folder := expanded(out) if out else None:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
    title = _title(matchups)
    if verbose:
        print(title)

    rows = _play(matchups, stopping, seed)
    if deterministic is not None:
        rows = [row | {"deterministic": deterministic} for row in rows]
    if regret and not axes:
        _add_regret(matchups, rows, games, seed)
    curves = {c.name: [curve_of(run, notify) for run in c.runs] for c in conditions if c.name}
    result = EvaluationResult(rows, title, seed, mean_curves(curves), sequential=until_decided)
    if folder:
        from mazemage.eval.report.files import write_evaluation

        keywords = {"game": game, "against": opponents, "options": options, "grid": axes}
        stop = {"games": games, "precision": precision, "until_decided": until_decided}
        rest = {"seed": seed, "deterministic": deterministic, "regret": regret, "out": out}
        write_evaluation(folder, result, recorded_call("evaluate", agent, keywords | stop | rest))
    return result


def _opponents(against: Any) -> list[Any]:
    if against is None:
        return []
    opponents: list[Any] = []
    for each in as_list(against):
        opponents += split_names(each) if isinstance(each, str) else [each]
    if not opponents:
        raise InputError("--against names nobody. Give names or paths, with commas between them.")
    return opponents


def _matchups(
    game: str,
    condition: Condition,
    named: Sequence[Entrant],
    options: Mapping[str, Any],
    axes: Mapping[str, Sequence[str]],
) -> list[_Matchup]:
    """List a condition's matches. Any bad input is refused here, before the first game."""
    matchups: list[_Matchup] = []
    refusals = []
    for cell in grid_cells(axes):
        changes = parse_assignments(f"{key}={text}" for key, text in cell.items())
        game_config = game_config_with(
            game, {**options, **changes}, condition.runs[0].agent.options
        )
        try:
            for entrant in (*condition.runs, *named):
                entrant.agent.check(game_config.public)
        except InputError as error:
            refusals.append((cell, error))
            continue
        alone = game_config.players == 1 and not named and not cell
        opponents = [None] if alone else named or load_baselines(game_config, notify)
        matchups += [_Matchup(condition, cell, game_config, opponent) for opponent in opponents]
    if not matchups:
        raise refusals[0][1]
    for cell, refusal in refusals:
        notify(f"{condition_name(cell)} is left out: {refusal}")
    return matchups


def _with_deterministic(matchups: Sequence[_Matchup], choice: bool | None) -> list[_Matchup]:
    everyone = [each for m in matchups for each in (*m.condition.runs, m.opponent) if each]
    require_a_network(everyone, choice)
    return [
        matchup._replace(
            condition=replace(
                matchup.condition,
                runs=[with_deterministic(run, choice) for run in matchup.condition.runs],
            ),
            opponent=matchup.opponent and with_deterministic(matchup.opponent, choice),
        )
        for matchup in matchups
    ]


def _title(matchups: Sequence[_Matchup]) -> str:
    _, cell, game_config, _ = matchups[0]
    title = options_in_words(game_config)
    others = [each for each in matchups if each.cell == cell]
    if other := next((m for m in others if m.game_config.options != game_config.options), None):
        title += f" (but {quoted(other.condition.name)} has other options: each plays its own)"
    return title + (f" (then varying {', '.join(cell)})" if cell else "")


def _play(matchups: Sequence[_Matchup], stopping: StoppingRule, seed: int) -> list[ResultRow]:
    rows, comparable = [], defaultdict(list)
    with progress_bar(stopping.games * sum(len(m.condition.runs) for m in matchups)) as advance:
        for condition, cell, game_config, opponent in matchups:
            row = measure(game_config, condition, opponent, stopping, seed, advance)
            rows.append(row | ({"grid": cell} if cell else {}))
            if condition.name:
                comparable[row["opponent"], *cell.values()].append(rows[-1])
    for (opponent_name, *_), same_match in comparable.items():
        add_differences(same_match, "win_rate" if opponent_name else "turns")
    return rows


def _add_regret(
    matchups: Sequence[_Matchup], rows: Sequence[ResultRow], games: int, seed: int
) -> None:
    measured: dict[str, ResultRow] = {}
    for condition, _, game_config, _ in {m.condition.name: m for m in matchups}.values():
        measured |= regrets(game_config, condition.runs, games, seed, notify)
    for row in rows:
        for run in row.get("runs", [row]):
            run |= measured.get(run["agent"], {})
