"""MaskablePPO on the runner's rollouts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn, Self

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted
from mazemage.train.algorithms.base import Algorithm, Collect
from mazemage.train.algorithms.sb3.buffer import SharedBuffer
from mazemage.train.algorithms.sb3.env import LazyInfos, ReadOnlyVecEnv
from mazemage.train.algorithms.sb3.policy import NetworkDescription, NetworkPolicy
from mazemage.train.collector import Collector
from mazemage.train.logs import record_metrics
from mazemage.train.rollout import Rollout

_CONFIG_KEY_OF = {
    "n_steps": "ppo.n_steps",
    "n_envs": "envs",
    "env": "options",
    "observation_space": "observation",
    "action_space": "game",
    "policy": "network",
    "policy_class": "network",
    "policy_kwargs": "network",
    "device": "device",
    "seed": "seed",
}
_FIXED = {
    *_CONFIG_KEY_OF,
    "rollout_buffer",
    "rollout_buffer_class",
    "rollout_buffer_kwargs",
    "tensorboard_log",
    "action_noise",
    "use_sde",
    "sde_sample_freq",
}
_NOT_STOCK = (
    "collector",
    "rollout",
    "entropy_schedule",
    "progress",
    "built",
    "has_callbacks",
    "run_callbacks",
)


class Annealing:
    """An SB3 schedule that falls linearly from `start` to the fraction `anneal_to` of it."""

    def __init__(self, start: float, anneal_to: float) -> None:
        self.start, self.end = start, start * anneal_to

    def __call__(self, progress_remaining: float) -> float:
        """Give the value now."""
        return self.end + (self.start - self.end) * max(progress_remaining, 0.0)


def _refuse(what: str, config_key: str | None = None) -> NoReturn:
    in_config = f'Set "{config_key}" in the config, or use' if config_key else "Use"
    raise InputError(
        f"{what} is not possible on the trainer's model. "
        f"{in_config} a stock MaskablePPO on mazemage.sb3_vec_env."
    )


def _as_callback(given: Any) -> BaseCallback:
    if isinstance(given, BaseCallback):
        return given
    if isinstance(given, type) or not callable(given):
        raise InputError(
            f"{quoted(given)} is not a callback. Give an instance of SB3's BaseCallback, "
            "or a function of (locals, globals)."
        )
    return ConvertCallback(given)


class CollectorModel(MaskablePPO, Algorithm):
    """Each change to a public attribute takes effect, or is refused by name."""

    policy: NetworkPolicy  # type: ignore[assignment]
    rollout_buffer: SharedBuffer
    rollout: Rollout | None = None
    entropy_schedule: Annealing | None = None
    has_callbacks = True
    """Whether to fill SB3's `locals`, which costs a few copies on each step."""
    built = False

    def __init__(self, collector: Collector, **hyperparameters: Any) -> None:
        super().__init__(
            NetworkPolicy,
            ReadOnlyVecEnv(collector.env),
            rollout_buffer_class=SharedBuffer,
            rollout_buffer_kwargs={"arrays": collector.arrays},
            policy_kwargs={"network": collector.network},
            device=collector.device,
            **hyperparameters,
        )
        self.collector, self.seed = collector, collector.env.run_seed
        self.rollout_buffer_kwargs = {}
        description = NetworkDescription.of(collector.network, collector.env)
        self.policy_kwargs = self.policy.arguments = {"network": description}
        self.run_callbacks: list[BaseCallback] = []
        self.built = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self.built and name in _FIXED and value is not getattr(self, name):
            _refuse(f'setting "{name}"', _CONFIG_KEY_OF.get(name))
        super().__setattr__(name, value)
        if not self.built:
            return
        # SB3 copies these when it builds a model, and would not notice the change.
        if name in ("gamma", "gae_lambda"):
            setattr(self.rollout_buffer, name, value)
        if name == "learning_rate":
            self._setup_lr_schedule()
        if name == "ent_coef":
            self.entropy_schedule = None  # a callback has taken over

    @classmethod
    def for_run(cls, collector: Collector, callbacks: Sequence[Any]) -> Self:
        """Make the model, which will call these callbacks."""
        model = cls(collector)
        model.run_callbacks = [_as_callback(each) for each in callbacks]
        return model

    @contextmanager
    def collecting(self, collector: Collector, logger: Any, steps: int) -> Iterator[Collect]:
        """Do what SB3's `learn` does around each rollout, and around them all."""
        self.set_logger(logger)
        self.num_timesteps, self.has_callbacks = collector.steps, bool(self.run_callbacks)
        self._share_episodes()
        total, callback = self._setup_learn(steps - collector.steps, self.run_callbacks, False)
        of_learn = {"total_timesteps": total, "reset_num_timesteps": False, "use_masking": True}
        callback.on_training_start(of_learn | {"self": self, "callback": callback}, globals())

        def collect() -> Rollout | None:
            finished = self.collect_rollouts(self.env, callback, self.rollout_buffer, self.n_steps)
            self._update_current_progress_remaining(self.num_timesteps, total)
            return self.rollout if finished else None

        yield collect
        self.num_timesteps, self.has_callbacks = collector.steps, True
        callback.on_training_end()

    def _share_episodes(self) -> None:
        monitor = self.collector.monitor
        self.ep_info_buffer, self.ep_success_buffer = monitor.episodes, monitor.successes

    def collect_rollouts(
        self,
        env: Any,
        callback: BaseCallback,
        rollout_buffer: Any,
        n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:
        """Fill the buffer. Give False if a callback stops training first."""
        for name, is_own in {
            "env": env is self.env,
            "rollout_buffer": rollout_buffer is self.rollout_buffer,
            "n_rollout_steps": n_rollout_steps == self.n_steps,
            "use_masking": use_masking,
        }.items():
            if not is_own:
                _refuse(f'a rollout with another "{name}"')

        def on_step(step: int, results: Array) -> bool:
            self.num_timesteps += self.n_envs
            return not self.has_callbacks or self._call_on_step(callback, step, results)

        self._share_episodes()
        self.rollout_buffer.reset()
        callback.on_rollout_start()
        self.policy.training = False
        self.rollout = self.collector.collect(self.act, on_step)
        if self.rollout is None:
            return False
        self.rollout_buffer.finish()
        callback.on_rollout_end()
        return True

    def _call_on_step(self, callback: BaseCallback, step: int, results: Array) -> bool:
        """Give callbacks the `locals` of MaskablePPO's loop, as copies that they may keep."""
        collector, buffer = self.collector, self.rollout_buffer
        arrays, shape = collector.arrays, (-1, *buffer.obs_shape)
        rewards, dones = arrays.rewards[step].copy(), arrays.episode_starts[step + 1] != 0
        ended, new_obs = np.flatnonzero(dones), arrays.observations[step + 1].reshape(shape).copy()
        final = collector.env.final_observations(ended).reshape(shape)
        last = dict(zip(ended.tolist(), final, strict=True))
        episodes = collector.monitor.summaries(results, ended)
        callback.update_locals(
            {
                "self": self,
                "env": self.env,
                "callback": callback,
                "rollout_buffer": buffer,
                "n_rollout_steps": self.n_steps,
                "n_steps": step,
                "use_masking": True,
                "obs_tensor": buffer.to_torch(buffer.observations[step]),
                "action_masks": arrays.masks[step] != 0,
                "actions": arrays.actions[step].copy(),
                "values": buffer.to_torch(buffer.values[step, :, None]),
                "log_probs": buffer.to_torch(buffer.log_probs[step]),
                "new_obs": new_obs,
                "rewards": rewards,
                "dones": dones,
                "reports": results,
                "infos": LazyInfos(results, arrays.masks[step + 1].copy(), last, episodes),
            }
        )
        if not callback.on_step():
            return False
        # As in SB3, what a callback has written into these counts.
        arrays.rewards[step] = rewards
        arrays.observations[step + 1] = new_obs.reshape(self.n_envs, -1)
        self._last_obs, self._last_episode_starts = new_obs, dones
        return True

    def train(self) -> None:
        """Learn from the latest rollout, for SB3's own `learn`."""
        assert self.rollout is not None
        self.policy.set_training_mode(True)
        record_metrics(self.logger, self.update(self.rollout))

    def _excluded_save_params(self) -> list[str]:
        # A stock model then builds its own buffer, and does not reseed the process on loading.
        return [*super()._excluded_save_params(), *_NOT_STOCK, "rollout_buffer_class", "seed"]

    @classmethod
    def load(cls, *arguments: Any, **keywords: Any) -> MaskablePPO:  # type: ignore[override]
        """Load what `save` wrote, as a stock MaskablePPO."""
        return MaskablePPO.load(*arguments, **keywords)

    def set_env(self, env: Any, force_reset: bool = True) -> NoReturn:
        """Refuse: the trainer steps its own envs."""
        _refuse('"set_env"', "options")

    def set_random_seed(self, seed: int | None = None) -> None:
        """Refuse a seed: the trainer draws from its own generators."""
        if seed is not None:
            _refuse('"set_random_seed"', "seed")
