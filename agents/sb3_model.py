"""A MaskablePPO model that the user trained with stock Stable-Baselines3 and holds in memory."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from mazemage.agents.trained.choices import masked_log_probabilities, sample
from mazemage.envs.adapters.common import SPACE_LABEL, action_space, observation_space
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.spec import Setting
from mazemage.envs.core.views import Decisions
from mazemage.envs.files.errors import InputError
from mazemage.envs.threads import apply_threads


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
        self._recognised: tuple[Setting, str] | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> "ModelAgent":
        # It holds nothing of any game, and torch cannot copy a policy that has just trained.
        return self

    def check(self, setting: Setting) -> None:
        """Raise `InputError` unless one of this game's observations is the model's."""
        super().check(setting)
        self._observation(setting)

    def _observation(self, setting: Setting) -> str:
        if self._recognised is None or self._recognised[0] is not setting:
            self._recognised = setting, self._recognise(setting)
        return self._recognised[1]

    def _recognise(self, setting: Setting) -> str:
        own = self.policy.observation_space
        names = [self._named] if self._named else setting.spec.observations
        offered = {name: observation_space(setting, name) for name in names}
        fitting = [name for name, space in offered.items() if space == own]
        if len(fitting) == 1 and self.policy.action_space == action_space(setting):
            return fitting[0]
        shapes = ", ".join(f"{name} {space.shape}" for name, space in offered.items())
        raise InputError(
            f'"{self.name}" was trained on observations of shape {own.shape} and actions '
            f"{self.policy.action_space}, which fit no single observation of this "
            f"{setting.spec.name} game: {shapes}. Use the game and board that it was trained on, "
            "or wrap the model in a function of a view that builds its input."
        )

    @torch.no_grad()
    def _judge(self, decisions: Decisions) -> tuple[Array, Any]:
        """Give `(actions, games)` log probabilities, and the policy's input."""
        seen: Any = decisions.observe(self._observation(decisions.setting))
        self.policy.set_training_mode(False)
        inputs, _ = self.policy.obs_to_tensor(
            self._normaliser.normalize_obs(seen) if self._normaliser else seen
        )
        unmasked: Any = self.policy.get_distribution(inputs).distribution
        # Masked here, since SB3 masks with a finite penalty that a logit can outweigh.
        masks = torch.from_numpy(decisions.masks())
        return masked_log_probabilities(unmasked.logits.cpu(), masks).numpy(), inputs

    @torch.no_grad()
    def appraise(self, decisions: Decisions) -> tuple[Array, Array]:
        """Give each game's action probabilities and value."""
        chances, inputs = self._judge(decisions)
        return np.exp(chances).T, self.policy.predict_values(inputs)[:, 0].cpu().numpy()

    def decide(self, decisions: Decisions) -> Array:
        """Draw from each game's own stream, so that the same seed gives the same game."""
        return sample(self._judge(decisions)[0], decisions.uniform())
