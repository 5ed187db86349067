"""All that a run is made of."""

from collections.abc import Callable, Mapping
from math import prod
from typing import Any

from mazemage.agents.neural.bot import Bot, Manifest
from mazemage.agents.neural.networks import Network, meta_network
from mazemage.common.errors import InputError
from mazemage.train.config import Config
from mazemage.train.env import TrainingEnv
from mazemage.train.opponents import Opponents
from mazemage.train.ppo import FastPPO, torch_seeded
from mazemage.train.warm_start import teacher_of

MAX_ROLLOUT_BYTES = 8 * 2**30


def check_fits(config: Config) -> None:
    """Refuse a network that cannot read its observation, or a rollout that is too large."""
    game_config = config.game_config
    network = meta_network(config.network, game_config, config.observation)
    width = prod(game_config.observation_shape(config.observation)) + network.memory_size
    widest = max(config.network.hidden) * min(
        config.ppo.batch_size, config.envs * config.ppo.n_steps
    )
    size = 4 * (config.envs * (config.ppo.n_steps + 1) * width + 8 * widest)
    if size > MAX_ROLLOUT_BYTES:
        cause = f"a rollout would take {size / 2**30:,.0f} GiB, over the limit of 8."
        raise InputError(f'{cause} Lower "envs", "ppo.n_steps" or "ppo.batch_size".')


class Trainer:
    """A run's model, envs, opponents and learning curve."""

    def __init__(self, config: Config, agents: Mapping[str, Any] | None = None) -> None:
        check_fits(config)
        self.config, self.game_config = config, config.game_config
        with torch_seeded(config.seed):
            self.network = Network(config.network, self.game_config, config.observation)
        self.given_agents = agents or {}
        self.imitated = [config.imitate.agent] if config.imitate else []
        self.opponents = Opponents(
            config, lambda: self.frozen(deterministic=False), self.given_agents
        )
        # The teacher is one of the env's agents, so that each game has room for its state.
        teacher = teacher_of(config, self.given_agents)
        self.env = TrainingEnv(config, self.opponents.agents + ([teacher] if teacher else []))
        self.model = FastPPO(config, self.env, self.network, teacher)
        self.seconds = 0.0
        self.curve: list[dict[str, Any]] = []
        self.assign_opponents()
        self.env.start_episodes()

    @property
    def steps(self) -> int:
        """The learner's decisions so far, those made while it imitated included."""
        return self.model.num_timesteps

    def start_from(self, bot: Bot) -> None:
        """Take a bot's weights, and with them its record of whom it imitated."""
        self.network.load_state_dict(bot.network.state_dict())
        self.imitated = list(dict.fromkeys(bot.manifest.imitated + self.imitated))

    def assign_opponents(self) -> None:
        """Draw each env's opponent for the episodes that start in the next rollout."""
        shares = self.opponents.probabilities()
        self.env.assign_opponents(self.model.rng.choice(len(shares), self.config.envs, p=shares))

    def manifest(self, **more: Any) -> Manifest:
        """Describe the network as it is now."""
        names = ("game", "options", "observation", "network", "deterministic")
        from_config = {name: getattr(self.config, name) for name in names}
        return Manifest(**from_config | {"imitated": self.imitated} | more)

    def frozen(self, **manifest: Any) -> Bot:
        """Give a copy of the network as it is now, as an agent on the CPU."""
        network = meta_network(self.config.network, self.game_config, self.config.observation)
        weights = {name: each.cpu().clone() for name, each in self.network.state_dict().items()}
        network.load_state_dict(weights, assign=True)
        return Bot("learner", self.manifest(**manifest), network.eval(), self.game_config)

    def bot(self) -> Bot:
        """Give the bot that the run would save now."""
        return self.frozen(steps=self.steps, config=self.config.stored())

    def rollout_undoer(self) -> Callable[[], None]:
        """Copy all that a rollout changes, and give the function that puts it back."""
        model = self.model
        arrays = [array for batch in self.env.batches for array in batch.arrays().values()]
        arrays += [model.monitor.returns, model.monitor.lengths]
        copies = [array.copy() for array in arrays]
        rng_state = model.rng.bit_generator.state
        attributes = {
            "num_timesteps": model.num_timesteps,
            "memory": model.memory.clone(),
            "ep_info_buffer": model.ep_info_buffer.copy(),
            "ep_success_buffer": model.ep_success_buffer.copy(),
        }

        def undo() -> None:
            for array, copy in zip(arrays, copies, strict=True):
                array[...] = copy
            model.rng.bit_generator.state = rng_state
            for name, value in attributes.items():
                setattr(model, name, value)

        return undo
