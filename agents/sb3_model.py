"""A MaskablePPO model that the user trained with stock Stable-Baselines3 and holds in memory."""

from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from mazemage.agents.neural.distributions import masked_log_probs, sample
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.threads import apply_threads
from mazemage.envs.adapters.common import SPACE_LABEL, action_space, observation_space
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import AgentInput

_WRAPPER_FIX = (
    "If a wrapper changed its observations, give a function of a view that builds its input."
)
_NORMALISER_FIX = (
    "Load it with its statistics: MaskablePPO.load(path, env=VecNormalize.load(stats_path, env))."
)
_HYPERPARAMETERS = (
    *("learning_rate", "n_steps", "n_envs", "batch_size", "n_epochs", "gamma", "gae_lambda"),
    *("clip_range", "clip_range_vf", "normalize_advantage", "ent_coef", "vf_coef"),
    *("max_grad_norm", "target_kl", "num_timesteps"),
)
_ROUNDING = 1e-4


def _out_of_bounds(observations: Any, space: gymnasium.Space[Any]) -> bool:
    if not isinstance(space, gymnasium.spaces.Box) or np.shape(observations)[1:] != space.shape:
        return False
    low, high = space.low - _ROUNDING, space.high + _ROUNDING
    return bool(np.any((observations < low) | (observations > high)))


def _observation_wrapper(model: MaskablePPO) -> str | None:
    """Name a wrapper that may change the observations of the model's env, if one can be seen."""
    batch = model.get_env()
    env = batch.unwrapped.envs[0] if batch and isinstance(batch.unwrapped, DummyVecEnv) else None
    while isinstance(env, gymnasium.Wrapper):
        # Flattening changes nothing, or else the shape, which is checked anyway.
        flattens = isinstance(env, gymnasium.wrappers.FlattenObservation)
        if isinstance(env, gymnasium.ObservationWrapper) and not flattens:
            return type(env).__name__
        env = env.env
    return None


def _check_wrappers(name: str, model: MaskablePPO) -> None:
    """Refuse a model that was trained on other input than it would get."""
    # The model's latest input, and the raw observations if it ever had a `VecNormalize`, are the
    # only trace of a wrapper in a saved model. Both are private, so either may be missing.
    latest, raw = getattr(model, "_last_obs", None), getattr(model, "_last_original_obs", None)
    normaliser = model.get_vec_normalize_env()
    lost_normaliser = raw is not None and normaliser is None
    if normaliser and normaliser.norm_obs:
        if model.num_timesteps and getattr(normaliser.obs_rms, "count", 1) < 1:
            cause = f'"{name}" has been trained, but its VecNormalize has no statistics.'
            raise InputError(f"{cause} {_NORMALISER_FIX}")
        latest = raw
    is_changed = _out_of_bounds(latest, model.observation_space)
    if lost_normaliser and (is_changed or latest is None):
        raise InputError(f'"{name}" was trained under VecNormalize. {_NORMALISER_FIX}')
    if is_changed:
        raise InputError(f'"{name}" was trained on values that no observation has. {_WRAPPER_FIX}')
    if wrapper := _observation_wrapper(model):
        raise InputError(f'"{name}" is trained under {wrapper}. {_WRAPPER_FIX}')


def _same(normaliser: VecNormalize | None) -> VecNormalize | None:
    return normaliser


class ModelAgent(Agent):
    """Plays the model's masked policy, with its weights as they are at each decision."""

    is_network = True

    def __init__(self, name: str, model: Any) -> None:
        if not isinstance(model, MaskablePPO):
            raise InputError(
                f"a {type(model).__name__} model takes no action mask. Use MaskablePPO, "
                "or wrap the model in a function of a view that returns a legal action."
            )
        apply_threads()
        label: Any = getattr(model.observation_space, SPACE_LABEL, (None, None))
        game, self._labelled_observation = label
        super().__init__(name, game)
        _check_wrappers(name, model)
        self.observation = self._labelled_observation
        self.policy = model.policy
        # A schedule is known by its first value.
        settings = {name: getattr(model, name) for name in _HYPERPARAMETERS}
        self.hyperparameters = {k: v(1.0) if callable(v) else v for k, v in settings.items()}
        # Looked up at each decision: a model that plays itself gets its env after this is made.
        self._get_normaliser: Callable[[], VecNormalize | None] = model.get_vec_normalize_env
        self._recognised: tuple[GameConfig, str] | None = None

    def __getstate__(self) -> dict[str, Any]:
        # The model holds its envs and open log files, so only its normaliser is pickled.
        return super().__getstate__() | {"_get_normaliser": partial(_same, self._get_normaliser())}

    def __deepcopy__(self, memo: dict[int, Any]) -> "ModelAgent":
        # It holds nothing of any game, and torch cannot copy a policy that has just trained.
        return self

    def made_of(self) -> tuple[Any, ...]:
        """Give the policy as it is now."""
        return self.policy, self.deterministic

    def check(self, game_config: GameConfig) -> None:
        """Raise `InputError` unless one of this game's observations is the model's."""
        super().check(game_config)
        self._observation(game_config)

    def _observation(self, game_config: GameConfig) -> str:
        if self._recognised is None or self._recognised[0] is not game_config:
            self._recognised = game_config, self._recognise(game_config)
            self.observation = self._recognised[1]
        return self._recognised[1]

    def _recognise(self, game_config: GameConfig) -> str:
        own, label = self.policy.observation_space, self._labelled_observation
        names = [label] if label else game_config.spec.observations
        offered = {name: observation_space(game_config, name) for name in names}
        fitting = [name for name, space in offered.items() if space == own]
        if len(fitting) == 1 and self.policy.action_space == action_space(game_config):
            return fitting[0]
        shapes = ", ".join(f"{name} {space.shape}" for name, space in offered.items())
        raise InputError(
            f'"{self.name}" was trained on observations of shape {own.shape} and actions '
            f"{self.policy.action_space}, which fit no single observation of this "
            f"{game_config.spec.name} game: {shapes}. Use the game and board that it was trained "
            f"on. {_WRAPPER_FIX}"
        )

    @torch.no_grad()
    def _log_probs(self, inputs: AgentInput) -> tuple[Array, Any]:
        """Give `(actions, games)` log probabilities, and the policy's input."""
        observations: Any = inputs.observe(self._observation(inputs.game_config))
        self.policy.set_training_mode(False)
        if normaliser := self._get_normaliser():
            observations = normaliser.normalize_obs(observations)
        tensor, _ = self.policy.obs_to_tensor(observations)
        unmasked: Any = self.policy.get_distribution(tensor).distribution
        # Masked here, since SB3 masks with a finite penalty that a logit can outweigh.
        masks = torch.from_numpy(inputs.masks())
        return masked_log_probs(unmasked.logits.cpu(), masks).numpy(), tensor

    @torch.no_grad()
    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, Array]:
        """Give each game's action probabilities and value."""
        log_probs, tensor = self._log_probs(inputs)
        return np.exp(log_probs).T, self.policy.predict_values(tensor)[:, 0].cpu().numpy()

    def decide(self, inputs: AgentInput) -> Array:
        """Sample with each game's own generator, or take the likeliest action."""
        log_probs = self._log_probs(inputs)[0]
        return log_probs.argmax(0) if self.deterministic else sample(log_probs, inputs.uniform())
