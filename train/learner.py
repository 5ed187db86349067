"""All that a run is made of, and all of it to and from a checkpoint."""

from collections.abc import Mapping
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import torch

from mazemage.agents.neural.bot import Bot, Manifest, weights_for, weights_of
from mazemage.agents.neural.networks import Network, meta_network
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source
from mazemage.common.threads import apply_threads, set_threads
from mazemage.train.checkpoint_keys import OPTIONAL_KEYS, stored_arrays
from mazemage.train.config import Config
from mazemage.train.games import TrainingGames
from mazemage.train.opponents import Opponents
from mazemage.train.ppo import FastPPO

MAX_ROLLOUT_BYTES = 8 * 2**30


def _check_fits(config: Config) -> None:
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
    try:
        torch.zeros(1, device=config.device)
    except (RuntimeError, AssertionError):
        raise InputError(f'torch cannot use "{config.device}" here. Set device=cpu.') from None


class Learner:
    """The model, its games, its opponents and its record so far."""

    def __init__(self, config: Config, agents: Mapping[str, Any] | None = None) -> None:
        _check_fits(config)
        if config.threads:
            set_threads(config.threads)
        apply_threads()
        self.config, self.game_config = config, config.game_config
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(config.seed)
            self.network = Network(config.network, self.game_config, config.observation)
        self.given_agents = agents or {}
        self.opponents = Opponents(
            config, lambda: self.frozen(deterministic=False), self.given_agents
        )
        self.games = TrainingGames(config, self.opponents.agents)
        self.model = FastPPO(config, self.games, self.network)
        self.seconds = 0.0
        self.curve: list[dict[str, Any]] = []
        self.assign_opponents()
        self.games.start_games()

    @property
    def steps(self) -> int:
        """The learner's decisions so far."""
        return self.model.num_timesteps

    def assign_opponents(self) -> None:
        """Draw the opponents of the games that start next."""
        weights = self.opponents.weights()
        self.games.assign_opponents(
            self.model.random.choice(len(weights), self.config.envs, p=weights)
        )

    def _manifest(self, **more: Any) -> Manifest:
        names = ("game", "options", "observation", "network", "deterministic")
        return Manifest(**{name: getattr(self.config, name) for name in names} | more)

    def frozen(self, **manifest: Any) -> Bot:
        """Give a copy of the network as it is now, as an agent on the CPU."""
        network = meta_network(self.config.network, self.game_config, self.config.observation)
        weights = {name: each.cpu().clone() for name, each in self.network.state_dict().items()}
        network.load_state_dict(weights, assign=True)
        return Bot("learner", self._manifest(**manifest), network, self.game_config)

    def bot(self) -> Bot:
        """Give the bot that the run would save now."""
        return self.frozen(steps=self.steps, config=self.config.stored())

    def _game_arrays(self) -> dict[str, Array]:
        return {
            f"games.{number}.{key}": array
            for number, batch in enumerate(self.games.batches)
            for key, array in stored_arrays(batch).items()
        }

    def save(self, path: Path) -> None:
        """Write a checkpoint. Call it only between an update and the next rollout."""
        tensors = weights_of(self.network) | self._game_arrays()
        tensors["memory"] = self.model.memory.cpu().numpy()
        for number, past in enumerate(self.opponents.selves):
            tensors |= weights_of(past.network, f"league.{number}.")
        for name, parameter in self.network.named_parameters():
            for key, value in self.model.policy.optimizer.state.get(parameter, {}).items():
                tensors[f"optimiser.{name}.{key}"] = value.cpu().numpy()
        generator = dict(self.model.random.bit_generator.state)
        training = {
            "seconds": self.seconds,
            "curve": self.curve,
            "opponents": self.opponents.state(),
            # As text, since JSON readers need not keep 128-bit numbers.
            "generator": generator | {"state": {k: hex(v) for k, v in generator["state"].items()}},
        }
        manifest = self._manifest(steps=self.steps, config=self.config.stored(), training=training)
        write_tensors(path, manifest.model_dump(mode="json"), tensors)

    def restore(self, path: Path) -> None:
        """Take up a checkpoint of a run with this config."""
        data, tensors = read_tensors(path)
        manifest = Manifest.check(data, Source(str(path)))
        self.config.check_continues(manifest.config, path)
        self.network.load_state_dict(weights_for(self.network, tensors, path))
        for number, past in enumerate(self.opponents.selves):
            weights = weights_for(past.network, tensors, path, f"league.{number}.")
            past.network.load_state_dict(weights)
        try:
            self._restore_training(manifest.training or {}, tensors)
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            cause = f"not a whole checkpoint of this run ({error})."
            raise InputError(f"{path}: {cause} Put the right file back, or start anew.") from None
        self.model.num_timesteps = manifest.steps

    def _restore_training(self, training: dict[str, Any], tensors: dict[str, Array]) -> None:
        self.seconds, self.curve = float(training["seconds"]), list(training["curve"])
        self.opponents.restore(training["opponents"])
        words = {key: int(text, 16) for key, text in training["generator"]["state"].items()}
        self.model.random.bit_generator.state = training["generator"] | {"state": words}
        for name, array in self._game_arrays().items():
            if name in tensors or not name.endswith(OPTIONAL_KEYS):
                array[...] = tensors[name]
        self.model.memory.copy_(torch.from_numpy(tensors["memory"]))
        for name, parameter in self.network.named_parameters():
            prefix = f"optimiser.{name}."
            self.model.policy.optimizer.state[parameter] = {
                key.removeprefix(prefix): torch.tensor(np.array(value), device=parameter.device)
                for key, value in tensors.items()
                if key.startswith(prefix)
            }
