"""A trained network as an agent, and its file."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import Field, ValidationInfo

from mazemage.agents.neural import BEST, LAST
from mazemage.agents.neural.architecture import FREE_AMONG_SEEDS, Architecture, Heads
from mazemage.agents.neural.distributions import sample
from mazemage.agents.neural.nested_state import as_array, as_tensor, from_arrays, to_arrays
from mazemage.agents.neural.networks import Network, blank_network
from mazemage.agents.neural.parallel import in_parallel, parts_of
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.common import migrations
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, printable
from mazemage.common.identity import Contents
from mazemage.common.io.disk import PathLike
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.common.threads import apply_threads, spans
from mazemage.envs.core.agent import Agent, state_with_memory
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec
from mazemage.envs.core.views import AgentInput

WEIGHTS = "network."
_SHIPPED = Path(__file__).with_name("shipped")
_PART_BYTES = 2**27
"""A larger batch goes through the network in turns."""
_NEVER_DIVIDED = 16
_EXTRA_STATE = "._extra_state"
"""How torch ends the key of what a module's `get_extra_state` gives."""


class Manifest(Schema):
    """What a bot is, and where it came from."""

    format: Format = FORMAT
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    observation: str
    network: Architecture
    heads: Heads = Field(default_factory=Heads)
    deterministic: bool = True
    """Whether it plays its likeliest action, or samples."""
    steps: int = Field(0, ge=0)
    imitated: list[str] = Field(default_factory=list)
    """The agents whose choices it learnt from, in its own run or in one that it started from."""
    inherited_steps: int | None = Field(0, ge=0)
    """Those that trained the bot that it started from, and its teacher. None if not known."""
    sizes: list[int] = Field(default_factory=list)
    """The sizes of board that it or those bots trained on, if the game has several."""
    init_method: str | None = None
    """The `method` of the bot that it started from."""
    digests: dict[str, str] = Field(default_factory=dict)
    """Of the users' code and the agents that the config names."""
    config: dict[str, Any] = Field(default_factory=dict)
    """The whole config that trained it, seed included."""
    training: dict[str, Any] | None = None
    """In a checkpoint, where the run stood."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Read an earlier release's too."""
        return migrations.upgrade_manifest(data)

    @property
    def total_steps(self) -> int | None:
        """Its own steps and those that it inherited."""
        return None if self.inherited_steps is None else self.steps + self.inherited_steps

    @property
    def trained_sizes(self) -> list[int]:
        """The `sizes`, which for a bot that does not list them is the standard one."""
        return self.sizes or list(filter(None, [game_spec(self.game).size]))

    @property
    def method(self) -> str:
        """A digest that only the seeds of one method share. Each may have its own `init` seed."""
        config = {key: value for key, value in self.config.items() if key not in FREE_AMONG_SEEDS}
        config["network"] = self.network.model_dump(exclude={"plugin"})
        init = f'the agent "{self.config.get("init")}"'
        digests = sorted(digest for name, digest in self.digests.items() if name != init)
        start = self.init_method or self.config.get("init")
        return Contents(
            json.dumps(config, sort_keys=True), digests, start, self.deterministic
        ).digest


class Bot(Agent):
    """Plays from its network alone, on one observation and the mask."""

    observation: str
    is_network = True

    def __init__(
        self, name: str, manifest: Manifest, network: Network, game_config: GameConfig
    ) -> None:
        super().__init__(name, game_config.spec.name)
        self.manifest, self.network = manifest, network.eval()
        self.options = manifest.options
        self.observation = manifest.observation
        self.observation_shape = game_config.observation_shape(self.observation)
        self.state_dtype = state_with_memory(network.memory_size)
        self._size, self._networks = game_config.spec.size, {game_config.spec.size: network}

    @property
    def deterministic(self) -> bool | None:
        """Whether it plays its likeliest action. This is in the manifest, so it is saved too."""
        return self.manifest.deterministic

    @deterministic.setter
    def deterministic(self, wanted: bool | None) -> None:
        self.manifest = self.manifest.model_copy(update={"deterministic": bool(wanted)})

    def made_of(self) -> tuple[Any, ...]:
        """Give the weights, and how they are used."""
        how = self.manifest.model_dump(include={"observation", "heads", "deterministic"})
        shape = self.manifest.network.model_dump(exclude={"plugin"}, exclude_defaults=True)
        return weights_of(self.network), how, shape, getattr(self.network.encoder, "cls", None)

    def check(self, game_config: GameConfig) -> None:
        """Refuse another game, or a board whose observation the network cannot read."""
        trained = (
            f'"{self.name}" was trained on the "{self.observation}" observation of {self.game}'
        )
        if game_config.spec.name != self.game:
            raise InputError(f"{trained}, so it cannot play {game_config.spec.name}.")
        if (size := game_config.spec.size) != self._size:
            if not self.network.encoder.size_free:
                cause = f"{trained} at size {self._size}, so it cannot play size {size}."
                raise InputError(f'{cause} Only a "conv" network plays every size.')
        elif (shape := game_config.observation_shape(self.observation)) != self.observation_shape:
            sizes = f"of shape {self.observation_shape}, and these options give {shape}"
            raise InputError(f"{trained}, {sizes}. Use the board that it was trained on.")

    def network_in(self, game_config: GameConfig) -> Network:
        """Give the network that reads this game's size of board."""
        if (size := game_config.spec.size) not in self._networks:
            self._networks[size] = self.network.for_games([game_config])
        return self._networks[size]

    def state_dtype_in(self, game_config: GameConfig) -> np.dtype[np.void]:
        """Give a state with room for the memory of this game's board."""
        return state_with_memory(self.network_in(game_config).memory_size)

    @torch.inference_mode()
    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        network, masks = self.network_in(inputs.game_config), inputs.masks()
        observations = torch.from_numpy(inputs.observe(self.observation)).flatten(1)
        memory = self._memory(inputs)
        outputs = torch.empty(masks.shape)

        def run(part: slice) -> None:
            with torch.inference_mode():
                memory[part] = after = network.encoder.remember(observations[part], memory[part])
                outputs[part] = network.actor(network.encoder(observations[part], after))

        count = len(inputs)
        size = count * network.activation_bytes if count > _NEVER_DIVIDED else 0
        for turn in spans(count, min(size // _PART_BYTES + 1, count)):
            parts = parts_of(turn.stop - turn.start, network)
            in_parallel(run, [slice(turn.start + at.start, turn.start + at.stop) for at in parts])
        if network.memory_size:
            inputs.states_as(self.state_dtype_in(inputs.game_config))["memory"] = memory.numpy()
        outputs.nan_to_num_()
        if self.manifest.deterministic:
            best: Array = np.where(masks, outputs.numpy(), -np.inf).argmax(axis=1)
            return best
        return sample(network.log_probs(outputs, torch.from_numpy(masks)).numpy(), inputs.uniform())

    def _memory(self, inputs: AgentInput) -> torch.Tensor:
        if not self.network.memory_size:
            return torch.empty(len(inputs), 0)
        states = inputs.states_as(self.state_dtype_in(inputs.game_config))
        return torch.from_numpy(states["memory"].copy())

    @torch.inference_mode()
    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, Array]:
        """Give action probabilities, and the value in the reward that it was trained on."""
        observations = torch.from_numpy(inputs.observe(self.observation)).flatten(1)
        outputs, values, _ = self.network_in(inputs.game_config)(observations, self._memory(inputs))
        log_probs = self.network.log_probs(outputs.nan_to_num(), torch.from_numpy(inputs.masks()))
        return log_probs.exp().T.numpy(), values.numpy()

    def save(self, path: Path) -> None:
        """Store the bot."""
        manifest = self.manifest.model_dump(mode="json", exclude={"training"})
        write_tensors(path, manifest, weights_of(self.network))


def weights_of(network: Network, prefix: str = WEIGHTS) -> dict[str, Array]:
    """Give a network's `state_dict` as a file holds it."""
    arrays: dict[str, Array] = {}
    for name, value in network.state_dict().items():
        is_extra = name.endswith(_EXTRA_STATE)
        arrays |= to_arrays(value, prefix + name) if is_extra else {prefix + name: as_array(value)}
    return arrays


def load_weights(
    network: Network, tensors: dict[str, Array], path: PathLike, prefix: str = WEIGHTS
) -> None:
    """Load a network's weights out of a file's tensors, if they fit."""
    weights, parameters = {}, dict(network.named_parameters())
    device, advice = next(network.actor.parameters()).device, network.encoder.misfit_advice
    for name, wanted in network.state_dict().items():
        found = tensors.get(prefix + name)
        if found is not None and name.endswith(_EXTRA_STATE):
            weights[name] = from_arrays(tensors, prefix + name, wanted, device)
            continue
        # A buffer may hold infinities, as an attention mask does.
        is_bad = (lambda array: ~np.isfinite(array)) if name in parameters else np.isnan
        if found is None or is_bad(found).any() or found.shape != _stored_shape(wanted):
            raise InputError(
                f'{path}: the weights "{name}" are missing, not finite, or do not fit the network '
                f"that the manifest describes. {advice}"
            )
        tensor = as_tensor(found, wanted.dtype)
        weights[name] = tensor.to_sparse(wanted.sparse_dim()) if wanted.is_sparse else tensor
    stored = {name.removeprefix(prefix) for name in tensors if name.startswith(prefix)}
    if spare := sorted(name for name in stored - weights.keys() if f"{_EXTRA_STATE}." not in name):
        raise InputError(
            f'{path}: the weights "{printable(spare[0])}" have no place in the network that the '
            f"manifest describes. {advice}"
        )
    # A user's class may also hold its tensors elsewhere, so they are filled and never replaced.
    network.load_state_dict(weights, assign=device.type == "meta")


def _stored_shape(tensor: torch.Tensor) -> tuple[int, ...]:
    return (*tensor.shape, 2) if tensor.is_complex() else tuple(tensor.shape)


def bot_from(data: Any, tensors: dict[str, Array], file: PathLike, name: str) -> Bot:
    """Make a bot of what a file holds."""
    source = Source(str(file))
    manifest = Manifest.check(data, source)
    with source.blaming():
        options = game_spec(manifest.game).options.check(manifest.options, files=False)
        game_config = GameConfig(manifest.game, options)
        network = blank_network(manifest.network, game_config, manifest.observation, manifest.heads)
    load_weights(network, tensors, file)
    return Bot(name, manifest, network, game_config)


def load_bot(path: Path, name: str | None = None) -> Bot:
    """Load a bot or a checkpoint; for a run's folder, its best bot."""
    file = path
    if path.is_dir():
        file = path / BEST if (path / BEST).exists() else path / LAST
        if not file.exists():
            raise InputError(f"{path}: no bot is in this folder. Give a run's folder or a bot.")
    bot = bot_from(*read_tensors(file), file, name or str(path))
    apply_threads()
    return bot


def shipped(name: str, game: str) -> Bot:
    """Load a bot that comes with mazemage."""
    return load_bot(_SHIPPED / f"{game}-{name}.safetensors", name)
