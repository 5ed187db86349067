"""Playing deals out between agents."""

from collections.abc import Sequence

import numpy as np

from mazemage.envs.core.agent import Agent
from mazemage.envs.core.batch import Batch, Watcher
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.spec import Setting


def play_out(
    setting: Setting,
    agents: Sequence[Agent],
    seeds: Array,
    casts: Array,
    watcher: Watcher | None = None,
) -> Array:
    """Play one game for each seed to its end, and give the final `flow` rows.

    `casts[game, seat]` is a place in `agents`.
    """
    batch = Batch(setting, len(seeds), agents, watcher=watcher)
    batch.tables["cast"][:, : setting.players] = casts
    batch.deal(seeds)
    return np.array(batch.public["flow"])
