"""The networks that bots play from: an encoder, perhaps with a memory, and two heads."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from copy import deepcopy
from functools import cached_property
from math import prod
from typing import Any, Self

import torch
from torch import Tensor, nn

from mazemage.agents.neural.architecture import Architecture, Heads
from mazemage.agents.neural.distributions import masked, masked_log_probs
from mazemage.agents.neural.encoders import Encoder
from mazemage.agents.neural.registry import NetworkKind, find_network_kind
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig

__all__ = ["Architecture", "Network", "blank_network"]

MAX_PARAMETERS = 50_000_000
_EPSILON_IN_PLAY = 0.05
"""How often a bot with action values plays a random action when it samples, as DQN's does."""
_MOST_STEPS_MEASURED = 128
_PLAIN_HEADS = Heads()


def _kind_of(shape: Architecture) -> NetworkKind:
    kind = find_network_kind(shape.kind)
    assert kind is not None
    return kind


class Network(nn.Module):
    """An output for each action and a value, from flat observations."""

    action_values = False
    learns_in_bfloat16 = False

    def __init__(
        self,
        shape: Architecture,
        game_config: GameConfig,
        observation: str,
        heads: Heads = _PLAIN_HEADS,
        make_encoder: Callable[..., Encoder] | None = None,
    ) -> None:
        super().__init__()
        make_encoder = make_encoder or _kind_of(shape).make
        self.encoder: Encoder = make_encoder(shape, game_config, observation)
        self.observation, self.board_sizes = observation, [game_config.spec.size]
        self.observation_size = prod(game_config.observation_shape(observation))
        self.memory_size = self.encoder.memory_size
        self.actor: nn.Module
        self.critic: nn.Module
        self.actor, self.critic = self.encoder.make_heads(shape, len(game_config.spec.actions))
        self.architecture = shape.model_dump()
        self.optimizer_name, self.action_values = shape.optimizer, heads.action_values
        for mlp in self.head_mlps() if heads.layer_norm else ():
            for at in range(len(mlp) - 2, 0, -2):
                mlp.insert(at, nn.LayerNorm(shape.hidden[at // 2]))

    def for_games(self, games: Iterable[GameConfig]) -> Self:
        """Give a network that shares these weights, and reads these games' sizes of board.

        Among mixed sizes, an observation is padded with zeros to the largest, and then ends in its
        board's size. A memory is padded too.
        """
        by_size = {each.spec.size: each for each in sorted(games, key=lambda g: g.spec.size or 0)}
        if list(by_size) == self.board_sizes:
            return self
        with torch.inference_mode(False):
            other = deepcopy(self, {id(each): each for each in self.parameters()})
            other.encoder.read_sizes(chosen := list(by_size.values()))
        largest = prod(chosen[-1].observation_shape(self.observation))
        other.observation_size = largest + (len(chosen) > 1)
        other.board_sizes, other.memory_size = list(by_size), other.encoder.memory_size
        vars(other).pop("activation_bytes", None)
        return other

    def head_mlps(self) -> list[nn.Sequential]:
        """Give the MLPs that the two heads consist of."""
        modules = [*self.actor.modules(), *self.critic.modules()]
        return [each for each in modules if isinstance(each, nn.Sequential)]

    @cached_property
    def head_weights(self) -> int:
        """How many parameters the policy and the value have."""
        return sum(each.numel() for head in (self.actor, self.critic) for each in head.parameters())

    @cached_property
    def multiply_adds(self) -> int | None:
        """About the work that torch does on one observation. None if a batch must stay whole."""
        in_encoder = self.encoder.multiply_adds()
        return None if in_encoder is None else in_encoder + self.head_weights

    @cached_property
    def activation_bytes(self) -> int:
        """About the memory that one observation takes on its way through the network and back."""
        # Each tensor that is kept has a gradient of its own size.
        kept = self._kept_for_gradient(
            lambda observations, memory: self(observations[0], memory), 1
        )
        return 2 * kept + 4 * (self.observation_size + self.memory_size)

    def minibatch_bytes(self, length: int) -> int:
        """Give the same for one step among the sequences of a minibatch."""
        if not self.encoder.reads_sequences:
            return self.activation_bytes

        def run(observations: Tensor, memory: Tensor) -> Any:
            starts = torch.zeros(observations.shape[:2])
            features = self.encoder.forward_sequence(observations, memory, starts)
            return self.heads_on(features.flatten(0, 1))

        steps = min(length, _MOST_STEPS_MEASURED)
        kept = 2 * self._kept_for_gradient(run, steps) + 4 * self.memory_size
        return kept // steps + 4 * self.observation_size

    def _kept_for_gradient(self, run: Callable[[Tensor, Tensor], Any], steps: int) -> int:
        """Count the bytes that so many steps of one game leave for the backward pass."""
        # No game gives an observation of zeros alone, and a user's class may divide by its sum.
        make = torch.rand if hasattr(self.encoder, "extractor") else torch.zeros

        def kept(games: int) -> int:
            sizes: dict[int, int] = {}

            def keep(tensor: Tensor) -> Tensor:
                if tensor.layout == torch.strided:
                    sizes[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
                return tensor.detach()

            memory = torch.zeros(games, self.memory_size, requires_grad=True)
            with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
                run(make(steps, games, self.observation_size), memory)
            return sum(sizes.values())

        with torch.inference_mode(False), torch.enable_grad(), torch.random.fork_rng(devices=[]):
            return (kept(4) - kept(2)) // 2  # The difference leaves the weights out.

    def heads(self, observations: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Give unmasked outputs and values, from a memory that includes these observations."""
        return self.heads_on(self.encoder(observations, memory))

    def heads_on(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Give unmasked outputs and values, from the encoder's features."""
        if torch.is_autocast_enabled(features.device.type):
            features = features.bfloat16()
        return self.actor(features), self.critic(features).float()[:, 0]

    def forward(self, observations: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Give unmasked outputs, values and the next memory, which may have no columns."""
        memory = self.encoder.remember(observations, memory)
        return (*self.heads(observations, memory), memory)

    def with_masks(self, outputs: Tensor, values: Tensor, masks: Tensor) -> Tensor:
        """Turn unmasked outputs into masked logits, or masked action values.

        Action values are dueling ones, Q = V + A - max A over the legal actions. So V is the
        greedy value, which lets a target bootstrap where there is no mask, as at a cut-off.
        """
        if self.action_values:
            outputs = outputs + (values - masked(outputs, masks).amax(1))[:, None]
        return masked(outputs, masks)

    def evaluate(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Give masked outputs and values for single steps, such as those of a replay buffer."""
        if self.memory_size:
            raise InputError(
                "a network with a memory cannot be evaluated on single steps. Learn from "
                'rollout.minibatches(), or leave "network.memory" out.'
            )
        outputs, values = self.heads(observations, observations[:, :0])
        return self.with_masks(outputs, values, masks), values

    def log_probs(self, outputs: Tensor, masks: Tensor) -> Tensor:
        """Give the `(actions, games)` log probabilities with which a bot samples."""
        if self.action_values:
            actions = torch.arange(masks.shape[1], device=masks.device)
            greedy = masked(outputs, masks).argmax(1, keepdim=True) == actions
            at_random = _EPSILON_IN_PLAY / masks.sum(1, keepdim=True)
            outputs = (at_random + (1 - _EPSILON_IN_PLAY) * greedy).log()
        return masked_log_probs(outputs, masks)


def blank_network(
    shape: Architecture, game_config: GameConfig, observation: str, heads: Heads = _PLAIN_HEADS
) -> Network:
    """Make a network to load weights into, with no random numbers spent, and check its size."""
    place: AbstractContextManager[Any] = torch.device("meta")
    if _kind_of(shape).extractor:
        # A user's class may run itself as it is made, or hold tensors that no file does.
        place = torch.random.fork_rng(devices=[])
    with place:
        network = Network(shape, game_config, observation, heads)
    size = sum(parameter.numel() for parameter in network.parameters())
    if size > MAX_PARAMETERS:
        cause = f"the network has {size:,} parameters, over the limit of {MAX_PARAMETERS:,}."
        raise InputError(f'{cause} Make "hidden", or its other sizes, smaller.')
    return network.eval()
