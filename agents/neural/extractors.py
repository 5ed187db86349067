"""A user's Stable-Baselines3 features extractor as an encoder, with all that it gives checked."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import deepcopy
from math import prod
from typing import Any

import torch
from torch import Tensor, nn

from mazemage.agents.neural.architecture import Architecture
from mazemage.agents.neural.encoders import Encoder, is_exporting
from mazemage.common.errors import InputError, quoted
from mazemage.common.plugins import running_users_code
from mazemage.envs.adapters.common import observation_space
from mazemage.envs.core.game_config import GameConfig

_Call = Callable[[Tensor], Tensor]
_TRIED_STARTS = [[0, 0, 0, 0, 0, 0], [1, 0, 0, 1, 1, 0]]
_TOLERANCE = 1e-3


def _blaming(label: str, doing: str) -> AbstractContextManager[None]:
    return running_users_code(f"{label}, in {doing},")


def _addresses(module: nn.Module) -> set[int]:
    tensors = [each for each in (*module.parameters(), *module.buffers()) if not each.is_sparse]
    return {each.untyped_storage().data_ptr() for each in tensors if each.numel()}


class _CheckedGradient(torch.autograd.Function):
    """Keeps a call's graph apart, so that a fault in its gradient is known to be its own."""

    @staticmethod
    def forward(context: Any, label: str, call: _Call, memory: Tensor, *weights: Tensor) -> Tensor:
        with torch.enable_grad():
            context.inputs = [memory.detach().requires_grad_(), *weights]
            output = call(context.inputs[0])
        context.label, context.output = label, output
        return output.detach()

    @staticmethod
    def backward(context: Any, *d_output: Tensor) -> tuple[Tensor | None, ...]:
        if not context.output.requires_grad:
            return (None,) * (2 + len(context.inputs))
        with _blaming(context.label, "the backward pass"):
            found = torch.autograd.grad(
                context.output, context.inputs, d_output, retain_graph=True, allow_unused=True
            )
        finite = all(each is None or each.isfinite().all() for each in found)
        if not finite and d_output[0].isfinite().all():
            raise InputError(
                f"{context.label} gave a NaN or infinite gradient. Look for a root, a logarithm "
                "or a division at 0."
            )
        return None, None, *found


class ExtractorEncoder(Encoder):
    """Runs the user's class in float32, on copies of its inputs."""

    def __init__(
        self, cls: type, shape: Architecture, game_config: GameConfig, observation: str
    ) -> None:
        super().__init__(0)
        self.label = f"the network {quoted(shape.kind)} (class {cls.__qualname__})"
        self.misfit_advice = f"Has {self.label} changed since the file was written?"
        self.cls, self.memory_size = cls, shape.memory
        space = observation_space(game_config, observation)
        self.observation_shape = space.shape
        memory = {"memory": shape.memory} if shape.memory else {}

        def make() -> nn.Module:
            with _blaming(self.label, "__init__"):
                made: nn.Module = cls(deepcopy(space), **deepcopy(shape.args), **memory)
                self.width = int(made.features_dim)  # type: ignore[arg-type]
            return made

        self.extractor, other = make(), make()
        observations = torch.rand(2, *self.observation_shape).flatten(1)

        def features_with(extractor: nn.Module) -> Tensor:
            """Run it, which also makes its lazy layers."""
            self.extractor = extractor.eval()
            with torch.no_grad(), torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(0)
                memory = self.remember(observations, torch.zeros(2, self.memory_size))
                return self.forward(observations, memory)

        first = self.extractor
        expected = features_with(first)
        features_with(other)
        if _addresses(first) & _addresses(other):
            first, other = self._unshared(first, observations), self._unshared(other, observations)
        with _blaming(self.label, "saving and loading its state_dict"):
            other.load_state_dict(first.state_dict())
        if not torch.allclose(features_with(other), expected, atol=1e-5):
            raise InputError(
                f"{self.label} gives other features when it is made again with the same weights, "
                "so a saved bot would differ. Keep each random tensor as a parameter or a buffer."
            )
        self.extractor, self.reads_sequences = first, hasattr(first, "forward_sequence")
        if self.reads_sequences:
            self._check_sequence_form()

    @torch.no_grad()
    def _check_sequence_form(self) -> None:
        """Refuse a class that would learn one function and play another."""
        if not self.memory_size:
            raise InputError(f"{self.label} has forward_sequence, so it needs remember too.")
        generator, starts = torch.Generator().manual_seed(0), torch.tensor(_TRIED_STARTS).T.float()
        observations = torch.rand(*starts.shape, prod(self.observation_shape), generator=generator)
        memory = self.remember(observations[-1], torch.zeros(starts.shape[1], self.memory_size))
        by_step = super().forward_sequence(observations, memory, starts)
        gap = (self.forward_sequence(observations, memory, starts) - by_step).abs().max()
        if gap > _TOLERANCE * (1 + by_step.abs().max()):
            raise InputError(
                f"{self.label} gives features from forward_sequence that differ by {gap:.2g} from "
                "those of remember and forward. Begin with the given memory. A start clears it."
            )

    def _unshared(self, extractor: nn.Module, observations: Tensor) -> nn.Module:
        """Copy an extractor that holds a module made outside it, which all bots would share."""
        with _blaming(self.label, "deepcopy"):
            copy: Any = deepcopy(extractor)
        inputs = [observations.reshape(-1, *self.observation_shape).clone()]
        with torch.enable_grad():
            if self.memory_size:
                inputs.append(copy.remember(inputs[0].clone(), torch.zeros(2, self.memory_size)))
            total = copy(*inputs).sum()
        shared = [each for each in extractor.parameters() if each.requires_grad]
        if shared and total.requires_grad:
            gradients = torch.autograd.grad(total, shared, allow_unused=True)
            if any(each is not None for each in gradients):
                raise InputError(
                    f"{self.label} uses a module that was made outside it, and not through self, "
                    "so all its bots would share those weights. Make the module in __init__."
                )
        unshared: nn.Module = copy
        return unshared

    def _call(
        self, method: str, width: int, observations: Tensor, memory: Tensor, *more: Tensor
    ) -> Tensor:
        def call(memory: Tensor) -> Tensor:
            inputs = [observations.unflatten(-1, self.observation_shape).clone()]
            inputs += [memory.clone(), *more] if self.memory_size else []
            function = self.extractor if method == "forward" else getattr(self.extractor, method)
            with _blaming(self.label, method), torch.autocast(memory.device.type, enabled=False):
                output = function(*inputs)
            return self._checked(output, method, (*observations.shape[:-1], width))

        if not torch.is_grad_enabled() or is_exporting():
            return call(memory)
        weights = [each for each in self.extractor.parameters() if each.requires_grad]
        output: Tensor = _CheckedGradient.apply(self.label, call, memory, *weights)  # type: ignore[no-untyped-call]
        return output

    def _checked(self, output: object, method: str, shape: tuple[int, ...]) -> Tensor:
        if isinstance(output, Tensor) and is_exporting():
            return output.float()
        if not isinstance(output, Tensor) or output.shape != shape:
            given = tuple(output.shape) if isinstance(output, Tensor) else type(output).__name__
            size = "memory" if method == "remember" else "features_dim"
            rows = "steps, games" if method == "forward_sequence" else "observations"
            wanted = f"a tensor of shape ({rows}, {size}), here {shape}"
            raise InputError(f"{self.label} returned {given} from {method}. It must be {wanted}.")
        output = output.float()
        if not output.isfinite().all():
            raise InputError(
                f"{self.label} returned a NaN or an infinity from {method}. If its arithmetic is "
                "sound, try a lower learning rate."
            )
        return output

    def multiply_adds(self) -> None:
        """Keep batches whole, since the class may normalise over them, or draw random numbers."""

    def remember(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the memory after one more observation."""
        if not self.memory_size:
            return memory
        return self._call("remember", self.memory_size, observations, memory)

    def forward(self, observations: Tensor, memory: Tensor) -> Tensor:
        """Give the class's features."""
        return self._call("forward", self.width, observations, memory)

    def forward_sequence(self, observations: Tensor, memory: Tensor, starts: Tensor) -> Tensor:
        """Give the features of whole sequences, in one call if the class has such a method."""
        if not self.reads_sequences:
            return super().forward_sequence(observations, memory, starts)
        return self._call("forward_sequence", self.width, observations, memory, starts != 0)
