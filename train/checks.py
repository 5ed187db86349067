"""What stops a run: a size past the limit, divergence, or a bot that differs from its network."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

import numpy as np
import torch

from mazemage.agents.neural.networks import Network, blank_network
from mazemage.common.errors import InputError, quoted
from mazemage.train.collector import Collector
from mazemage.train.config import Config

MAX_ROLLOUT_BYTES = 8 * 2**30
_COMPARED_ENVS = 64
_TOLERANCE = 1e-4


class DivergedError(InputError):
    """A weight is no longer finite."""


def check_fits(config: Config) -> None:
    """Refuse a network that cannot read its observation, or a run that needs too much memory."""
    settings, game_config = config.settings, config.game_config
    network = blank_network(config.network, game_config, config.observation, config.heads)
    games = [game_config, *(game for game, _ in config.training_games)]
    sizes = sorted({game.spec.size or 0 for game in games})
    if len(sizes) > 1 and not network.encoder.size_free:
        cause = f"{quoted(config.network.kind)} reads one size, and this config has sizes"
        fix = 'Use a "conv" network, or one size.'
        raise InputError(f"the network {cause} {' and '.join(map(str, sizes))}. {fix}")
    if len({game.observation_shape(config.observation) for game in games}) > len(sizes):
        raise InputError("the variants' observations differ in size. Use `features` for them.")
    weights = network.state_dict()
    if next(network.parameters()).is_meta:
        zeros = {name: torch.zeros_like(each, device="cpu") for name, each in weights.items()}
        network.load_state_dict(zeros, assign=True)
    network = network.for_games([max(games[1:], key=lambda game: game.spec.size or 0)])
    steps, least = config.envs * settings.n_steps, settings.n_steps if network.memory_size else 1
    minibatch = min(max(settings.batch_size, least), steps) * network.minibatch_bytes(least)
    # A step of the rollout runs all envs at once, but keeps nothing for a gradient.
    one_step = config.envs // 2 * network.activation_bytes
    # Each step has its observation, each action's output and mask, and a dozen other numbers.
    width = network.observation_size + 2 * len(game_config.spec.actions) + 12
    size = 4 * (steps + config.envs) * width + max(minibatch, one_step)
    size += 2 * 4 * config.envs * network.memory_size  # now, and at the rollout's start
    if size > MAX_ROLLOUT_BYTES:
        name = config.algorithm
        raise InputError(
            f"a rollout and a minibatch would take {size / 2**30:,.0f} GiB, over the limit of 8. "
            f'Lower "envs", "{name}.n_steps" or "{name}.batch_size", or use a smaller network.'
        )


def check_finite(collector: Collector) -> None:
    """Raise `DivergedError` unless all the network's weights are finite."""
    network, arrays = collector.network, collector.arrays
    finite = all(each.isfinite().all() for each in network.parameters())
    # A buffer may hold infinities, as an attention mask does.
    if finite and not any(each.isnan().any() for each in network.buffers()):
        return
    name = network.encoder.label
    cause = f"Try a lower learning rate, or check the gradients of {name}."
    if not (np.isfinite(arrays.values).all() and np.isfinite(arrays.outputs).all()):
        cause = f"In the rollout before, {name} gave NaN or infinity."
    elif not np.isfinite(arrays.rewards).all():
        cause = "In the rollout before, a reward was NaN or infinite."
    raise DivergedError(
        f"a weight turned NaN after {collector.steps:,} steps, so the run has stopped. "
        f"Its last good checkpoint is kept. {cause}"
    )


@torch.no_grad()
def check_same_outputs(
    collector: Collector, loaded: Network, seeded: Callable[[], AbstractContextManager[None]]
) -> None:
    """Raise unless a network that was loaded back answers as the live one, on current games."""
    live, device = collector.network.eval(), collector.device
    envs = np.linspace(0, collector.env.num_envs - 1, _COMPARED_ENVS).astype(int)
    inputs = torch.from_numpy(collector.arrays.observations[0, envs]), collector.memory[envs].cpu()
    answers = []
    # On one device, since a network that draws random numbers draws others on another.
    games = [batch.game_config for batch in collector.env.batches]
    for network in (live, loaded.for_games(games).to(device)):
        with seeded():
            answers.append(network(*(each.to(device) for each in inputs)))
    loaded.cpu()
    if not all(map(partial(torch.allclose, rtol=_TOLERANCE, atol=_TOLERANCE), *answers)):
        raise InputError(
            f"{live.encoder.label} gives other outputs once it is saved and loaded, so the run has "
            "stopped and this bot is not written. Something that changes in training is missing "
            "from its state_dict: make that a parameter, a buffer or its extra state."
        )
