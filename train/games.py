"""The games that a run trains on: one native batch for each variant, side by side."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NoReturn

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.adapters import common
from mazemage.envs.adapters.sb3 import NativeVecEnv
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.engine.episodes import StepResult
from mazemage.envs.engine.rng import Purpose, derived_seeds
from mazemage.train.config import Config, Variant


def _spans(envs: int, weights: Array) -> list[slice]:
    """Share the envs out by weight, with at least one each."""
    ends = np.round(weights.cumsum() / weights.sum() * (envs - len(weights))).astype(int)
    return [slice(*span) for span in pairwise([0, *(ends + 1 + np.arange(len(weights))).tolist()])]


class TrainingGames(NativeVecEnv):
    """Writes observations straight into the trainer's buffer, and makes no `info` dicts."""

    def __init__(self, config: Config, agents: Sequence[Agent]) -> None:
        own, variants = config.game_config, config.variants or [Variant()]
        self.run_seed = config.seed
        self.spans = _spans(config.envs, np.array([variant.weight for variant in variants]))
        self.batches = [
            SingleAgentBatch(
                GameConfig(config.game, own.options.changed(variant.options)),
                span.stop - span.start,
                agents,
                observation=config.observation,
                reward=config.reward,
                same_step=True,
            )
            for variant, span in zip(variants, self.spans, strict=True)
        ]
        if any(batch.shape != own.observation_shape(config.observation) for batch in self.batches):
            raise InputError("the variants' observations differ in size. Use `features` for them.")
        spaces = common.observation_space(own, config.observation), common.action_space(own)
        super().__init__(config.envs, *spaces)

    def _parts(self) -> Iterator[tuple[SingleAgentBatch, slice]]:
        return zip(self.batches, self.spans, strict=True)

    def assign_opponents(self, agents: Array) -> None:
        """Say which agent fills the other seats of each env's next games."""
        for batch, span in self._parts():
            batch.episodes["opponents"] = agents[span, None]

    def start_games(self) -> None:
        """Start the run's first games."""
        seeds = derived_seeds(self.run_seed, Purpose.TRAINING, self.num_envs)
        for batch, span in self._parts():
            batch.reset(seeds[span])

    def observe_into(self, observations: Array, masks: Array) -> None:
        """Write flat observations and int8 masks."""
        for batch, span in self._parts():
            batch.observe(observations[span], masks[span])

    def step_into(self, actions: Array, observations: Array, masks: Array) -> Array:
        """Play the actions, write what follows, and give a `StepResult` for each env."""
        for batch, span in self._parts():
            batch.step(actions[span], observations[span], masks[span])
        # Joined as bytes, since NumPy copies structured rows field by field.
        return np.concatenate([batch.results.view(np.uint8) for batch in self.batches]).view(
            StepResult.dtype
        )

    def final_observations(self, envs: Array) -> Array:
        """Give how the games that just ended in these envs looked at their end."""
        return np.concatenate(
            [
                batch.final_observations[
                    envs[(span.start <= envs) & (envs < span.stop)] - span.start
                ]
                for batch, span in self._parts()
            ]
        )

    def reset(self) -> Array:
        """Give the observations of the games in progress, which a run never abandons."""
        outputs = [batch.new_outputs() for batch in self.batches]
        observations, masks = map(np.concatenate, zip(*outputs, strict=True))
        self.observe_into(observations, masks)
        shaped: Array = observations.reshape(self.num_envs, *self.batches[0].shape)
        return shaped

    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        return np.concatenate([batch.views.masks() for batch in self.batches])

    def step_wait(self) -> NoReturn:
        """Refuse: only the trainer steps these games, through `step_into`."""
        raise TypeError("a run's own games cannot be stepped. Make others with sb3_vec_env.")
