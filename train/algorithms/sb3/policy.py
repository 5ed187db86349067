"""Our networks as a policy that SB3 can call."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self, cast

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from mazemage.agents.neural.distributions import entropy_of, masked_log_probs, sample
from mazemage.agents.neural.extractors import ExtractorEncoder
from mazemage.agents.neural.networks import Architecture, Network
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig
from mazemage.train.algorithms.optimizers import make_optimizer
from mazemage.train.env import TrainingEnv


@dataclass(frozen=True)
class NetworkDescription:
    """What a zip pickles. The network itself may be on a GPU, or refuse to be pickled."""

    game: str
    options: dict[str, Any]
    observation: str
    architecture: dict[str, Any]
    extractor: type | None
    """The user's class, so that the zip opens without their plugin, as a stock one does."""
    mixed_sizes: tuple[int | None, ...] = ()

    @classmethod
    def of(cls, network: Network, env: TrainingEnv) -> Self:
        """Describe a run's network."""
        game, extractor = env.game_config, getattr(network.encoder, "cls", None)
        options = game.options.in_brief()
        sizes = tuple(network.board_sizes) if env.is_mixed else ()
        return cls(game.spec.name, options, env.observation, network.architecture, extractor, sizes)

    def build(self) -> Network:
        """Make the network, for the zip's weights."""
        shape = Architecture.model_construct(**self.architecture)
        game_config = GameConfig(self.game, self.options)
        make_encoder = partial(ExtractorEncoder, self.extractor) if self.extractor else None
        with torch.random.fork_rng(devices=[]):
            network = Network(shape, game_config, self.observation, make_encoder=make_encoder)
        games = [GameConfig(self.game, {"size": size}) for size in self.mixed_sizes]
        return network.for_games(games or [game_config])


class NetworkPolicy(MaskableActorCriticPolicy):
    """Keeps SB3's interface, with no distribution objects and no checks on the way."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        network: Network | NetworkDescription,
    ) -> None:
        super().__init__(observation_space, action_space, lr_schedule)
        self.arguments = {"network": network}
        self.network = network = network if isinstance(network, Network) else network.build()
        self.optimizer = make_optimizer(network, lr_schedule(1))
        # Callbacks find a user's class where SB3 has it. It is not a second submodule.
        if extractor := getattr(network.encoder, "extractor", None):
            for prefix in ("", "pi_", "vf_"):
                vars(self)[f"{prefix}features_extractor"] = extractor

    def _build(self, lr_schedule: Schedule) -> None:
        """Build nothing: the network is given."""

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return {
            "observation_space": self.observation_space,
            "action_space": self.action_space,
            "lr_schedule": self._dummy_schedule,
        } | self.arguments

    def _logits_and_values(self, observations: Any, method: str) -> tuple[Tensor, Tensor]:
        if self.network.memory_size:
            raise InputError(
                f'"{method}" takes no memory, so it cannot serve a recurrent network. Use '
                '"predict" with its state; play or train the run\'s folder with mazemage.'
            )
        flat = observations.flatten(1).float()
        return self.network.heads(flat, flat[:, :0])

    def _log_probs(self, logits: Tensor, masks: Any) -> Tensor:
        legal = torch.as_tensor(True if masks is None else masks, device=logits.device).bool()
        return masked_log_probs(logits, legal.reshape(-1, legal.shape[-1] if legal.ndim else 1))

    def _pick(self, log_probs: Tensor, *, deterministic: bool) -> Tensor:
        if deterministic:
            return log_probs.argmax(0)
        drawn = sample(log_probs.detach().cpu().numpy(), torch.rand(log_probs.shape[1]).numpy())
        return torch.as_tensor(drawn, device=log_probs.device)

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Array | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Give actions, values and log probabilities."""
        logits, values = self._logits_and_values(obs, "forward")
        log_probs = self._log_probs(logits, action_masks)
        actions = self._pick(log_probs, deterministic=deterministic)
        return actions, values[:, None], log_probs.gather(0, actions[None])[0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Give values, log probabilities and entropies."""
        logits, values = self._logits_and_values(obs, "evaluate_actions")
        log_probs = self._log_probs(logits, action_masks)
        return values[:, None], log_probs.gather(0, actions.long()[None])[0], entropy_of(log_probs)

    def get_distribution(self, obs: Any, action_masks: Array | None = None) -> MaskableDistribution:
        """Give SB3's distribution object, for callbacks that want one."""
        logits, _ = self._logits_and_values(obs, "get_distribution")
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        distribution.apply_masking(action_masks)
        return distribution

    def predict_values(self, obs: Any) -> Tensor:
        """Give values."""
        return self._logits_and_values(obs, "predict_values")[1][:, None]

    @torch.no_grad()
    def predict(
        self,
        observation: Any,
        state: tuple[Array, ...] | None = None,
        episode_start: Array | None = None,
        deterministic: bool = False,
        action_masks: Array | None = None,
    ) -> tuple[Array, tuple[Array, ...] | None]:
        """Pick actions. A recurrent network passes its memory in `state`, as SB3's own do."""
        if action_masks is None:
            raise InputError(
                "pass action_masks, or the action may be illegal. To evaluate, use sb3-contrib's "
                "MaskableEvalCallback or its evaluate_policy."
            )
        self.set_training_mode(False)
        tensor, batched = self.obs_to_tensor(observation)
        observations = cast("Tensor", tensor).flatten(1).float()
        memory = torch.zeros(len(observations), self.network.memory_size, device=self.device)
        if state is not None:
            continuing = (
                1 if episode_start is None else ~np.asarray(episode_start, bool).reshape(-1, 1)
            )
            memory = torch.as_tensor(state[0] * continuing, dtype=torch.float32, device=self.device)
        logits, _, memory = self.network(observations, memory)
        log_probs = self._log_probs(logits, action_masks)
        actions = self._pick(log_probs, deterministic=deterministic).cpu().numpy()
        state = (memory.cpu().numpy(),) if self.network.memory_size else None
        return (actions if batched else actions[0]), state
