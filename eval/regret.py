"""How far an agent is from the best play of a solved game, and in which decisions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mazemage.agents.registry import regret_oracle_of
from mazemage.agents.regret_oracle import RegretOracle
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.engine.rng import Purpose, derived_seeds
from mazemage.envs.engine.state import Status
from mazemage.eval.entrants import Entrant, Notify
from mazemage.eval.estimates import Mean

MAX_REGRET_GAMES = 1000
"""Regret is an expectation over the dice, so its variance is low."""


def measure_regret(oracle: RegretOracle, agent: Agent, games: int, seed: int) -> dict[str, Any]:
    """Play the solved solitaire, and sum the expected turns that each decision loses."""
    games = min(games, MAX_REGRET_GAMES)
    lost = np.zeros((games, len(oracle.kinds)))

    def watch(slots: Array, actions: Array) -> None:
        losses, kinds = oracle.losses(Views(batch.game_config, batch.public.take(slots)), actions)
        lost[slots, kinds] += losses

    batch = Batch(oracle.solitaire, games, [agent], watcher=watch)
    batch.episodes["seat_agents"][:, 0] = 0
    batch.reset(derived_seeds(seed, Purpose.EVALUATION, games))
    final = batch.public

    def averaged(each_game: Array) -> dict[str, Any]:
        return Mean.of(each_game, np.ones(games, np.int64)).as_count()

    return {
        "games": games,
        "unfinished": int((final["status"] == Status.CUT_OFF.value).sum()),
        "optimum": float(oracle.optimum()),
        "turns": averaged(final["turn"].astype(np.int64)),
        "lost": averaged(lost.sum(axis=1)),
        "by_decision": {kind: averaged(lost[:, at]) for at, kind in enumerate(oracle.kinds)},
    }


def _solved_oracle(game_config: GameConfig, notify: Notify) -> RegretOracle | None:
    try:
        oracle = regret_oracle_of(game_config)
        if oracle is None:
            return None
        if not oracle.is_ready():
            notify("Solving these options once, to measure regret. --no-regret skips this.")
        if math.isinf(oracle.optimum()):
            raise InputError("even the best play may never finish this game.")
    except InputError as error:
        notify(f"Regret is left out: {error}")
        return None
    return oracle


def regrets(
    game_config: GameConfig, entrants: Sequence[Entrant], games: int, seed: int, notify: Notify
) -> dict[str, dict[str, Any]]:
    """Return the keys to add to each entrant's row. Notify the user of any that is left out."""
    if (oracle := _solved_oracle(game_config, notify)) is None:
        return {}
    found = {}
    for entrant in entrants:
        try:
            found[entrant.name] = {"regret": measure_regret(oracle, entrant.agent, games, seed)}
        except InputError as error:
            notify(f"Regret is left out for {entrant.name}: {error}")
    return found
