"""The envs that a run trains on: one native batch for each variant, side by side."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.engine.episodes import StepResult
from mazemage.envs.engine.rng import Purpose, derived_seeds

_GAMES_WORTH_A_THREAD = 512


def _spans(envs: int, weights: Array) -> list[slice]:
    """Share the envs out by weight, with at least one each."""
    ends = np.round(weights.cumsum() / weights.sum() * (envs - len(weights))).astype(int)
    return [slice(*span) for span in pairwise([0, *(ends + 1 + np.arange(len(weights))).tolist()])]


class TrainingEnv:
    """Writes observations straight into the rollout's arrays, and makes no `info` dicts.

    Among mixed sizes of board, it writes them as `Network.for_games` describes.
    """

    def __init__(
        self,
        variants: Sequence[tuple[GameConfig, float]],
        envs: int,
        agents: Sequence[Agent],
        *,
        observation: str,
        reward: str,
        seed: int,
    ) -> None:
        self.game_config, self.observation = variants[0][0], observation
        self.run_seed, self.num_envs = seed, envs
        self.spans = _spans(envs, np.array([weight for _, weight in variants]))
        self.batches = [
            SingleAgentBatch(
                game_config,
                span.stop - span.start,
                agents,
                observation=observation,
                reward=reward,
                same_step=True,
            )
            for (game_config, _), span in zip(variants, self.spans, strict=True)
        ]
        for batch in self.batches:
            batch.least_per_thread = min(batch.least_per_thread, _GAMES_WORTH_A_THREAD)
        self.is_mixed = len({game_config.spec.size for game_config, _ in variants}) > 1
        self.width = max(batch.width for batch in self.batches) + self.is_mixed

    def _note_size(self, batch: SingleAgentBatch, observations: Array) -> None:
        if self.is_mixed:
            observations[:, -1] = batch.game_config.spec.size

    def _parts(self) -> Iterator[tuple[SingleAgentBatch, slice]]:
        return zip(self.batches, self.spans, strict=True)

    def assign_opponents(self, agents: Array) -> None:
        """Say which agent fills the other seats of each env's next episodes."""
        for batch, span in self._parts():
            batch.episodes["opponents"] = agents[span, None]

    def start_episodes(self) -> None:
        """Start the run's first episodes."""
        seeds = derived_seeds(self.run_seed, Purpose.TRAINING, self.num_envs)
        for batch, span in self._parts():
            batch.reset(seeds[span])

    def observe_into(self, observations: Array, masks: Array) -> None:
        """Write flat observations and int8 masks."""
        for batch, span in self._parts():
            batch.observe(observations[span], masks[span])
            self._note_size(batch, observations[span])

    def step_into(self, actions: Array, observations: Array, masks: Array) -> Array:
        """Play the actions, write what follows, and give a `StepResult` for each env."""
        for batch, span in self._parts():
            batch.step(actions[span], observations[span], masks[span])
            self._note_size(batch, observations[span])
        # Joined as bytes, since NumPy copies structured rows field by field.
        joined = np.concatenate([batch.results.view(np.uint8) for batch in self.batches])
        return joined.view(StepResult.dtype)

    def actions_of(self, agent: Agent, masks: Array) -> Array:
        """Ask one of this env's agents what it would play in the learner's place."""
        # An episode can end before the learner's first move. Its one step then offers action 0.
        actions = np.zeros(self.num_envs, np.int64)
        for batch, span in self._parts():
            if len(slots := np.flatnonzero(batch.public["legal"])):
                actions[span][slots] = batch.choices_of(agent, slots)
        if not ((actions[:, None] == np.arange(masks.shape[1])) & masks).any(axis=1).all():
            raise InputError(f"the agent {quoted(agent.name)} chose an action that is not legal.")
        return actions

    def final_observations(self, envs: Array) -> Array:
        """Give the last observation of the episodes that just ended in these envs."""
        parts = []
        for batch, span in self._parts():
            own = envs[(span.start <= envs) & (envs < span.stop)]
            parts.append(last := np.zeros((len(own), self.width), np.float32))
            last[:, : batch.width] = batch.final_observations[own - span.start]
            self._note_size(batch, last)
        return np.concatenate(parts)
