"""A MaskablePPO model that the user trained with stock Stable-Baselines3 and holds in memory."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from mazemage.agents.neural.distributions import masked_log_probs, sample
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.threads import apply_threads
from mazemage.envs.adapters.common import SPACE_LABEL, action_space, observation_space
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import AgentInput


class ModelAgent(Agent):
    """Samples the model's masked policy, with its weights as they are at each decision."""

    def __init__(self, name: str, model: Any) -> None:
        if not isinstance(model, MaskablePPO):
            raise InputError(
                f"a {type(model).__name__} model takes no action mask. Use MaskablePPO, "
                "or wrap the model in a function of a view that returns a legal action."
            )
        apply_threads()
        label: Any = getattr(model.observation_space, SPACE_LABEL, (None, None))
        game, self._named = label
        super().__init__(name, game)
        self.policy = model.policy
        self._normaliser = model.get_vec_normalize_env()
        self._recognised: tuple[GameConfig, str] | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> "ModelAgent":
        # It holds nothing of any game, and torch cannot copy a policy that has just trained.
        return self

    def check(self, game_config: GameConfig) -> None:
        """Raise `InputError` unless one of this game's observations is the model's."""
        super().check(game_config)
        self._observation(game_config)

    def _observation(self, game_config: GameConfig) -> str:
        if self._recognised is None or self._recognised[0] is not game_config:
            self._recognised = game_config, self._recognise(game_config)
        return self._recognised[1]

    def _recognise(self, game_config: GameConfig) -> str:
        own = self.policy.observation_space
        names = [self._named] if self._named else game_config.spec.observations
        offered = {name: observation_space(game_config, name) for name in names}
        fitting = [name for name, space in offered.items() if space == own]
        if len(fitting) == 1 and self.policy.action_space == action_space(game_config):
            return fitting[0]
        shapes = ", ".join(f"{name} {space.shape}" for name, space in offered.items())
        raise InputError(
            f'"{self.name}" was trained on observations of shape {own.shape} and actions '
            f"{self.policy.action_space}, which fit no single observation of this "
            f"{game_config.spec.name} game: {shapes}. Use the game and board that it was trained "
            "on, or wrap the model in a function of a view that builds its input."
        )

    @torch.no_grad()
    def _log_probs(self, inputs: AgentInput) -> tuple[Array, Any]:
        """Give `(actions, games)` log probabilities, and the policy's input."""
        seen: Any = inputs.observe(self._observation(inputs.game_config))
        self.policy.set_training_mode(False)
        tensor, _ = self.policy.obs_to_tensor(
            self._normaliser.normalize_obs(seen) if self._normaliser else seen
        )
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
        """Draw from each game's own stream, so that the same seed gives the same game."""
        return sample(self._log_probs(inputs)[0], inputs.uniform())
