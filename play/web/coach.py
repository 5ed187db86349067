"""Advice on one position. It is made from what is public, so it gives nothing hidden away."""

from collections.abc import Callable
from functools import cache
from math import isfinite, prod
from typing import Any

from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game import View
from mazemage.envs.core.records import replay
from mazemage.play.web.agents import AgentCatalog, SessionAgent
from mazemage.play.web.games import Way
from mazemage.play.web.refusals import Code, RefusalError, refusing
from mazemage.play.web.session import GameSession

Actions = tuple[int, ...]


def view_after(view: View, actions: Actions) -> View:
    """Give the position part of the way along one of a view's ways."""
    # A way ends where anything hidden would come to light, so any imagined game will do.
    game = view.imagine(0)
    for action in actions:
        game.play(action)
    return game.view()


def way_chosen(ways: list[Way], next_action: Callable[[Actions], int]) -> int:
    """Give the index of the way that results from choosing action after action."""
    sequences = [tuple(way["actions"]) for way in ways]
    chosen: Actions = ()
    while chosen not in sequences:
        chosen += (next_action(chosen),)
    return sequences.index(chosen)


def _is_certain(probabilities: list[float]) -> bool:
    return set(probabilities) <= {0, 1}


class _Policy:
    """What one agent makes of the ways from one position."""

    def __init__(self, session: GameSession, moves: int, agent: SessionAgent) -> None:
        self._session, self._moves, self._agent = session, moves, agent
        self._view = session.view(moves)
        self.policy_and_value = cache(self._policy_and_value)

    def _policy_and_value(self, actions: Actions) -> tuple[list[float], float | None] | None:
        found = self._agent.policy_and_value(view_after(self._view, actions))
        has_state = self._agent.agent.state_dtype.itemsize > Agent.state_dtype.itemsize
        if found is None or not has_state or _is_certain(found[0]):
            return found
        # A recurrent network's probabilities depend on all that it has seen in this seat.
        record = self._session.record()
        game = replay(record, 0)
        for action in [*record["actions"][: self._moves], *actions]:
            if game.player == self._view.player:
                self._agent.choose(game)
            game.play(action)
        return self._agent.policy_and_value(game)

    def favourite(self, actions: Actions) -> int:
        """Give the action that the agent likes best after these."""
        view = view_after(self._view, actions)
        if found := self.policy_and_value(actions):
            return max(view.legal_actions(), key=found[0].__getitem__)
        return self._agent.choose(view)

    def _probability(self, actions: Actions) -> float:
        found = self.policy_and_value(actions[:-1])
        return found[0][actions[-1]] if found else 0.0

    def chances(self, ways: list[Way]) -> list[float] | None:
        """Give each way's probability, if the agent has probabilities."""
        if self.policy_and_value(()) is None:
            return None
        return [
            prod(self._probability(tuple(actions[: at + 1])) for at in range(len(actions)))
            for actions in (way["actions"] for way in ways)
        ]


def _view_to_advise_on(session: GameSession, moves: int) -> View:
    view = session.view(moves)
    if session.hides_past:
        raise RefusalError(Code.MEMORY_MODE, "in memory mode there is no advice during the game.")
    if view.over:
        raise RefusalError(Code.GAME_OVER, "the game is over, so there is nothing to advise.")
    return view


def advice(session: GameSession, moves: int, agent: SessionAgent) -> dict[str, Any]:
    """Say which way an agent would take from a position, and how likely it is to take each."""
    view = _view_to_advise_on(session, moves)
    if not agent.agent.fair:
        cause = f'"{agent.agent.name}" sees the hidden walls, so it cannot be the coach.'
        raise RefusalError(Code.UNFAIR_COACH, cause)
    ways, policy = session.presenter.ways(view), _Policy(session, moves, agent)
    with refusing(Code.BOT_CANNOT_PLAY):
        found = policy.policy_and_value(())
        return {
            "moves": moves,
            "best": way_chosen(ways, policy.favourite),
            "beliefs": session.presenter.beliefs(view),
            "chances": policy.chances(ways),
            "value": found[1] if found else None,
        }


def decision(session: GameSession, moves: int, agents: AgentCatalog) -> dict[str, Any]:
    """Give the way that the moving bot took and, for a network, its own probabilities."""
    view = _view_to_advise_on(session, moves)
    if not (name := session.shown_seats_at(moves)[view.player].bot):
        raise RefusalError(Code.PERSONS_TURN, "a person moves here. Ask for advice instead.")
    ways, chances = session.presenter.ways(view), None
    if agents.on_offer(view.name).get(name, {}).get("fair"):
        agent = agents.make(name, session.game_config, seed=0)
        chances = _Policy(session, moves, agent).chances(ways)
    # A searcher is certain of what it finds, and another run of its search may find otherwise.
    if chances and _is_certain(chances):
        chances = None
    return {
        "moves": moves,
        "best": session.played_way(moves, ways),
        "beliefs": session.presenter.beliefs(view),
        "chances": chances,
    }


def outlook(session: GameSession, moves: int) -> dict[str, Any]:
    """Estimate how the player to move stands: a chance to win, or else the turns left to play."""
    view, presenter = _view_to_advise_on(session, moves), session.presenter
    unknown = {"moves": moves, "win_chance": None, "turns_left": None}
    with refusing(Code.CANNOT_ANALYSE):
        if presenter.turns_left and session.game_config.players == 1:
            return unknown | {"turns_left": presenter.turns_left(view)}
        if presenter.win_chance:
            return unknown | {"win_chance": presenter.win_chance(view)}
        if presenter.turns_after:
            turns = min(presenter.turns_after(view).values())
            return unknown | {"turns_left": turns if isfinite(turns) else None}
    raise RefusalError(Code.CANNOT_ANALYSE, "this game has no estimate of a position.")
