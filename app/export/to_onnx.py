"""A bot as an ONNX graph that takes the mask, so that it cannot choose an illegal action."""

import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnxscript  # noqa: F401 - torch's exporter needs it, and would only say so later
import torch
from torch import Tensor, nn

from mazemage.agents.neural.bot import Bot
from mazemage.agents.neural.distributions import masked_log_probs
from mazemage.agents.neural.networks import Network
from mazemage.common.io.disk import write_file
from mazemage.common.io.schema import FORMAT
from mazemage.envs.core.spec import game_spec

_OPSET = 18
_SAMPLE_GAMES = 3
"""The exporter would take a batch of one to be of fixed size."""


class _MaskedNetwork(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, observation: Tensor, mask: Tensor, memory: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        seen = observation.flatten(1)
        logits, value, after = self.network(seen, seen[:, :0] if memory is None else memory)
        action = logits.masked_fill(~mask, -torch.inf).argmax(1)
        probabilities = masked_log_probs(logits, mask).exp().T
        return action, probabilities, value, *([] if memory is None else [after])


@contextmanager
def _quietly() -> Iterator[None]:
    """Hold back the exporter's remarks on its own workings, which a user cannot act on."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def write_onnx(bot: Bot, path: Path) -> dict[str, list[str]]:
    """Write the graph, for any number of games at once. Give its inputs' and outputs' names."""
    manifest, actions = bot.manifest, game_spec(bot.manifest.game).actions
    inputs = {
        "observation": torch.zeros(_SAMPLE_GAMES, *bot.observation_shape),
        "mask": torch.ones(_SAMPLE_GAMES, len(actions), dtype=torch.bool),
    }
    outputs = ["action", "probabilities", "value"]
    if bot.network.memory_size:
        inputs["memory"] = torch.zeros(_SAMPLE_GAMES, bot.network.memory_size)
        outputs.append("next_memory")
    games = torch.export.Dim("games")
    with _quietly():
        program = torch.onnx.export(
            _MaskedNetwork(bot.network).eval(),
            tuple(inputs.values()),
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
    about = manifest.model_dump(mode="json", exclude={"config", "training"})
    about |= {"format": FORMAT, "actions": actions}
    model.metadata_props.add(key="mazemage", value=json.dumps(about))
    write_file(path, model.SerializeToString())
    return {"inputs": list(inputs), "outputs": outputs}
