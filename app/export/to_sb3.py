"""A bot as the zip of a stock MaskablePPO, which opens without mazemage."""

import io
from pathlib import Path
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from torch import nn

from mazemage.agents.neural.bot import Bot
from mazemage.common.errors import InputError, quoted
from mazemage.common.io.disk import write_file
from mazemage.envs.adapters.common import action_space, observation_space
from mazemage.envs.core.game_config import GameConfig
from mazemage.export.sb3_extractor import extractor_class
from mazemage.train.algorithms import DEFAULT_ALGORITHM


def _refuse_what_does_not_fit(bot: Bot) -> None:
    shape = bot.manifest.network
    if bot.manifest.heads.action_values:
        cause = f"{quoted(bot.name)} gives action values, and MaskablePPO holds a policy."
        raise InputError(f"{cause} Export it as onnx.")
    if shape.memory or shape.kind not in _MODELS:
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
    extractor = extractor_class(bot)
    model = _stock_model(bot, net_arch=[], ortho_init=False, features_extractor_class=extractor)
    policy = model.policy
    identity = torch.eye(policy.features_dim)
    for head, weight in ((policy.action_net, identity[:-1]), (policy.value_net, identity[-1:])):
        head.load_state_dict({"weight": weight, "bias": torch.zeros(len(weight))})
    return model


_MODELS = {"mlp": _as_mlp, "conv": _as_extractor}


def write_sb3(bot: Bot, path: Path) -> None:
    """Write the policy, the value network and its discount. All else is at SB3's defaults."""
    _refuse_what_does_not_fit(bot)
    content = io.BytesIO()
    convert = _as_extractor if bot.manifest.heads.layer_norm else _MODELS[bot.manifest.network.kind]
    convert(bot).save(content)
    write_file(path, content.getvalue())
