"""An agent's games, as the Gymnasium environment would show them to a learner in its seat."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.adapters.common import refuse_illegal
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.engine.rng import Purpose, derived_seeds

_GAMES_AT_ONCE = 128


@dataclass(frozen=True)
class Episode:
    """One game. It has one more observation and mask than it has steps."""

    seed: int
    seat: int
    observations: Array
    masks: Array
    actions: Array
    results: Array
    """A `StepResult` for each step."""


class _StepLog:
    """Collects rows step by step for many games, and gives them back game by game."""

    def __init__(self) -> None:
        self.rows: defaultdict[str, list[tuple[Array, Array]]] = defaultdict(list)

    def add(self, slots: Array, **arrays: Array) -> None:
        for name, array in arrays.items():
            self.rows[name].append((slots, array.take(slots, axis=0)))

    def by_game(self, name: str) -> list[Array]:
        slots, rows = map(np.concatenate, zip(*self.rows.pop(name), strict=True))
        return np.split(rows[np.argsort(slots, kind="stable")], np.bincount(slots).cumsum()[:-1])


@dataclass(frozen=True)
class Demonstration:
    """An agent in the learner's seat, and an opponent in every other."""

    game_config: GameConfig
    agent: Agent
    opponent: Agent | None
    """None in solitaire."""
    observation: str
    reward: str

    def episodes(self, games: int, seed: int) -> Iterator[Episode]:
        """Play whole games, on training seeds, so that no evaluation uses the same games."""
        for start in range(0, games, _GAMES_AT_ONCE):
            count = min(_GAMES_AT_ONCE, games - start)
            yield from self._play(derived_seeds(seed, Purpose.TRAINING, count, start))

    def _play(self, seeds: Array) -> Iterator[Episode]:
        # The agent is listed only so that the batch has room for its memory.
        agents = [self.opponent or self.agent, self.agent]
        batch = SingleAgentBatch(
            self.game_config, len(seeds), agents, observation=self.observation, reward=self.reward
        )
        batch.episodes["opponents"] = 0
        batch.reset(seeds)
        observations, masks = batch.new_outputs()
        batch.observe(observations, masks)
        log, running = _StepLog(), batch.slots
        outputs = {"observations": observations.reshape(-1, *batch.shape), "masks": masks}
        log.add(running, **outputs)
        while len(running):
            # A game that ended before its first decision takes action 0.
            actions = np.zeros(batch.size, np.int64)
            if len(deciding := np.flatnonzero(~batch.views.over)):
                actions[deciding] = batch.choices_of(self.agent, deciding)
                refuse_illegal(batch, actions)
            batch.step(actions, observations, masks)
            log.add(running, actions=actions, results=batch.results, **outputs)
            running = np.flatnonzero(~batch.episodes["ended"])
            # A game that has ended then stays as it is, instead of being reset.
            batch.episodes["ended"] = False
        columns = map(log.by_game, (*outputs, "actions", "results"))
        yield from map(Episode, seeds.tolist(), batch.episodes["seat"].tolist(), *columns)
