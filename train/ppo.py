"""MaskablePPO with all that is not arithmetic taken out, and with memory."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance
from torch import Tensor

from mazemage.agents.neural.distributions import entropy_of, masked_log_probs, sample
from mazemage.agents.neural.networks import Network
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.train.buffer import InPlaceBuffer, Minibatch
from mazemage.train.config import Config, Ppo
from mazemage.train.games import TrainingGames
from mazemage.train.policy import NetworkPolicy

_METRICS = (
    "policy_gradient_loss",
    "value_loss",
    "entropy_loss",
    "approx_kl",
    "clip_fraction",
    "loss",
)


class DivergedError(InputError):
    """The loss is no longer a number."""


def uses_bfloat16(config: Config) -> bool:
    """Decide the precision. Where bfloat16 is only emulated, it is far slower than float32."""
    if config.precision != "auto":
        return config.precision == "bfloat16"
    checks = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    return config.device == "cpu" and any(getattr(torch.cpu, name, bool)() for name in checks)


class Annealing:
    """The share of a start value that is left, given the share of the run that is."""

    def __init__(self, start: float, settings: Ppo) -> None:
        self.start, self.end = start, start * settings.anneal_to

    def __call__(self, remaining: float) -> float:
        """Give the value now."""
        return self.end + (self.start - self.end) * max(remaining, 0.0)


class FastPPO(MaskablePPO):
    """Collects and learns as MaskablePPO does, from its own random generator."""

    policy: NetworkPolicy
    rollout_buffer: InPlaceBuffer

    def __init__(self, config: Config, games: TrainingGames, network: Network) -> None:
        settings = config.ppo
        super().__init__(
            NetworkPolicy,
            games,
            learning_rate=Annealing(settings.learning_rate, settings),
            rollout_buffer_class=InPlaceBuffer,
            policy_kwargs={"network": network.to(config.device)},
            device=config.device,
            **settings.model_dump(exclude={"learning_rate", "anneal_to"}),
        )
        self.games = games
        self.entropy_schedule = Annealing(settings.ent_coef, settings)
        self.bfloat16 = uses_bfloat16(config)
        self.random = np.random.default_rng(config.seed)
        self.memory = torch.zeros(config.envs, network.memory_size, device=self.device)
        self.finished: list[Array] = []
        """The reports of the games that ended in the latest rollout."""

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "games", "finished"]

    def _precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def collect_rollouts(
        self,
        env: Any,
        callback: BaseCallback,
        rollout_buffer: Any,
        n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:
        """Fill the buffer. Callbacks see `actions`, `rewards`, `dones` and `reports` as locals."""
        callback.on_rollout_start()
        buffer, network = self.rollout_buffer, self.policy.network
        buffer.reset()
        buffer.first_memory = self.memory.cpu().clone()
        self.games.observe_into(buffer.seen[0], buffer.legal[0])
        self.finished = []
        dones = np.zeros(self.n_envs, np.bool_)
        for step in range(n_rollout_steps):
            buffer.episode_starts[step] = dones
            actions = self._act(step)
            reports = self.games.step_into(actions, buffer.seen[step + 1], buffer.legal[step + 1])
            buffer.rewards[step] = reports["reward"]
            dones = reports["terminated"] | reports["truncated"]
            self._close_games(step, reports, np.flatnonzero(dones))
            self.num_timesteps += self.n_envs
            rewards = buffer.rewards[step]
            callback.update_locals(
                {"actions": actions, "rewards": rewards, "dones": dones, "reports": reports}
            )
            if not callback.on_step():
                return False
        with torch.no_grad(), self._precision():
            _, last_values, _ = network(self._tensor(buffer.seen[-1]), self.memory)
        buffer.pos, buffer.full = n_rollout_steps, True
        buffer.compute_returns_and_advantage(last_values, dones)
        callback.on_rollout_end()
        return True

    @torch.no_grad()
    def _act(self, step: int) -> Array:
        buffer = self.rollout_buffer
        with self._precision():
            logits, values, self.memory = self.policy.network(
                self._tensor(buffer.seen[step]), self.memory
            )
        masks = self._tensor(buffer.legal[step].view(np.bool_))
        log_probs = masked_log_probs(logits, masks).cpu().numpy()
        actions = sample(log_probs, self.random.random(self.n_envs))
        buffer.actions[step, :, 0] = actions
        buffer.values[step] = values.cpu().numpy()
        buffer.log_probs[step] = np.take_along_axis(log_probs, actions[None], axis=0)[0]
        return actions

    @torch.no_grad()
    def _close_games(self, step: int, reports: Array, ended: Array) -> None:
        """Credit a game that was only cut off with its value, and clear ended games' memories."""
        self.finished.append(reports.take(ended))
        if len(cut := ended[self.finished[-1]["truncated"]]):
            last = self._tensor(self.games.final_observations(cut))
            _, values, _ = self.policy.network(last, self.memory[cut])
            self.rollout_buffer.rewards[step, cut] += self.gamma * values.cpu().numpy()
        if self.memory.shape[1]:
            self.memory[ended] = 0

    def _memories(self, batch: Minibatch) -> Tensor:
        """Run the memory through each run of steps again, so that gradients flow along it."""
        if not batch.memory.shape[1]:
            return batch.observations[:, :0]
        memory, memories, runs = batch.memory, [], len(batch.memory)
        for seen, starts in zip(
            batch.observations.split(runs), batch.starts.split(runs), strict=True
        ):
            memory = self.policy.network.encoder.remember(seen, memory * (1 - starts[:, None]))
            memories.append(memory)
        return torch.cat(memories)

    def _learn_from(self, batch: Minibatch, clip: float) -> Tensor:
        """Take one gradient step, and give the values of _METRICS."""
        with self._precision():
            logits, values = self.policy.network.heads(batch.observations, self._memories(batch))
        log_probs = masked_log_probs(logits, batch.masks)
        log_ratio = log_probs.gather(0, batch.actions[None])[0] - batch.log_probs
        ratio, advantages = log_ratio.exp(), batch.advantages
        if len(advantages) > 1:
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        clipped = ratio.clamp(1 - clip, 1 + clip)
        policy_loss = -torch.min(advantages * ratio, advantages * clipped).mean()
        value_loss = torch.nn.functional.mse_loss(values, batch.returns)
        entropy_loss = -entropy_of(log_probs).mean()
        loss = policy_loss + self.ent_coef * entropy_loss + self.vf_coef * value_loss

        self.policy.optimizer.zero_grad()
        loss.backward()
        parameters = self.policy.optimizer.param_groups[0]["params"]
        torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm, foreach=True)
        self.policy.optimizer.step()
        with torch.no_grad():
            drift = (ratio - 1 - log_ratio).mean(), (ratio != clipped).float().mean()
            return torch.stack([policy_loss, value_loss, entropy_loss, *drift, loss])

    def train(self) -> None:
        """Learn from the rollout."""
        self._update_learning_rate(self.policy.optimizer)
        self.ent_coef = self.entropy_schedule(self._current_progress_remaining)
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        buffer = self.rollout_buffer
        metrics = [
            self._learn_from(batch, clip)
            for _ in range(self.n_epochs)
            for batch in buffer.minibatches(self.batch_size or 1, self.random)
        ]
        means = torch.stack(metrics).mean(0)
        if not all(each.isfinite().all() for each in [means, *self.policy.parameters()]):
            raise DivergedError(
                f"the loss turned NaN after {self.num_timesteps:,} steps, so the run has stopped. "
                'Its last good checkpoint is kept. Try a lower "ppo.learning_rate".'
            )
        self._n_updates += self.n_epochs
        for name, mean in zip(_METRICS, means.tolist(), strict=True):
            self.logger.record(f"train/{name}", mean)
        explained = explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        self.logger.record("train/explained_variance", explained)
        self.logger.record("train/ent_coef", self.ent_coef)
