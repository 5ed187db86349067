"""A bot as the zip of a stock MaskablePPO, which opens without mazemage.

A network that SB3 lacks becomes a features extractor. That is a `torch.fx` graph, which is pickled
as source code and with no name from mazemage, so any version of Python opens it.
"""

import io
import pickle
import warnings
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from torch import Tensor, fx, nn

from mazemage.agents.neural.bot import Bot
from mazemage.agents.neural.networks import Network
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import write_file
from mazemage.envs.adapters.common import action_space, observation_space
from mazemage.envs.core.game_config import GameConfig
from mazemage.train.algorithms import DEFAULT_ALGORITHM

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


def _extractor_class(bot: Bot) -> Callable[..., nn.Module]:
    """Give a `features_extractor_class` whose features are the bot's logits, then its value."""
    sample = torch.zeros(_SAMPLE_GAMES, *bot.observation_shape)
    extractor = _as_graph(_LogitsAndValue(bot.network), sample)
    extractor.features_dim = extractor(sample).shape[1]
    graph = fx.Graph()
    graph.placeholder("observation_space")
    graph.output(graph.get_attr("extractor"))
    # A policy would count a bare module among its layers.
    return partial(fx.GraphModule({"extractor": extractor}, graph))


def _refuse_what_does_not_fit(bot: Bot) -> None:
    shape = bot.manifest.network
    if bot.manifest.heads.action_values:
        cause = f"{quoted(bot.name)} gives action values, and MaskablePPO holds a policy."
        raise InputError(f"{cause} Export it as onnx.")
    if shape.memory or shape.kind not in ("mlp", "conv"):
        part = "a memory" if shape.memory else f'a "{shape.kind}" network'
        cause = f"{quoted(bot.name)} has {part}, which stock MaskablePPO cannot hold."
        raise InputError(f'{cause} Export it as onnx, or train an "mlp" or "conv" with no memory.')


def _stock_model(bot: Bot, **policy_kwargs: Any) -> MaskablePPO:
    manifest = bot.manifest
    game_config = GameConfig(manifest.game, manifest.options)
    spaces_only: gymnasium.Env[Any, Any] = gymnasium.Env()
    spaces_only.observation_space = observation_space(game_config, bot.observation)
    spaces_only.action_space = action_space(game_config)
    settings = manifest.config.get(manifest.config.get("algorithm", DEFAULT_ALGORITHM), {})
    discount = {"gamma": settings["gamma"]} if "gamma" in settings else {}
    with torch.random.fork_rng(devices=[]):
        model = MaskablePPO(
            "MlpPolicy", spaces_only, policy_kwargs=policy_kwargs, device="cpu", **discount
        )
    model.num_timesteps = manifest.steps
    return model


def _as_mlp(bot: Bot) -> MaskablePPO:
    network = bot.network
    hidden, activation = bot.manifest.network.hidden, type(network.head_mlps()[0][1])
    model = _stock_model(bot, net_arch=hidden, activation_fn=activation)
    policy = model.policy
    for own, body, head in (
        (network.actor, policy.mlp_extractor.policy_net, policy.action_net),
        (network.critic, policy.mlp_extractor.value_net, policy.value_net),
    ):
        nn.Sequential(*body, head).load_state_dict(own.state_dict())
    return model


def _as_extractor(bot: Bot) -> MaskablePPO:
    """Put the whole network in the features extractor. SB3's two heads pass its outputs on."""
    extractor = _extractor_class(bot)
    model = _stock_model(bot, net_arch=[], ortho_init=False, features_extractor_class=extractor)
    policy = model.policy
    identity = torch.eye(policy.features_dim)
    for head, weight in ((policy.action_net, identity[:-1]), (policy.value_net, identity[-1:])):
        head.load_state_dict({"weight": weight, "bias": torch.zeros(len(weight))})
    return model


def write_sb3(bot: Bot, path: Path) -> None:
    """Write the policy, the value network and its discount. All else is at SB3's defaults."""
    _refuse_what_does_not_fit(bot)
    content = io.BytesIO()
    is_stock = bot.manifest.network.kind == "mlp" and not bot.manifest.heads.layer_norm
    (_as_mlp(bot) if is_stock else _as_extractor(bot)).save(content)
    write_file(path, content.getvalue())
