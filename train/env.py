"""The envs that a run trains on: one native batch for each variant, side by side."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted
from mazemage.envs.adapters import common
from mazemage.envs.adapters.sb3 import NativeVecEnv
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.engine.episodes import StepResult
from mazemage.envs.engine.rng import Purpose, derived_seeds
from mazemage.train.config import Config, Variant

_GAMES_WORTH_A_THREAD = 512


def _spans(envs: int, weights: Array) -> list[slice]:
    """Share the envs out by weight, with at least one each."""
    ends = np.round(weights.cumsum() / weights.sum() * (envs - len(weights))).astype(int)
    return [slice(*span) for span in pairwise([0, *(ends + 1 + np.arange(len(weights))).tolist()])]


def _refuse(method: str) -> NoReturn:
    raise TypeError(
        f'only the trainer controls its envs, so "{method}" cannot be called on them. '
        "Make others with mazemage.sb3_vec_env."
    )


class TrainingEnv(NativeVecEnv):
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
        for batch in self.batches:
            batch.least_per_thread = min(batch.least_per_thread, _GAMES_WORTH_A_THREAD)
        if any(batch.shape != own.observation_shape(config.observation) for batch in self.batches):
            raise InputError("the variants' observations differ in size. Use `features` for them.")
        spaces = common.observation_space(own, config.observation), common.action_space(own)
        super().__init__(config.envs, *spaces)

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

    def step_into(self, actions: Array, observations: Array, masks: Array) -> Array:
        """Play the actions, write what follows, and give a `StepResult` for each env."""
        for batch, span in self._parts():
            batch.step(actions[span], observations[span], masks[span])
        # Joined as bytes, since NumPy copies structured rows field by field.
        return np.concatenate([batch.results.view(np.uint8) for batch in self.batches]).view(
            StepResult.dtype
        )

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
        return np.concatenate(
            [
                batch.final_observations[
                    envs[(span.start <= envs) & (envs < span.stop)] - span.start
                ]
                for batch, span in self._parts()
            ]
        )

    def reset(self) -> Array:
        """Give the observations of the episodes in progress, which a run never abandons."""
        outputs = [batch.new_outputs() for batch in self.batches]
        observations, masks = map(np.concatenate, zip(*outputs, strict=True))
        self.observe_into(observations, masks)
        shaped: Array = observations.reshape(self.num_envs, *self.batches[0].shape)
        return shaped

    def action_masks(self) -> Array:
        """Give each env's legal actions as booleans."""
        return np.concatenate([batch.views.masks() for batch in self.batches])

    def step_wait(self) -> NoReturn:
        """Refuse: the trainer steps through `step_into`."""
        _refuse("step")

    def seed(self, seed: int | None = None) -> NoReturn:
        """Refuse: the config's seed decides the episodes."""
        _refuse("seed")

    def set_options(self, options: Any = None) -> NoReturn:
        """Refuse: the config's options hold for the whole run."""
        _refuse("set_options")

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> NoReturn:
        """Refuse: no attribute of the envs would be read again."""
        _refuse("set_attr")
