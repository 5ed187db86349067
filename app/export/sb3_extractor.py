"""A network as an SB3 features extractor that is pickled with no name from mazemage.

It is a `torch.fx` graph, which is pickled as source code, so any version of Python opens it.
"""

import pickle
import warnings
from collections.abc import Callable
from copy import deepcopy
from functools import partial

import torch
from torch import Tensor, fx, nn

from mazemage.agents.neural.bot import Bot
from mazemage.agents.neural.networks import Network

_SAMPLE_GAMES = 3
"""The exporter would take a batch of one to be of fixed size."""


class _LogitsAndValue(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = deepcopy(network).requires_grad_()

    def forward(self, observations: Tensor) -> Tensor:
        flat = observations.flatten(1)
        logits, values = self.network.heads(flat, flat[:, :0])
        return torch.cat([logits, values[:, None]], dim=1)


def _as_graph(module: nn.Module, sample: Tensor) -> fx.GraphModule:
    games = {0: torch.export.Dim("games")}
    with warnings.catch_warnings(action="ignore"):
        program = torch.export.export(module, (sample,), dynamic_shapes=(games,))
        # This leaves only operations without side effects, and no `autocast` blocks.
        exported = program.run_decompositions({}).module()
    graph = fx.Graph()
    (output,) = graph.graph_copy(exported.graph, {})  # type: ignore[misc]
    last = graph.output(output)
    # The exporter's checks of its input cannot be pickled, and would refuse a GPU.
    for node in reversed(graph.nodes):
        if not node.users and node is not last:
            graph.erase_node(node)
    # Unpickling folds constants into new tensors, which the stored weights must have too.
    folded: fx.GraphModule = pickle.loads(pickle.dumps(fx.GraphModule(exported, graph)))
    return folded


def extractor_class(bot: Bot) -> Callable[..., nn.Module]:
    """Give a `features_extractor_class` whose features are the bot's logits, then its value."""
    sample = torch.zeros(_SAMPLE_GAMES, *bot.observation_shape)
    extractor = _as_graph(_LogitsAndValue(bot.network), sample)
    extractor.features_dim = extractor(sample).shape[1]
    graph = fx.Graph()
    graph.placeholder("observation_space")
    graph.output(graph.get_attr("extractor"))
    # A policy would count a bare module among its layers.
    return partial(fx.GraphModule({"extractor": extractor}, graph))
