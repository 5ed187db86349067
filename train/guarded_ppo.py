"""The parts of MaskablePPO's interface that the trainer has to restrict or redirect."""

from typing import Any, NoReturn

from sb3_contrib import MaskablePPO

from mazemage.common.errors import InputError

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


def refuse(what: str, config_key: str | None = None) -> NoReturn:
    """Refuse a use of MaskablePPO that the trainer could only ignore."""
    in_config = f'Set "{config_key}" in the config, or use' if config_key else "Use"
    raise InputError(
        f"{what} is not possible on the trainer's model. "
        f"{in_config} a stock MaskablePPO on mazemage.sb3_vec_env."
    )


class GuardedPPO(MaskablePPO):
    """Once `built`, each change to a public attribute takes effect or is refused by name."""

    built = False

    def __setattr__(self, name: str, value: Any) -> None:
        if self.built and name in _FIXED and value is not getattr(self, name):
            refuse(f'setting "{name}"', _CONFIG_KEY_OF.get(name))
        super().__setattr__(name, value)
        # SB3 copies these when it builds a model, and would not notice the change.
        if self.built and name in ("gamma", "gae_lambda"):
            setattr(self.rollout_buffer, name, value)
        if self.built and name == "learning_rate":
            self._setup_lr_schedule()

    def _excluded_save_params(self) -> list[str]:
        # A stock model then builds its own buffer, and does not reseed the process on loading.
        return [*super()._excluded_save_params(), "built", "rollout_buffer_class", "seed"]

    @classmethod
    def load(cls, *arguments: Any, **keywords: Any) -> MaskablePPO:  # type: ignore[override]
        """Load what `save` wrote, as a stock MaskablePPO."""
        return MaskablePPO.load(*arguments, **keywords)

    def set_env(self, env: Any, force_reset: bool = True) -> NoReturn:
        """Refuse: the trainer steps its own envs."""
        refuse('"set_env"', "options")

    def set_random_seed(self, seed: int | None = None) -> None:
        """Refuse a seed: the trainer draws from its own generators."""
        if seed is not None:
            refuse('"set_random_seed"', "seed")
