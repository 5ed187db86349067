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
from mazemage.eval.entrants import Entrant, Tell
from mazemage.eval.estimates import Mean

MOST_GAMES = 1000
"""Luck cancels out of regret, so these are plenty."""


def measure_regret(judge: RegretOracle, agent: Agent, games: int, seed: int) -> dict[str, Any]:
    """Play the solved solitaire, and sum the expected turns that each decision gives away."""
    games = min(games, MOST_GAMES)
    lost = np.zeros((games, len(judge.kinds)))

    def watch(slots: Array, actions: Array) -> None:
        losses, kinds = judge.losses(Views(batch.game_config, batch.public.take(slots)), actions)
        lost[slots, kinds] += losses

    batch = Batch(judge.solitaire, games, [agent], watcher=watch)
    batch.episodes["seat_agents"][:, 0] = 0
    batch.reset(derived_seeds(seed, Purpose.EVALUATION, games))
    flow = batch.public

    def averaged(each_game: Array) -> dict[str, Any]:
        return Mean.of(each_game, np.ones(games, np.int64)).as_count()

    return {
        "games": games,
        "unfinished": int((flow["status"] == Status.CUT_OFF.value).sum()),
        "optimum": float(judge.optimum()),
        "turns": averaged(flow["turn"].astype(np.int64)),
        "lost": averaged(lost.sum(axis=1)),
        "by_decision": {kind: averaged(lost[:, at]) for at, kind in enumerate(judge.kinds)},
    }


def _ready_judge(game_config: GameConfig, tell: Tell) -> RegretOracle | None:
    try:
        judge = regret_oracle_of(game_config)
        if judge is None:
            return None
        if not judge.is_ready():
            tell("Solving these options once, to measure regret. --no-regret skips this.")
        if math.isinf(judge.optimum()):
            raise InputError("even the best play may never finish this game.")
    except InputError as error:
        tell(f"Regret is left out: {error}")
        return None
    return judge


def regrets(
    game_config: GameConfig, entrants: Sequence[Entrant], games: int, seed: int, tell: Tell
) -> dict[str, dict[str, Any]]:
    """Give what each entrant's row gains. Where that is nothing in a solvable game, say why."""
    if (judge := _ready_judge(game_config, tell)) is None:
        return {}
    found = {}
    for entrant in entrants:
        try:
            found[entrant.name] = {"regret": measure_regret(judge, entrant.agent, games, seed)}
        except InputError as error:
            tell(f"Regret is left out for {entrant.name}: {error}")
    return found
