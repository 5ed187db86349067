"""One agent, or the runs of one method, against an opponent: the rows that `eval` prints."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from numbers import Real

from mazemage.common.errors import InputError, whole_number
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.conditions import Condition, runs_of
from mazemage.eval.entrants import Entrant
from mazemage.eval.estimates import Interval, Mean
from mazemage.eval.matches import MAX_GAMES, Duel, Match, one_against_rest
from mazemage.eval.over_runs import RATES, Estimate, Runs, interquartile_mean
from mazemage.eval.results import Results, Wins
from mazemage.eval.rows import ResultRow
from mazemage.eval.verdict import Verdict, anytime_interval, share

OnProgress = Callable[[int], None]
"""Called with the number of games that were played or skipped since the last call."""
_NO_OPPONENT: ResultRow = {"opponent_observation": None, "opponent_imitated": []}
_FIRST_CHECK_SEEDS = 50
"""After these, the stopping rule is checked whenever the games have grown by a fifth."""


@dataclass(frozen=True)
class StoppingRule:
    """When to end a match."""

    games: int
    """Exactly so many games or, with either of the others, at most so many."""
    precision: float | None = None
    """Stop when the win rate's interval reaches no further than this, either way."""
    sequential: bool = False
    """Stop at a verdict, by a test that stays valid however often it is checked."""

    def __post_init__(self) -> None:
        whole_number(self.games, "--games", 1, MAX_GAMES)
        is_valid = isinstance(self.precision, Real) and 0 < float(self.precision) < 0.5
        if self.precision is not None and not is_valid:
            wanted = "above 0 and below 0.5, such as 0.01 for one point either way"
            raise InputError(f"--precision must be {wanted}, not {self.precision}.")

    def ci95(self, wins: Wins, seats: int) -> Interval:
        """Give the win rate's interval, of the kind that this way of stopping leaves valid."""
        return anytime_interval(wins, seats) if self.sequential else wins.rate(0).rate_ci95

    def verdict(self, wins: Wins, seats: int) -> Verdict:
        """Compare side 0 with the others."""
        if self.sequential:
            return Verdict.of(anytime_interval(wins, seats, share_unfinished=True), seats)
        return Verdict.of(share(wins, seats).rate_ci95, seats)

    def is_met(self, wins: Wins, seats: int) -> bool:
        """Tell whether to stop before the last game."""
        if self.sequential and self.verdict(wins, seats) != Verdict.NOT_TOLD_APART:
            return True
        if self.precision is None:
            return False
        (low, high), rate = self.ci95(wins, seats), wins.rate(0).value
        return max(rate - low, high - rate) <= self.precision

    def next_check(self, played: int, seats: int, chunk: int) -> int:
        """Give the number of games after which to check again."""
        if self.sequential or self.precision is not None:
            chunk = min(chunk, max(_FIRST_CHECK_SEEDS, played // seats // 5) * seats)
        return min(played + chunk, self.games)


def play_until(match: Match, stopping: StoppingRule, on_progress: OnProgress) -> Results:
    """Play a match. Every game that starts is finished, so short ones are not favoured."""
    results, played = Results(), 0
    while played < stopping.games:
        check_at = stopping.next_check(played, match.seats, match.chunk)
        results.add(match.play(played, check_at))
        on_progress(check_at - played)
        played = check_at
        if stopping.is_met(results.by_agent, match.seats):
            break
    on_progress(stopping.games - played)
    return results


def _scores(match: Match, results: Results, stopping: StoppingRule) -> ResultRow:
    wins, seats = results.by_agent, match.seats
    verdict = stopping.verdict(wins, seats).value if seats > 1 else None
    scores = asdict(Duel.of(match, results))
    return scores | {"ci95": stopping.ci95(wins, seats), "verdict": verdict}


def _behaviour(results: Results) -> ResultRow:
    """Give the evaluated agent's own turns and counters per game."""
    own = {name: mean for (side, name), mean in results.behaviour.items() if side == 0}
    return {"behaviour": {name: mean.as_count() for name, mean in own.items()}}


def _facts_of_all(runs: Sequence[Entrant], game_config: GameConfig) -> ResultRow:
    """Merge the `bot_facts` of several runs, which differ only if their configs do."""
    facts = [run.facts(game_config) for run in runs]
    observations = dict.fromkeys(each["observation"] for each in facts if each["observation"])
    imitated = dict.fromkeys(name for each in facts for name in each["imitated"])
    return {"observation": ", ".join(observations) or None, "imitated": list(imitated)}


def _over_runs(rates: Sequence[Mean]) -> Estimate:
    """Give the interquartile mean. Its interval is at least as wide as the pooled games'."""
    mean, ci95 = interquartile_mean(Runs([rate.value for rate in rates]), RATES)
    pooled = reduce(Mean.plus, rates)
    least, most = (mean + end - pooled.value for end in pooled.rate_ci95)
    return Estimate(mean, ci95 and (max(min(ci95[0], least), 0.0), min(max(ci95[1], most), 1.0)))


def measure(
    game_config: GameConfig,
    condition: Condition,
    opponent: Entrant | None,
    stopping: StoppingRule,
    seed: int,
    on_progress: OnProgress = lambda games: None,
) -> ResultRow:
    """Measure one agent, or the runs of one method, against an opponent in every other seat.

    Each run has its own game seeds, so the spread between runs includes the sampling noise.
    """
    runs, other = condition.runs, opponent.agent if opponent else None
    matches = [
        one_against_rest(game_config, run.agent, other, seed, series=number)
        for number, run in enumerate(runs)
    ]
    played = [play_until(match, stopping, on_progress) for match in matches]
    pooled, seats = Results(), matches[0].seats
    for results in played:
        pooled.add(results)
    row = {
        **condition.facts(),
        "agent": ", ".join(run.name for run in runs),
        "fair": all(run.agent.fair for run in runs),
        "opponent": opponent.name if opponent else None,
        "opponent_fair": opponent.agent.fair if opponent else None,
        **_scores(matches[0], pooled, stopping),
        "even": 1 / seats,
        "options": game_config.options.in_full(),
        **_facts_of_all(runs, game_config),
        **(opponent.facts(game_config, "opponent_") if opponent else _NO_OPPONENT),
        **_behaviour(pooled),
    }
    if len(runs) > 1 or condition.name:
        row["runs"] = [
            {"agent": run.name, "fair": run.agent.fair}
            | _scores(match, results, stopping)
            | run.facts(game_config)
            | _behaviour(results)
            for run, match, results in zip(runs, matches, played, strict=True)
        ]
        row["iqm"], row["iqm_ci95"] = _over_runs([each.by_agent.rate(0) for each in played])
        if opponent:
            _, shares = _over_runs([share(each.by_agent, seats) for each in played])
            row["verdict"] = shares and Verdict.of(shares, seats).value
        else:
            turns = interquartile_mean(runs_of(row["runs"], "turns"))
            row["iqm_turns"], row["iqm_turns_ci95"] = turns
    return row
