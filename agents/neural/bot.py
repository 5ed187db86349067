"""A trained network as an agent, and its file."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import Field

from mazemage.agents.neural.architecture import Architecture
from mazemage.agents.neural.distributions import masked_log_probs, sample
from mazemage.agents.neural.networks import Network, meta_network
from mazemage.agents.neural.parallel import in_parallel, parts_of
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, printable
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT, Format, Schema
from mazemage.common.threads import apply_threads
from mazemage.envs.core.agent import Agent, state_with_memory
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec
from mazemage.envs.core.views import AgentInput

BEST, LAST = "best.safetensors", "last.safetensors"
WEIGHTS = "network."
_SHIPPED = Path(__file__).with_name("shipped")


class Manifest(Schema):
    """What a bot is, and where it came from."""

    format: Format = FORMAT
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    observation: str
    network: Architecture
    deterministic: bool = True
    """Whether it plays its likeliest action, or samples."""
    steps: int = Field(0, ge=0)
    imitated: list[str] = Field(default_factory=list)
    """The agents whose choices it learnt from, in its own run or in one that it started from."""
    config: dict[str, Any] = Field(default_factory=dict)
    """The whole config that trained it, seed included."""
    training: dict[str, Any] | None = None
    """In a checkpoint, where the run stood."""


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

    @property
    def deterministic(self) -> bool | None:
        """Whether it plays its likeliest action. This is in the manifest, so it is saved too."""
        return self.manifest.deterministic

    @deterministic.setter
    def deterministic(self, wanted: bool | None) -> None:
        self.manifest = self.manifest.model_copy(update={"deterministic": bool(wanted)})

    def check(self, game_config: GameConfig) -> None:
        """Refuse another game, or a board whose observation has another size."""
        trained = (
            f'"{self.name}" was trained on the "{self.observation}" observation of {self.game}'
        )
        if game_config.spec.name != self.game:
            raise InputError(f"{trained}, so it cannot play {game_config.spec.name}.")
        if (shape := game_config.observation_shape(self.observation)) != self.observation_shape:
            sizes = f"of shape {self.observation_shape}, and these options give {shape}"
            raise InputError(f"{trained}, {sizes}. Use the board that it was trained on.")

    def _inputs(self, inputs: AgentInput) -> tuple[torch.Tensor, torch.Tensor]:
        """Give the observations, and the memory once it has taken them in."""
        observations = torch.from_numpy(inputs.observe(self.observation)).flatten(1)
        if not self.network.memory_size:
            return observations, observations[:, :0]
        memory = torch.from_numpy(inputs.states_as(self.state_dtype)["memory"].copy())
        return observations, self.network.encoder.remember(observations, memory)

    @torch.inference_mode()
    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        network, masks = self.network, inputs.masks()
        observations, memory = self._inputs(inputs)
        if network.memory_size:
            inputs.states_as(self.state_dtype)["memory"] = memory.numpy()

        def logits_of(part: slice) -> torch.Tensor:
            with torch.inference_mode():
                logits: torch.Tensor = network.actor(
                    network.encoder(observations[part], memory[part])
                )
            return logits

        logits = torch.cat(in_parallel(logits_of, parts_of(len(inputs), network))).nan_to_num_()
        if self.manifest.deterministic:
            best: Array = np.where(masks, logits.numpy(), -np.inf).argmax(axis=1)
            return best
        log_probs = masked_log_probs(logits, torch.from_numpy(masks))
        return sample(log_probs.numpy(), inputs.uniform())

    @torch.inference_mode()
    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, Array]:
        """Give action probabilities, and the value in the reward that it was trained on."""
        logits, values = self.network.heads(*self._inputs(inputs))
        log_probs = masked_log_probs(logits.nan_to_num(), torch.from_numpy(inputs.masks()))
        return log_probs.exp().T.numpy(), values.numpy()

    def save(self, path: Path) -> None:
        """Store the bot."""
        manifest = self.manifest.model_dump(mode="json", exclude={"training"})
        write_tensors(path, manifest, weights_of(self.network))


def weights_of(network: Network, prefix: str = WEIGHTS) -> dict[str, Array]:
    """Give a network's weights as a file holds them."""
    return {prefix + name: each.cpu().numpy() for name, each in network.state_dict().items()}


def weights_for(
    network: Network, tensors: dict[str, Array], path: Path, prefix: str = WEIGHTS
) -> dict[str, torch.Tensor]:
    """Pick a network's weights out of a file's tensors, and check that they fit."""
    weights, parameters = {}, dict(network.named_parameters())
    for name, wanted in network.state_dict().items():
        found = tensors.get(prefix + name)
        # A buffer may hold infinities, as an attention mask does.
        is_bad = (lambda array: ~np.isfinite(array)) if name in parameters else np.isnan
        if found is None or found.shape != wanted.shape or is_bad(found).any():
            raise InputError(
                f'{path}: the weights "{name}" are missing, not finite, or do not fit the network '
                f"that the manifest describes. {network.encoder.misfit_advice}"
            )
        weights[name] = torch.tensor(found, dtype=wanted.dtype)
    stored = {name.removeprefix(prefix) for name in tensors if name.startswith(prefix)}
    if spare := sorted(stored - weights.keys()):
        raise InputError(
            f'{path}: the weights "{printable(spare[0])}" have no place in the network that the '
            f"manifest describes. {network.encoder.misfit_advice}"
        )
    return weights


def load_bot(path: Path, name: str | None = None) -> Bot:
    """Load a bot or a checkpoint; for a run's folder, its best bot."""
    file = path
    if path.is_dir():
        file = path / BEST if (path / BEST).exists() else path / LAST
        if not file.exists():
            raise InputError(f"{path}: no bot is in this folder. Give a run's folder or a bot.")
    data, tensors = read_tensors(file)
    source = Source(str(file))
    manifest = Manifest.check(data, source)
    try:
        options = game_spec(manifest.game).options.check(manifest.options, files=False)
        game_config = GameConfig(manifest.game, options)
        network = meta_network(manifest.network, game_config, manifest.observation)
    except InputError as error:
        raise source.error((), str(error)) from None
    network.load_state_dict(weights_for(network, tensors, file), assign=True)
    apply_threads()
    return Bot(name or str(path), manifest, network.requires_grad_(False), game_config)


def shipped(name: str, game: str) -> Bot:
    """Load a bot that comes with mazemage."""
    return load_bot(_SHIPPED / f"{game}-{name}.safetensors", name)
