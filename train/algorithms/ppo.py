"""PPO, as MaskablePPO computes it, with recurrent networks and imitation."""

import re
from typing import Any, cast

import torch
from pydantic import Field, ValidationInfo
from stable_baselines3.common.utils import explained_variance
from torch import Tensor, nn

from mazemage.agents.neural.distributions import entropy_of, log_probs_of, sample
from mazemage.agents.neural.nested_state import load_optimizer
from mazemage.common.errors import FaultError, printable
from mazemage.train.algorithms.base import Algorithm, Metrics
from mazemage.train.algorithms.sb3.model import Annealing, CollectorModel
from mazemage.train.collector import Collector
from mazemage.train.rollout import Minibatch, Rollout

Terms = dict[str, Tensor]
"""Scalars, by the names that they are logged under."""
_KL_TOLERANCE = 1.5
"""As in SB3, an update ends when the KL divergence is over `target_kl` times this."""


class PPO(CollectorModel):
    """Reads each hyperparameter from MaskablePPO's attribute, which a callback may change.

    While it imitates, the cross-entropy to the teacher's actions replaces the clipped objective.
    The learner still picks the actions, so the value function learns the learner's own returns.
    """

    class Settings(Algorithm.Settings):
        """PPO's hyperparameters. All but `anneal_to` are MaskablePPO's, with other defaults."""

        n_epochs: int = Field(1, ge=1, le=100)
        """Passes over each rollout."""
        learning_rate: float = Field(2e-3, gt=0, le=1)
        """The optimiser's step size at the start."""
        ent_coef: float = Field(0.01, ge=0, le=10)
        """The weight of the entropy bonus at the start."""
        anneal_to: float = Field(0.05, ge=0, le=1)
        """Those two fall linearly to this fraction of their start. 1 keeps them constant."""
        gamma: float = Field(0.98, ge=0, le=1)
        """The discount factor."""
        gae_lambda: float = Field(0.6, ge=0, le=1)
        """GAE's lambda: 0 gives one-step TD errors as advantages, and 1 Monte Carlo ones."""
        clip_range: float = Field(0.2, gt=0, le=10)
        """The probability ratio is clipped to 1 ± this."""
        vf_coef: float = Field(0.5, ge=0, le=100)
        """The weight of the value loss."""
        max_grad_norm: float = Field(0.5, gt=0, le=1e6)
        """Gradients are scaled down to this norm."""
        clip_range_vf: float | None = Field(None, gt=0, le=1e6)
        """If given, the change in each value is clipped to ± this."""
        normalize_advantage: bool = True
        """Whether each minibatch's advantages are scaled to mean 0 and standard deviation 1."""
        target_kl: float | None = Field(None, gt=0, le=1e6)
        """If given, an update ends once the approximate KL divergence is over 1.5 times this."""

        @classmethod
        def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
            """Refuse SB3's and RL Zoo's schedules, and say what takes their place."""
            for key, value in data.items():
                linear = re.fullmatch(r"lin_(.+)", value, re.I) if isinstance(value, str) else None
                if linear or callable(value):
                    start = printable(linear[1]) if linear else "its first value"
                    fix = "It stays constant, unless a callback changes it."
                    if key in ("learning_rate", "ent_coef"):
                        fix = (
                            '"learning_rate" and "ent_coef" both fall linearly to "ppo.anneal_to" '
                            "times their start, so set that to 0 for RL Zoo's lin_ schedule."
                        )
                    raise FaultError(f"a schedule is not read. Write {start}. {fix}", key)
            return data

    imitates = True

    def __init__(self, collector: Collector) -> None:
        settings = cast("PPO.Settings", collector.settings)
        keywords = settings.model_dump(exclude={"anneal_to"})
        keywords["learning_rate"] = Annealing(settings.learning_rate, settings.anneal_to)
        super().__init__(collector, **keywords)
        self.entropy_schedule = Annealing(settings.ent_coef, settings.anneal_to)

    def act(self, outputs: Tensor, masks: Tensor) -> Tensor:
        """Sample each env's action, and keep its log probability."""
        log_probs, buffer = log_probs_of(outputs).cpu().numpy(), self.rollout_buffer
        actions = sample(log_probs, self.collector.rng.random(self.n_envs))
        buffer.log_probs[buffer.pos] = log_probs[actions, range(self.n_envs)]
        buffer.pos += 1
        return torch.from_numpy(actions)

    def update(self, rollout: Rollout) -> Metrics:
        """Learn from the advantages and returns that SB3 has put in the buffer."""
        self._update_learning_rate(self.policy.optimizer)
        if self.entropy_schedule:
            vars(self)["ent_coef"] = self._now(self.entropy_schedule)
        history, buffer = self._optimise(rollout), self.rollout_buffer
        means = torch.tensor([list(each.values()) for each in history]).mean(0)
        self.logger.record("train/n_updates", self._n_updates, exclude="tensorboard")
        scheduled = ("ent_coef", "clip_range", "clip_range_vf")
        now = {name: self._now(getattr(self, name)) for name in scheduled}
        return {
            **dict(zip(history[0], means.tolist(), strict=True)),
            **{name: value for name, value in now.items() if value is not None},
            "explained_variance": explained_variance(buffer.values.ravel(), buffer.returns.ravel()),
        }

    def _now(self, setting: Any) -> Any:
        """Read a hyperparameter that may be a schedule."""
        return setting(self._current_progress_remaining) if callable(setting) else setting

    def _optimise(self, rollout: Rollout) -> list[dict[str, float]]:
        """Take a gradient step on each minibatch of each epoch, or until `target_kl` is passed."""
        history, buffer = [], self.rollout_buffer
        parameters = list(self.policy.parameters())
        columns = buffer.log_probs, buffer.advantages, buffer.values, buffer.returns
        targets = torch.stack([buffer.to_torch(each) for each in columns], dim=2)
        for epoch in range(self.n_epochs):
            self._n_updates += 1
            for batch in rollout.minibatches(self.batch_size or buffer.returns.size):
                terms = self._loss_terms(batch, rollout.teacher_actions, targets)
                history.append({name: each.item() for name, each in terms.items()})
                kl = history[-1].get("approx_kl", 0)
                if self.target_kl is not None and kl > _KL_TOLERANCE * self.target_kl:
                    if self.verbose:
                        print(f"Epoch {epoch} stops early: the KL divergence is {kl:.2f}.")
                    return history
                for parameter in parameters:
                    parameter.grad = None
                terms["loss"].backward()
                nn.utils.clip_grad_norm_(parameters, self.max_grad_norm)
                self.policy.optimizer.step()
        return history

    def _loss_terms(self, batch: Minibatch, labels: Tensor | None, targets: Tensor) -> Terms:
        old_log_probs, advantages, old_values, returns = batch.take(targets).T.contiguous()
        log_probs, values = log_probs_of(batch.outputs), batch.values
        if labels is None:
            log_ratio = log_probs.gather(0, batch.actions[None])[0] - old_log_probs
            policy_loss, terms = self._clipped_objective(log_ratio, advantages)
        else:
            policy_loss = -log_probs.gather(0, batch.take(labels)[None]).mean()
            accuracy = (log_probs.argmax(0) == batch.take(labels)).float().mean()
            terms = {"imitation/loss": policy_loss, "imitation/accuracy": accuracy}
        if (clip := self._now(self.clip_range_vf)) is not None:
            values = old_values + (values - old_values).clamp(-clip, clip)
        value_loss = nn.functional.mse_loss(values, returns)
        entropy_loss = -entropy_of(log_probs).mean()
        loss = policy_loss + self.ent_coef * entropy_loss + self.vf_coef * value_loss
        return terms | {"value_loss": value_loss, "entropy_loss": entropy_loss, "loss": loss}

    def _clipped_objective(self, log_ratio: Tensor, advantages: Tensor) -> tuple[Tensor, Terms]:
        if self.normalize_advantage and len(advantages) > 1:
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        ratio, clip = log_ratio.exp(), self._now(self.clip_range)
        clipped = ratio.clamp(1 - clip, 1 + clip)
        loss = -torch.min(advantages * ratio, advantages * clipped).mean()
        with torch.no_grad():
            return loss, {
                "policy_gradient_loss": loss,
                "approx_kl": (ratio - 1 - log_ratio).mean(),
                "clip_fraction": (ratio != clipped).float().mean(),
            }

    def state_dict(self) -> dict[str, Any]:
        """Give the optimiser's moments by weight. What callbacks have changed is not stored."""
        state = self.policy.optimizer.state
        weights = self.policy.network.named_parameters()
        return {name: dict(state[each]) for name, each in weights if "step" in state.get(each, {})}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Take back what `state_dict` gave."""
        names = [name for name, _ in self.policy.network.named_parameters()]
        moments = {names.index(name): each for name, each in state.items()}
        optimizer = self.policy.optimizer
        load_optimizer(optimizer, optimizer.state_dict() | {"state": moments})
