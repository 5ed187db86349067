"""Hints and reviews. They are made from public views, so they can give nothing away."""

from functools import cache
from http import HTTPStatus
from math import prod
from typing import Any

import numpy as np

from mazemage.agents.registry import regret_oracle_of
from mazemage.common.errors import InputError
from mazemage.envs.core.game import View, views_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.play.web.bots import Bot
from mazemage.play.web.forms import RefusalError
from mazemage.play.web.table import Table

_MISTAKES_SHOWN = 5
_LEAST_LOSS = 0.05
_HOPELESS = 9999.0  # A user's board may let a game be lost for good, and JSON has no infinity.


def advice(table: Table, moves: int, bot: Bot) -> dict[str, Any]:
    """Say which of a position's ways a bot would take, how likely each is, and what it believes."""
    view = table.view(moves)
    if not bot.agent.fair:
        raise InputError(f'"{bot.agent.name}" sees the hidden walls, so it cannot be the coach.')
    if view.over:
        raise InputError("the game is over, so there is nothing to advise.")
    ways = [tuple(way["actions"]) for way in table.presenter.ways(view)]

    @cache
    def after(actions: tuple[int, ...]) -> View:
        # A way ends where anything hidden would come to light, so any imagined game will do.
        game = view.imagine(0)
        for action in actions:
            game.play(action)
        return game.view()

    @cache
    def appraisal(actions: tuple[int, ...]) -> Any:
        return bot.policy_and_value(after(actions))

    def favourite(actions: tuple[int, ...]) -> int:
        if found := appraisal(actions):
            return max(after(actions).legal_actions(), key=found[0].__getitem__)
        return bot.choose(after(actions))

    best: tuple[int, ...] = ()
    while best not in ways:
        best += (favourite(best),)
    told = {"moves": moves, "best": ways.index(best), "beliefs": table.presenter.beliefs(view)}
    if not appraisal(()):
        return told | {"chances": None, "value": None}
    chances = [prod(appraisal(way[:at])[0][each] for at, each in enumerate(way)) for way in ways]
    return told | {"chances": chances, "value": appraisal(())[1]}


def can_review(game_config: GameConfig) -> bool:
    """Tell whether this game has a solver to judge by."""
    return regret_oracle_of(game_config) is not None


def review(table: Table) -> dict[str, Any]:
    """Find each seat's decisions that cost most turns, by the solver."""
    judge = regret_oracle_of(table.game_config)
    if judge is None:
        raise InputError("this game has no solver to review it.")
    if not table.over:
        raise RefusalError(HTTPStatus.CONFLICT, "a game is reviewed once it is over.")
    views = [position.view for position in table.positions[:-1]]
    choices = [(at, action) for at, view in enumerate(views) for action in view.legal_actions()]
    costs: list[dict[int, float]] = [{} for _ in views]
    if choices:
        rows = np.concatenate(
            [views_of(view).public for view in views], dtype=table.game_config.spec.public
        )
        places, actions = np.array(choices).T.copy()
        losses, _ = judge.losses(Views(table.game_config, np.asarray(rows.take(places))), actions)
        for (at, action), loss in zip(
            choices, np.nan_to_num(losses, posinf=_HOPELESS).tolist(), strict=True
        ):
            costs[at][action] = loss
    by_seat: list[list[dict[str, Any]]] = [[] for _ in table.seats]
    for at, (view, cost, then) in enumerate(zip(views, costs, table.positions[1:], strict=True)):
        played, best = then.action or 0, min(cost, key=cost.__getitem__)
        by_seat[view.player].append(
            {"moves": at, "played": played, "best": best, "loss": cost[played]}
        )
    return {"seats": [_seat_review(table, decisions) for decisions in by_seat]}


def _seat_review(table: Table, decisions: list[dict[str, Any]]) -> dict[str, Any]:
    worst = sorted(decisions, key=lambda each: -each["loss"])[:_MISTAKES_SHOWN]
    return {
        "decisions": len(decisions),
        "lost": sum(each["loss"] for each in decisions),
        "worst": [
            each | {"frame": table.frame(each["moves"])}
            for each in worst
            if each["loss"] >= _LEAST_LOSS
        ],
    }
