"""Bots made in a moment, and the positions that they meet, for testing exports."""

from collections import defaultdict

import numpy as np
import torch

from mazemage.agents.neural.bot import Bot, Manifest
from mazemage.agents.neural.networks import Architecture, Network
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval.matches import play_out


def saved_bot(folder, game="labyrinth", observation="features", options=None, **network):
    """Save a bot whose random weights give it clear preferences, and give its path."""
    options = options or {}
    game_config, shape = GameConfig(game, options), Architecture(**{"hidden": [32, 16]} | network)
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        weights = Network(shape, game_config, observation)
        for head in weights.actor.modules():
            if isinstance(head, torch.nn.Sequential):
                head[-1].weight *= 200
        for name, parameter in weights.named_parameters():
            if name.endswith("bias"):
                parameter.normal_(0, 0.1)
    manifest = Manifest(game=game, options=options, observation=observation, network=shape)
    Bot("bot", manifest, weights, game_config).save(folder / "bot.safetensors")
    return folder / "bot.safetensors"


class _Shadowed(Agent):
    def __init__(self, bot, copy):
        super().__init__("shadowed", bot.game)
        self.bot, self.copy, self.state_dtype = bot, copy, bot.state_dtype
        self.pairs, self.positions, self.dealt = defaultdict(list), 0, 0

    def decide(self, inputs):
        keys = list(zip(self.dealt + inputs.slots, inputs.to_move, strict=True))
        self.positions += len(inputs)
        masks = inputs.masks()
        copied = self.copy(inputs.observe(self.bot.observation), masks, keys)
        own = dict(zip(("probabilities", "value"), self.bot.policy_and_value(inputs), strict=True))
        own["action"] = self.bot.decide(inputs)
        for name, values in own.items():
            self.pairs[name].append((values, copied[name]))
        # Random moves lead to positions more varied than an untrained bot's own would.
        draws = inputs.uniform()[:, None] * masks.sum(axis=1, keepdims=True)
        return (masks.cumsum(axis=1) > draws).argmax(axis=1)


def assert_plays_alike(bot, copy, positions=10_000):
    """Put the same decisions to a bot and to `copy(observations, masks, game and seat of each)`."""
    game_config, shadowed = GameConfig(bot.game, bot.options), _Shadowed(bot, copy)
    while shadowed.positions < positions:
        seeds = shadowed.dealt + np.arange(150)
        play_out(
            game_config, [shadowed], seeds, np.zeros((len(seeds), game_config.players), np.int64)
        )
        shadowed.dealt += len(seeds)
    own, copied = (
        {
            name: np.concatenate([pair[side] for pair in pairs])
            for name, pairs in shadowed.pairs.items()
        }
        for side in (0, 1)
    )
    assert len(set(own["action"])) > 2
    np.testing.assert_allclose(copied["probabilities"], own["probabilities"], atol=1e-4)
    np.testing.assert_allclose(copied["value"], own["value"], atol=1e-4)
    # Rounding may part two actions only where the bot itself can hardly tell them apart.
    rows = np.flatnonzero(copied["action"] != own["action"])
    chances = own["probabilities"][rows]
    assert np.all(chances.max(axis=1) - chances[range(len(rows)), copied["action"][rows]] < 1e-5)
    # A symmetric position gives a `conv` network exact ties.
    assert len(rows) <= (positions // 100 if bot.manifest.network.kind == "conv" else 2)
