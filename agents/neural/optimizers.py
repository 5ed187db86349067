"""Adam, and Muon for a network's hidden matrices."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

_ADAM_EPSILON = 1e-5
_ADAM_MOMENTS = ("exp_avg", "exp_avg_sq")
_ADAM_SETTINGS = ("lr", "eps", "weight_decay", "amsgrad", "maximize", "fused")
_MOMENTUM = 0.9
_STEP_SIZE = 0.3
"""The root mean square of a step, as a share of the learning rate. Adam's is about the same."""


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Bring the singular values near 1, by Muon's five Newton-Schulz iterations."""
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


class Adam(torch.optim.Adam):
    """Torch's fused Adam, without the two methods that take seconds to import torch's compiler."""

    def __init__(self, parameters: Iterable[nn.Parameter], rate: float, **more: Any) -> None:
        super().__init__([{"params": list(parameters)} | more], rate, eps=_ADAM_EPSILON, fused=True)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        """Add a group. The first is our own, and needs no checks."""
        if self.param_groups:
            super().add_param_group(param_group)
        else:
            self.param_groups.append(self.defaults | param_group)

    def step(self, closure: Any = None) -> Any:
        """Take one step, and give the loss that `closure` computes, if there is one."""
        with torch.enable_grad():
            loss = closure() if closure else None
        with torch.no_grad():
            for group in self.param_groups:
                self._step_group(group, [each for each in group["params"] if each.grad is not None])
        return loss

    def _step_group(self, group: dict[str, Any], parameters: list[Any]) -> None:
        moments = (*_ADAM_MOMENTS, "max_exp_avg_sq") if group["amsgrad"] else _ADAM_MOMENTS
        states = [self.state[each] for each in parameters]
        for parameter, state in zip(parameters, states, strict=True):
            if not state:
                state["step"] = parameter.new_zeros((), dtype=torch.float32)
                state |= {name: torch.zeros_like(parameter) for name in moments}
        first, second, largest, steps = (
            [state[name] for state in states if name in state]
            for name in (*_ADAM_MOMENTS, "max_exp_avg_sq", "step")
        )
        settings = {key: group[key] for key in _ADAM_SETTINGS}
        settings["beta1"], settings["beta2"] = group["betas"]
        gradients = [each.grad for each in parameters]
        adam(parameters, gradients, first, second, largest, steps, **settings)


class Muon(Adam):
    """Steps each of `matrices` along its orthogonalised Nesterov momentum, and the rest by Adam.

    It has one group of parameters, as Stable-Baselines3 expects. Torch's own Muon needs a newer
    torch, and takes no stack of matrices.
    """

    def __init__(
        self, parameters: Iterable[nn.Parameter], matrices: Iterable[Tensor], rate: float
    ) -> None:
        parameters, chosen = list(parameters), set(matrices)
        places = [at for at, each in enumerate(parameters) if each in chosen]
        super().__init__(parameters, rate, matrices=places)

    def _step_group(self, group: dict[str, Any], parameters: list[Any]) -> None:
        matrices = {group["params"][at] for at in group.get("matrices", ())}
        super()._step_group(group, [each for each in parameters if each not in matrices])
        for matrix in (each for each in parameters if each in matrices):
            self._step_matrix(matrix, matrix.grad, group["lr"])

    def _step_matrix(self, matrix: Tensor, gradient: Tensor, rate: float) -> None:
        if not (state := self.state[matrix]):
            # Adam looks for a step count in every state that it loads.
            state |= {"step": matrix.new_zeros(()), "momentum": torch.zeros_like(matrix)}
        state["step"] += 1
        momentum = state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
        ahead = gradient.lerp(momentum, _MOMENTUM).reshape(-1, *matrix.shape[-2:])
        scale = rate * _STEP_SIZE * max(matrix.shape[-2:]) ** 0.5
        matrix.sub_(_orthogonalised(ahead).view_as(matrix), alpha=scale)
