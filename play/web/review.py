"""After a game: what each seat's decisions cost in expected turns, and how its dice fell."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from math import isfinite
from statistics import fmean
from typing import Any, NamedTuple

from mazemage.envs.core.game import View
from mazemage.play.web.coach import Actions, view_after, way_chosen
from mazemage.play.web.refusals import Code, RefusalError, refusing
from mazemage.play.web.session import GameSession

TurnsAfter = Callable[[View], dict[int, float]]

_MISTAKES_SHOWN = 5
_SMALLEST_LOSS_SHOWN = 0.05


class _Decision(NamedTuple):
    moves: int
    seat: int
    turn: int
    played: int
    best: int
    loss: float
    """Infinite for a choice that risks a dead end, where a safe one was open."""


def _best(turns: dict[int, float]) -> int:
    return min(turns, key=turns.__getitem__)


def _decisions(session: GameSession, turns_after: TurnsAfter) -> Iterator[_Decision]:
    for moves, (before, after) in enumerate(pairwise(session.positions)):
        view, played = before.view, after.action or 0
        turns = turns_after(view)
        best = _best(turns)
        loss = turns[played] - turns[best] if isfinite(turns[best]) else 0.0
        yield _Decision(moves, view.player, view.state()["turn"], played, best, loss)


def _by_turn(decisions: list[_Decision]) -> Iterator[_Decision]:
    """Give each turn's costliest decision, with the loss of the whole turn."""
    for _, group in groupby(decisions, key=lambda decision: decision.turn):
        steps = list(group)
        worst = max(steps, key=lambda step: step.loss)
        yield worst._replace(loss=sum(step.loss for step in steps))


def _mistake(session: GameSession, decision: _Decision, turns_after: TurnsAfter) -> dict[str, Any]:
    view, frame = session.view(decision.moves), session.frame(decision.moves)

    def next_action(actions: Actions) -> int:
        return _best(turns_after(view_after(view, actions))) if actions else decision.best

    return {
        "moves": decision.moves,
        "played": decision.played,
        "best": decision.best,
        "best_way": way_chosen(frame["ways"], next_action),
        "loss": decision.loss if isfinite(decision.loss) else None,
        "frame": frame,
    }


def _rolls(session: GameSession, seat: int) -> dict[int, int]:
    events = (event for position in session.positions for event in position.events)
    rolled = Counter(e["roll"] for e in events if (e["kind"], e["seat"]) == ("roll", seat))
    return {face: rolled[face] for face in sorted(set(session.game_config.spec.die))}


def _known_wall_bumps(session: GameSession, own: list[_Decision]) -> list[dict[str, int]] | None:
    if not (bumps_known_wall := session.presenter.bumps_known_wall):
        return None
    return [
        {"moves": each.moves, "turn": each.turn}
        for each in own
        if bumps_known_wall(session.view(each.moves), session.positions[each.moves + 1].events)
    ]


def _seat_review(
    session: GameSession, seat: int, decisions: list[_Decision], turns_after: TurnsAfter
) -> dict[str, Any]:
    own = [decision for decision in decisions if decision.seat == seat]
    candidates = _by_turn(own) if session.presenter.reviews_whole_turns else own
    worst = sorted(candidates, key=lambda each: -each.loss)[:_MISTAKES_SHOWN]
    return {
        "decisions": len(own),
        "lost": sum(each.loss for each in own if isfinite(each.loss)),
        "worst": [
            _mistake(session, each, turns_after)
            for each in worst
            if each.loss >= _SMALLEST_LOSS_SHOWN
        ],
        "known_wall_bumps": _known_wall_bumps(session, own),
        "rolls": _rolls(session, seat),
    }


def review(session: GameSession) -> dict[str, Any]:
    """Review each seat's play of a finished game."""
    if not (turns_after := session.presenter.turns_after):
        raise RefusalError(Code.CANNOT_ANALYSE, "this game has no solver to review it.")
    if not session.over:
        raise RefusalError(Code.GAME_RUNNING, "a game is reviewed once it is over.")
    with refusing(Code.CANNOT_ANALYSE):
        decisions = list(_decisions(session, turns_after))
        seats = range(len(session.seats))
        return {
            "seats": [_seat_review(session, seat, decisions, turns_after) for seat in seats],
            "mean_roll": fmean(session.game_config.spec.die),
        }
