"""After a game: what each seat's decisions cost in expected turns, and how its dice fell."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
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
    """A choice as the page offers it: one of a position's ways, which may take several moves."""

    moves: int
    turn: int
    played: int
    best: int
    loss: float
    """Infinite for a choice that risks a dead end, where a safe one was open."""


def _best(turns: dict[int, float]) -> int:
    return min(turns, key=turns.__getitem__)


def _is_own(session: GameSession, seat: int, moves: int) -> bool:
    """Tell whether a seat was held in a position by whoever held it at the game's last move."""
    last = max(session.moves - 1, 0)
    then, at_the_end = session.seats_at(min(moves, last)), session.seats_at(last)
    return then[seat : seat + 1] == at_the_end[seat : seat + 1]


def _decisions(session: GameSession, seat: int, turns_after: TurnsAfter) -> Iterator[_Decision]:
    actions, chosen_until = session.record()["actions"], 0
    for moves in range(session.moves):
        view = session.view(moves)
        if moves < chosen_until or view.player != seat or not _is_own(session, seat, moves):
            continue
        ways = session.presenter.ways(view)
        chosen_until = moves + len(ways[session.played_way(moves, ways) or 0]["actions"])
        steps = [(turns_after(session.view(at)), actions[at]) for at in range(moves, chosen_until)]
        costs = [(turns[played], turns[_best(turns)]) for turns, played in steps]
        loss = sum(cost - least for cost, least in costs if isfinite(least))
        yield _Decision(moves, view.state()["turn"], actions[moves], _best(steps[0][0]), loss)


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
    own = (each for at, each in enumerate(session.positions) if _is_own(session, seat, at))
    events = (event for position in own for event in position.events)
    rolled = Counter(e["roll"] for e in events if (e["kind"], e["seat"]) == ("roll", seat))
    return {face: rolled[face] for face in sorted(set(session.game_config.spec.die))}


def _known_wall_bumps(session: GameSession, own: list[_Decision]) -> list[dict[str, int]] | None:
    if not (bumps_known_wall := session.presenter.bumps_known_wall):
        return None
    return [
        {"moves": each.moves, "turn": each.turn}
        for each in own
        if each.loss >= _SMALLEST_LOSS_SHOWN  # the others were on purpose, to get home
        and bumps_known_wall(session.view(each.moves), session.positions[each.moves + 1].events)
    ]


def _seat_review(session: GameSession, seat: int, turns_after: TurnsAfter) -> dict[str, Any]:
    own = list(_decisions(session, seat, turns_after))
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
        seats = range(len(session.seats))
        return {
            "seats": [_seat_review(session, seat, turns_after) for seat in seats],
            "mean_roll": fmean(session.game_config.spec.die),
        }
