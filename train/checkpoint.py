"""A run's whole state, to and from a file.

The keys are part of the file format, so they stay as they are when a name changes in the code.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from mazemage.agents.neural.bot import Manifest, weights_for, weights_of
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source
from mazemage.train.checkpoint_keys import restore_array, stored_arrays
from mazemage.train.trainer import Trainer


def _episode_arrays(trainer: Trainer) -> dict[str, Array]:
    monitor = trainer.model.monitor
    return {"monitor.returns": monitor.returns, "monitor.lengths": monitor.lengths} | {
        f"games.{number}.{key}": array
        for number, batch in enumerate(trainer.env.batches)
        for key, array in stored_arrays(batch).items()
    }


def save_checkpoint(trainer: Trainer, path: Path) -> None:
    """Write a checkpoint. Call it only between an update and the next rollout."""
    model = trainer.model
    tensors = weights_of(trainer.network) | _episode_arrays(trainer)
    tensors["memory"] = model.memory.cpu().numpy()
    tensors["monitor.episodes"] = model.monitor.to_array(model.ep_info_buffer)
    tensors["monitor.successes"] = np.array(model.ep_success_buffer, np.bool_)
    for number, snapshot in enumerate(trainer.opponents.snapshots):
        tensors |= weights_of(snapshot.network, f"league.{number}.")
    for name, parameter in trainer.network.named_parameters():
        for key, value in model.policy.optimizer.state.get(parameter, {}).items():
            tensors[f"optimiser.{name}.{key}"] = value.cpu().numpy()
    generator = dict(model.rng.bit_generator.state)
    training = {
        "seconds": trainer.seconds,
        "curve": trainer.curve,
        "opponents": trainer.opponents.state(),
        # As text, since JSON readers need not keep 128-bit numbers.
        "generator": generator | {"state": {k: hex(v) for k, v in generator["state"].items()}},
    }
    config = trainer.config.stored()
    manifest = trainer.manifest(steps=trainer.steps, config=config, training=training)
    write_tensors(path, manifest.model_dump(mode="json"), tensors)


def load_checkpoint(trainer: Trainer, path: Path) -> None:
    """Put a trainer in the state of a checkpoint that was made with the same config."""
    data, tensors = read_tensors(path)
    manifest = Manifest.check(data, Source(str(path)))
    trainer.config.check_continues(manifest.config, path)
    trainer.network.load_state_dict(weights_for(trainer.network, tensors, path))
    for number, snapshot in enumerate(trainer.opponents.snapshots):
        weights = weights_for(snapshot.network, tensors, path, f"league.{number}.")
        snapshot.network.load_state_dict(weights)
    try:
        _load_training(trainer, manifest.training or {}, tensors)
        _load_optimizer(trainer, tensors)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        cause = f"not a whole checkpoint of this run ({error})."
        raise InputError(f"{path}: {cause} Put the right file back, or start anew.") from None
    trainer.model.num_timesteps, trainer.imitated = manifest.steps, manifest.imitated


def _load_training(trainer: Trainer, training: dict[str, Any], tensors: dict[str, Array]) -> None:
    model = trainer.model
    trainer.seconds, trainer.curve = float(training["seconds"]), list(training["curve"])
    trainer.opponents.restore(training["opponents"])
    words = {key: int(text, 16) for key, text in training["generator"]["state"].items()}
    model.rng.bit_generator.state = training["generator"] | {"state": words}
    for name, array in _episode_arrays(trainer).items():
        restore_array(array, name, tensors)
    model.memory.copy_(torch.from_numpy(tensors["memory"]))
    if "monitor.episodes" in tensors:
        model.ep_info_buffer.extend(model.monitor.from_array(tensors["monitor.episodes"]))
        model.ep_success_buffer.extend(tensors["monitor.successes"].tolist())


def _load_optimizer(trainer: Trainer, tensors: dict[str, Array]) -> None:
    optimizer, state = trainer.model.policy.optimizer, {}
    for index, (name, _) in enumerate(trainer.network.named_parameters()):
        prefix = f"optimiser.{name}."
        state[index] = {
            key.removeprefix(prefix): torch.from_numpy(np.array(value))
            for key, value in tensors.items()
            if key.startswith(prefix)
        }
    stepped = {index: moments for index, moments in state.items() if moments}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": stepped})
