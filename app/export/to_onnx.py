"""A bot as an ONNX graph that takes the mask, so that it cannot choose an illegal action."""

import io
import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

import numpy as np
import onnxruntime
import onnxscript  # noqa: F401 - torch's exporter needs it, and would only say so later
import torch
from torch import Tensor, nn

from mazemage.agents.neural.bot import Bot
from mazemage.agents.neural.networks import Network
from mazemage.api import self_play_env
from mazemage.common.errors import InputError, printable
from mazemage.common.io.disk import write_file
from mazemage.common.io.schema import FORMAT
from mazemage.envs.core.spec import game_spec

_OPSET = 18
_SAMPLE_GAMES = 3
"""The exporter would take a batch of one to be of fixed size."""
_GAMES, _STEPS = 16, 16
_TOLERANCE = 1e-3
_ONLY_FATAL_LOGS = 4
_UPGRADE = "Upgrade torch, onnxscript and onnxruntime."
_ADVICE = (
    "The class must use torch's operations alone, branch on no tensor's values, and take the "
    "batch size as x.shape[0], not len(x)."
)


class _MaskedNetwork(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, observation: Tensor, mask: Tensor, memory: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        flat = observation.flatten(1)
        logits, value, after = self.network(flat, flat[:, :0] if memory is None else memory)
        action = logits.masked_fill(~mask, -torch.inf).argmax(1)
        probabilities = self.network.log_probs(logits, mask).exp().T
        return action, probabilities, value, *([] if memory is None else [after])


@contextmanager
def _quietly() -> Iterator[None]:
    """Hold back the exporter's remarks on its own workings, which a user cannot act on."""
    disabled = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(disabled)


def _played_inputs(bot: Bot) -> dict[str, Tensor]:
    """Give the graph's inputs at decisions from random play, with the memory that led to them."""
    options = bot.manifest.options
    env = self_play_env(bot.manifest.game, _GAMES, observation=bot.observation, **options)
    observations, info = env.reset(seed=0)
    random, memory = np.random.default_rng(0), torch.zeros(_GAMES, bot.network.memory_size)
    steps = []
    for _ in range(_STEPS):
        masks = info["action_mask"].astype(bool)
        steps.append((torch.tensor(observations), torch.tensor(masks), memory))
        memory = bot.network.encoder.remember(steps[-1][0].flatten(1), memory)
        observations, *_, info = env.step((random.random(masks.shape) + masks).argmax(1))
    names = ["observation", "mask", *(["memory"] if bot.network.memory_size else [])]
    # The latest first, so that even the smallest batch has something in its memory.
    return {name: torch.cat([step[at] for step in steps[::-1]]) for at, name in enumerate(names)}


def _check(content: bytes, module: nn.Module, inputs: dict[str, Tensor]) -> None:
    """Raise unless ONNX Runtime gives what the bot does, for batches of several sizes."""
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads, settings.log_severity_level = 1, _ONLY_FATAL_LOGS
    session = onnxruntime.InferenceSession(content, settings, ["CPUExecutionProvider"])
    for size in (1, 2, _GAMES * _STEPS):
        batch = {name: each[:size] for name, each in inputs.items()}
        _, *expected = (each.numpy() for each in module(**batch))
        action, *found = session.run(None, {name: each.numpy() for name, each in batch.items()})
        # Rounding may part two actions that are equally likely.
        expected.append(expected[0].max(axis=1))
        found.append(np.take_along_axis(expected[0], action[:, None], axis=1)[:, 0])
        for one, other in zip(found, expected, strict=True):
            if one.shape != other.shape or not np.allclose(one, other, _TOLERANCE, _TOLERANCE):
                raise ValueError(f"the graph differs from the bot on a batch of {size}")


def _exported(bot: Bot, module: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> bytes:
    games = torch.export.Dim("games")
    program = torch.onnx.export(
        module,
        tuple(each[:_SAMPLE_GAMES].clone() for each in inputs.values()),
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes={name: {0: games} for name in inputs},
        opset_version=_OPSET,
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    # The exporter notes stack traces, and so this machine's paths, on every node.
    for part in (model.graph, *model.graph.node):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    about = bot.manifest.model_dump(mode="json", exclude={"config", "training"})
    about |= {"format": FORMAT, "fair": bot.fair, "actions": game_spec(bot.manifest.game).actions}
    model.metadata_props.add(key="mazemage", value=json.dumps(about))
    content: bytes = model.SerializeToString()
    return content


@torch.no_grad()
def write_onnx(bot: Bot, path: Path) -> dict[str, list[str]]:
    """Write the graph, for any number of games at once. Give its inputs' and outputs' names.

    Nothing is written unless the graph has been run and agrees with the bot.
    """
    module, inputs = _MaskedNetwork(bot.network).eval(), _played_inputs(bot)
    outputs = ["action", "probabilities", "value", *(["next_memory"] if "memory" in inputs else [])]
    try:
        with _quietly():
            content = _exported(bot, module, inputs, outputs)
        _check(content, module, inputs)
    except Exception as error:
        cause = printable(" ".join(str(error.__cause__ or error).split()), 400)
        raise InputError(
            f"{bot.network.encoder.label} could not be exported with torch {torch.__version__}, so "
            f"nothing was written: {cause}. {_ADVICE if bot.manifest.network.plugin else _UPGRADE}"
        ) from error
    write_file(path, content)
    return {"inputs": list(inputs), "outputs": outputs}
