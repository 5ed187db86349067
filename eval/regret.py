"""How far an agent is from the best play of a solved game, and in which decisions."""

import math
from collections.abc import Sequence

import numpy as np

from mazemage.agents.registry import RegretOracle, regret_oracle_of
from mazemage.common.arrays import Array
from mazemage.common.console import notify
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.engine.rng import Purpose, derived_seeds
from mazemage.envs.engine.state import Status
from mazemage.eval.entrants import Entrant
from mazemage.eval.statistics import trimmed_mean
from mazemage.eval.table import ResultRow

MAX_REGRET_GAMES = 1000
"""Regret is an expectation over the dice, so its variance is low."""


def measure_regret(oracle: RegretOracle, agent: Agent, games: int, seed: int) -> ResultRow:
    """Play the solved solitaire, and sum the expected turns that each decision loses."""
    games = min(games, MAX_REGRET_GAMES)
    lost = np.zeros((games, len(oracle.kinds)))

    def watch(slots: Array, actions: Array) -> None:
        losses, kinds = oracle.losses(Views(batch.game_config, batch.public.take(slots)), actions)
        lost[slots, kinds] += losses

    batch = Batch(oracle.solitaire, games, [agent], watcher=watch)
    batch.episodes["seat_agents"][:, 0] = 0
    batch.reset(derived_seeds(seed, Purpose.EVALUATION, games))
    by_kind = zip(oracle.kinds, lost.T, strict=True)
    return {
        "games": games,
        "unfinished": int((batch.public["status"] == Status.CUT_OFF.value).sum()),
        "optimum": float(oracle.optimum()),
        "turns": trimmed_mean(batch.public["turn"].astype(float)).named("mean"),
        "lost": trimmed_mean(lost.sum(axis=1)).named("mean"),
        "by_decision": {kind: trimmed_mean(each).named("mean") for kind, each in by_kind},
    }


def regrets(
    game_config: GameConfig, entrants: Sequence[Entrant], games: int, seed: int
) -> dict[str, ResultRow]:
    """Return the keys to add to each entrant's row. Notify the user of any that is left out."""
    found: dict[str, ResultRow] = {}
    try:
        if (oracle := regret_oracle_of(game_config)) is None:
            return found
        if not oracle.is_ready():
            notify("Solving these options once, to measure regret. --no-regret skips this.")
        if math.isinf(oracle.optimum()):
            raise InputError("even the best play may never finish this game.")
    except InputError as error:
        notify(f"Regret is left out: {error}")
        return found
    for entrant in entrants:
        try:
            found[entrant.name] = {"regret": measure_regret(oracle, entrant.agent, games, seed)}
        except InputError as error:
            notify(f"Regret is left out for {entrant.name}: {error}")
    return found
