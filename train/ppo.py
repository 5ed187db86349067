"""MaskablePPO with its own rollout loop and update, for speed and for recurrent networks."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance
from torch import Tensor, nn

from mazemage.agents.neural.distributions import masked_log_probs, sample
from mazemage.agents.neural.networks import Network
from mazemage.agents.neural.parallel import backward_in_parallel, in_parallel, joined, parts_of
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.envs.core.agent import Agent
from mazemage.train.buffer import InPlaceBuffer
from mazemage.train.config import Config, Ppo
from mazemage.train.devices import device_of, uses_bfloat16
from mazemage.train.env import TrainingEnv
from mazemage.train.guarded_ppo import GuardedPPO, refuse
from mazemage.train.infos import LazyInfos
from mazemage.train.losses import Loss, logits_and_values
from mazemage.train.monitor import EpisodeMonitor
from mazemage.train.policy import NetworkPolicy

Metrics = dict[str, float]
"""One minibatch's scalars, by the names that they are logged under."""
_KL_TOLERANCE = 1.5
"""As in SB3, an update ends when the KL divergence is over `target_kl` times this."""


class DivergedError(InputError):
    """The loss or a weight is no longer finite."""


class Annealing:
    """An SB3 schedule that falls linearly from `start` to the share `anneal_to` of it."""

    def __init__(self, start: float, settings: Ppo) -> None:
        self.start, self.end = start, start * settings.anneal_to

    def __call__(self, progress_remaining: float) -> float:
        """Give the value now."""
        return self.end + (self.start - self.end) * max(progress_remaining, 0.0)


@contextmanager
def torch_seeded(seed: int) -> Iterator[None]:
    """Seed torch's CPU generator for a while, and leave the process's own state as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


class FastPPO(GuardedPPO):
    """Collects and learns as MaskablePPO does, from its own random generator.

    While it imitates, the cross-entropy to the teacher's actions replaces the clipped objective.
    The learner still picks the actions, so the value function learns the learner's own returns.
    """

    policy: NetworkPolicy  # type: ignore[assignment]
    rollout_buffer: InPlaceBuffer
    env: TrainingEnv
    ep_info_buffer: deque[dict[str, float]]
    ep_success_buffer: deque[bool]

    def __init__(
        self, config: Config, env: TrainingEnv, network: Network, teacher: Agent | None = None
    ) -> None:
        settings, device = config.ppo, device_of(config)
        super().__init__(
            NetworkPolicy,
            env,
            learning_rate=Annealing(settings.learning_rate, settings),
            rollout_buffer_class=InPlaceBuffer,
            policy_kwargs={"network": network.to(device)},
            device=device,
            **settings.model_dump(exclude={"learning_rate", "anneal_to"}),
        )
        self.seed = config.seed
        self.ep_info_buffer = deque(maxlen=settings.stats_window_size)
        self.ep_success_buffer = deque(maxlen=settings.stats_window_size)
        stock_attributes = set(vars(self))
        self.config, self.teacher = config, teacher
        self.imitating = False
        """Whether the latest rollout holds the teacher's actions."""
        self.entropy_schedule: Annealing | None = Annealing(settings.ent_coef, settings)
        self.bfloat16 = uses_bfloat16(config, network)
        self.rng = np.random.default_rng(config.seed)
        self.memory = torch.zeros(config.envs, network.memory_size, device=self.device)
        self.monitor = EpisodeMonitor(config.envs, config.game_config.spec.counters)
        self.final_results: list[Array] = []
        """The last `StepResult` of each episode that ended in the latest rollout."""
        self.fills_locals = True
        """Whether callbacks get SB3's `locals`, which costs a few copies on each step."""
        self._own_attributes = ["_own_attributes", *(set(vars(self)) - stock_attributes)]
        self.built = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self.built and name == "ent_coef":
            self.entropy_schedule = None  # a callback has taken over
        super().__setattr__(name, value)

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), *self._own_attributes]

    def _precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16) if self.bfloat16 else nullcontext()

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
        """Fill the buffer. Give False if a callback stops training first."""
        buffer = self.rollout_buffer
        for name, is_own in {
            "env": env is self.env,
            "rollout_buffer": rollout_buffer is buffer,
            "n_rollout_steps": n_rollout_steps == self.n_steps,
            "use_masking": use_masking,
        }.items():
            if not is_own:
                refuse(f'a rollout with another "{name}"')
        callback.on_rollout_start()
        self.policy.set_training_mode(False)
        buffer.reset()
        buffer.first_memory = self.memory.cpu().clone()
        self.env.observe_into(buffer.flat_observations[0], buffer.masks[0])
        self.final_results = []
        imitate = self.config.imitate
        self.imitating = imitate is not None and self.num_timesteps < imitate.steps
        for step in range(n_rollout_steps):
            if not self._collect_step(step, callback):
                return False
        _, last_values, _ = self._forward(n_rollout_steps)
        buffer.full = True
        buffer.compute_returns_and_advantage(last_values, self.monitor.lengths == 0)
        callback.on_rollout_end()
        return True

    def _forward(self, step: int) -> list[Tensor]:
        """Give every env's logits, value and next memory."""
        network, observations = self.policy.network, self.rollout_buffer.flat_observations[step]

        def forward(envs: slice) -> Any:
            with torch.no_grad(), self._precision():
                return network(self._tensor(observations[envs]), self.memory[envs])

        return joined(in_parallel(forward, parts_of(self.n_envs, network, bfloat16=self.bfloat16)))

    def _collect_step(self, step: int, callback: BaseCallback) -> bool:
        buffer = self.rollout_buffer
        buffer.episode_starts[step] = self.monitor.lengths == 0
        if self.teacher and self.imitating:
            buffer.teacher_actions[step] = self.env.actions_of(self.teacher, buffer.masks[step])
        actions = self._act(step)
        observations, masks = buffer.flat_observations[step + 1], buffer.masks[step + 1]
        results = self.env.step_into(actions, observations, masks)
        rewards, dones = results["reward"].copy(), results["terminated"] | results["truncated"]
        self.num_timesteps += self.n_envs
        self.monitor.add_step(rewards)
        if self.fills_locals:
            own = {"actions": actions, "rewards": rewards, "dones": dones, "reports": results}
            stock = self._stock_locals(step, results, np.flatnonzero(dones))
            callback.update_locals(own | stock | {"callback": callback})
        if not callback.on_step():
            return False
        # As in SB3, what a callback has written into `rewards` or `new_obs` counts.
        buffer.rewards[step] = rewards
        if self.fills_locals:
            observations[:] = stock["new_obs"].reshape(observations.shape)
            self._last_obs, self._last_episode_starts = stock["new_obs"], dones
        self._end_episodes(step, results, np.flatnonzero(dones))
        buffer.pos = step + 1
        return True

    def _stock_locals(self, step: int, results: Array, ended: Array) -> dict[str, Any]:
        """Give the other `locals` of MaskablePPO's loop, as copies that a callback may keep."""
        buffer, shape = self.rollout_buffer, (-1, *self.rollout_buffer.obs_shape)
        final = self.env.final_observations(ended)
        last = dict(zip(ended.tolist(), final.reshape(shape), strict=True))
        episodes = self.monitor.summaries(results, ended)
        return {
            "self": self,
            "env": self.env,
            "rollout_buffer": buffer,
            "n_rollout_steps": self.n_steps,
            "n_steps": step,
            "use_masking": True,
            "obs_tensor": self._tensor(buffer.observations[step].copy()),
            "action_masks": buffer.masks[step].astype(np.bool_),
            "values": self._tensor(buffer.values[step, :, None].copy()),
            "log_probs": self._tensor(buffer.log_probs[step].copy()),
            "new_obs": buffer.flat_observations[step + 1].reshape(shape).copy(),
            "infos": LazyInfos(results, buffer.masks[step + 1].copy(), last, episodes),
        }

    def _act(self, step: int) -> Array:
        """Sample each env's action, and store it with its log probability and the value."""
        buffer = self.rollout_buffer
        logits, values, self.memory = self._forward(step)
        masks = self._tensor(buffer.masks[step].view(np.bool_))
        log_probs = masked_log_probs(logits, masks).cpu().numpy()
        actions = sample(log_probs, self.rng.random(self.n_envs))
        buffer.actions[step, :, 0] = actions
        buffer.values[step] = values.cpu().numpy()
        buffer.log_probs[step] = log_probs[actions, np.arange(self.n_envs)]
        return actions

    @torch.no_grad()
    def _end_episodes(self, step: int, results: Array, ended: Array) -> None:
        """Record the episodes, bootstrap the truncated ones, and clear their memories."""
        final = results.take(ended)
        self.final_results.append(final)
        window = slice(-self._stats_window_size, None)
        self.ep_info_buffer.extend(self.monitor.summaries(results, ended[window]).values())
        self.ep_success_buffer.extend((final["outcome"][window] == 1).tolist())
        self.monitor.reset(ended)
        if len(truncated := ended[final["truncated"]]):
            last = self._tensor(self.env.final_observations(truncated))
            _, values, _ = self.policy.network(last, self.memory[truncated])
            self.rollout_buffer.rewards[step, truncated] += self.gamma * values.cpu().numpy()
        if self.memory.shape[1]:
            self.memory[ended] = 0

    def _value_now(self, setting: Any) -> Any:
        """Read a hyperparameter that may be a schedule."""
        return setting(self._current_progress_remaining) if callable(setting) else setting

    def _backward(self, sequences: Array, loss: Loss, parameters: list[nn.Parameter]) -> Metrics:
        """Compute a minibatch's gradient, and give its metrics."""
        network, buffer = self.policy.network, self.rollout_buffer
        slices = parts_of(len(sequences), network, buffer.sequence_length, bfloat16=self.bfloat16)
        parts = [sequences[each] for each in slices]

        def forward(part: Array) -> tuple[Tensor, Tensor]:
            with self._precision():
                return logits_and_values(network, buffer.inputs(part))

        outputs = in_parallel(forward, parts)
        total, terms = loss(buffer.targets(parts), *joined(outputs))
        backward_in_parallel(total, outputs, parameters)
        return {name: each.item() for name, each in terms.items()}

    def _optimise(self) -> list[Metrics]:
        """Take a gradient step on each minibatch of each epoch, or until `target_kl` is passed."""
        history, optimizer = [], self.policy.optimizer
        parameters = [each for each in self.policy.parameters() if each.requires_grad]
        clips = self._value_now(self.clip_range), self._value_now(self.clip_range_vf)
        loss = Loss(*clips, self.ent_coef, self.vf_coef, self.normalize_advantage, self.imitating)
        for epoch in range(self.n_epochs):
            self._n_updates += 1
            for sequences in self.rollout_buffer.minibatches(self.batch_size, self.rng):
                metrics = self._backward(sequences, loss, parameters)
                history.append(metrics)
                kl = metrics.get("train/approx_kl", 0)
                if self.target_kl is not None and kl > _KL_TOLERANCE * self.target_kl:
                    if self.verbose:
                        print(f"Epoch {epoch} stops early: the KL divergence is {kl:.2f}.")
                    return history
                torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm)
                optimizer.step()
        return history

    def train(self) -> None:
        """Learn from the rollout."""
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        if self.entropy_schedule:
            super().__setattr__("ent_coef", self._value_now(self.entropy_schedule))
        # Seeded by the step count, so that a network with dropout also resumes exactly.
        with torch_seeded(self.config.seed + self.num_timesteps):
            history = self._optimise()
        means = torch.tensor([list(each.values()) for each in history]).mean(0)
        self.check_finite(means)
        for name, mean in zip(history[0], means.tolist(), strict=True):
            self.logger.record(name, mean)
        buffer = self.rollout_buffer
        explained = explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        self.logger.record("train/explained_variance", explained)
        self.logger.record("train/n_updates", self._n_updates, exclude="tensorboard")
        for name in ("ent_coef", "clip_range", "clip_range_vf"):
            if (value := self._value_now(getattr(self, name))) is not None:
                self.logger.record(f"train/{name}", value)

    def check_finite(self, *losses: Tensor) -> None:
        """Raise `DivergedError` unless these losses and all the network's weights are finite."""
        network, buffer = self.policy.network, self.rollout_buffer
        finite = all(each.isfinite().all() for each in [*losses, *network.parameters()])
        # A buffer may hold infinities, as an attention mask does.
        if finite and not any(each.isnan().any() for each in network.buffers()):
            return
        name = network.encoder.label
        cause = f'Try a lower "ppo.learning_rate", or check the gradients of {name}.'
        if not (np.isfinite(buffer.values).all() and np.isfinite(buffer.log_probs).all()):
            cause = f"In the rollout before, {name} gave NaN or infinity."
        elif not np.isfinite(buffer.rewards).all():
            cause = "In the rollout before, a reward was NaN or infinite."
        raise DivergedError(
            f"the loss or a weight turned NaN after {self.num_timesteps:,} steps, so the run has "
            f"stopped. Its last good checkpoint is kept. {cause}"
        )
