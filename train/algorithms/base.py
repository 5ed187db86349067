"""The base class of all algorithms."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, Self, SupportsFloat

import torch
from torch import Tensor

from mazemage.agents.neural.distributions import sample
from mazemage.agents.neural.networks import Network
from mazemage.common.errors import InputError
from mazemage.train.algorithms.optimizers import make_optimizer
from mazemage.train.collector import Collector, RolloutSettings
from mazemage.train.rollout import Rollout

Metrics = Mapping[str, SupportsFloat]
Collect = Callable[[], Rollout | None]
"""Plays a rollout. It gives None if a callback stops the run first."""


class Algorithm:
    """A learning method: its settings, how it explores, and its update.

    The runner makes it as `cls(network, settings)`, then calls `act` for each step and `update`
    for each rollout.
    """

    class Settings(RolloutSettings):
        """The config's section under the algorithm's name."""

    action_values: ClassVar[bool] = False
    """Set it to get action values from the network, instead of logits."""
    layer_norm: ClassVar[bool] = False
    """Set it to get LayerNorm after each of the heads' hidden layers."""
    imitates: ClassVar[bool] = False
    """Set it if `update` learns from `rollout.teacher_actions`. Otherwise `imitate` is refused."""
    progress: float = 0.0
    """The fraction of the run's `steps` that have been played, for schedules."""

    def __init__(self, network: Network, settings: Any) -> None:
        self.network, self.settings = network, settings

    def make_optimizer(self, learning_rate: float) -> torch.optim.Optimizer:
        """Make the optimiser that the config's `network.optimizer` names."""
        return make_optimizer(self.network, learning_rate)

    def act(self, outputs: Tensor, masks: Tensor) -> Tensor:
        """Choose a legal action for each env. By default, sample as the saved bot would."""
        log_probs = self.network.log_probs(outputs, masks).cpu().numpy()
        return torch.from_numpy(sample(log_probs, torch.rand(len(outputs)).numpy()))

    def update(self, rollout: Rollout) -> Metrics | None:
        """Learn from a rollout, and return numbers by name, which are logged under `train/`."""
        raise NotImplementedError

    def state_dict(self) -> dict[str, Any]:
        """Give what a checkpoint stores: by default every attribute that the subclass has set."""
        given = ("network", "settings", "progress")
        return {name: value for name, value in vars(self).items() if name not in given}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Take back what `state_dict` gave."""
        vars(self).update(state)

    # The rest is not public: an algorithm that is a Stable-Baselines3 model replaces it.

    @classmethod
    def for_run(cls, collector: Collector, callbacks: Sequence[Any]) -> Self:
        """Make the algorithm of a run."""
        if callbacks:
            raise InputError(
                f"{cls.__qualname__} is no Stable-Baselines3 model, so it takes no callbacks. "
                "To follow or stop the run, pass a listener."
            )
        return cls(collector.network, collector.settings)

    @contextmanager
    def collecting(self, collector: Collector, logger: Any, steps: int) -> Iterator[Collect]:
        """Give what plays each rollout of a run, until it has so many steps."""
        yield partial(collector.collect, self.act)
