"""The optimisers that `network.optimizer` names."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from mazemage.agents.neural.networks import Network

_ADAM_EPSILON = 1e-5
_MOMENTUM = 0.9
_STEP_SIZE = 0.3
"""The root mean square of a step, as a share of the learning rate. Adam's is about the same."""


@contextmanager
def _flushing_subnormals() -> Iterator[None]:
    """Round subnormal numbers to 0 in this thread. Arithmetic on them is many times slower.

    The moments of a weight whose gradient stays 0 decay into them.
    """
    was_flushing = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(was_flushing)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Bring the singular values near 1, by Muon's five Newton-Schulz iterations."""
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


class Adam(torch.optim.Adam):
    """Torch's, without the cost of subnormal numbers."""

    @_flushing_subnormals()
    def step(self, closure: Any = None) -> Any:
        """Take one step, and give the loss that `closure` computes, if there is one."""
        return super().step(closure)


class Muon(torch.optim.Adam):
    """Steps each hidden matrix along its orthogonalised Nesterov momentum, and the rest by Adam.

    It has one group of parameters, as Stable-Baselines3 expects. Torch's own Muon needs a newer
    torch, and takes no stack of matrices.
    """

    dtype = torch.float32
    """Of the orthogonalisation."""

    def __init__(self, network: Network, rate: float) -> None:
        layers = [each for mlp in network.head_mlps() for each in list(mlp)[:-1]]
        hidden = [each.weight for each in layers if isinstance(each, nn.Linear)]
        chosen = {*network.encoder.hidden_matrices(), *hidden}
        parameters = list(network.parameters())
        places = [at for at, each in enumerate(parameters) if each in chosen]
        group = {"params": parameters, "matrices": places}
        super().__init__([group], rate, eps=_ADAM_EPSILON, fused=True)
        self.dtype = torch.bfloat16 if network.learns_in_bfloat16 else torch.float32

    @_flushing_subnormals()
    def step(self, closure: Any = None) -> Any:
        """Take one step, and give the loss that `closure` computes, if there is one."""
        loss = closure() if closure else None
        group = self.param_groups[0]
        matrices = (group["params"][at] for at in group["matrices"])
        gradients = {each: each.grad for each in matrices if each.grad is not None}
        for matrix in gradients:
            matrix.grad = None  # so that Adam passes it over
        super().step()
        for matrix, gradient in gradients.items():
            matrix.grad = gradient
            self._step_matrix(matrix, gradient, group["lr"])
        return loss

    @torch.no_grad()
    def _step_matrix(self, matrix: Tensor, gradient: Tensor, rate: float) -> None:
        if not (state := self.state[matrix]):
            # Adam looks for a step count in every state that it loads.
            state |= {"step": matrix.new_zeros(()), "momentum": torch.zeros_like(matrix)}
        state["step"] += 1
        momentum = state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
        ahead = gradient.lerp(momentum, _MOMENTUM).reshape(-1, *matrix.shape[-2:])
        scale = rate * _STEP_SIZE * max(matrix.shape[-2:]) ** 0.5
        matrix.sub_(_orthogonalised(ahead.to(self.dtype)).view_as(matrix), alpha=scale)


def make_optimizer(network: Network, rate: float) -> torch.optim.Optimizer:
    """Make the optimiser that the network's config names, for all its parameters."""
    if network.optimizer_name == "adam":
        fused = all(each.is_floating_point() for each in network.parameters())
        return Adam(network.parameters(), rate, eps=_ADAM_EPSILON, fused=fused)
    return Muon(network, rate)
