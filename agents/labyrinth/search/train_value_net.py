"""Train the searchers' value network. Run this module with `python -m`, and a file to write."""

import argparse
import json
from collections import deque
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save

from mazemage.agents.labyrinth.search.td_targets import TdTarget, collect_td_targets
from mazemage.agents.labyrinth.search.turn_search import TurnSearch
from mazemage.agents.labyrinth.search.value_features import FEATURE_COUNT
from mazemage.agents.labyrinth.search.value_net import NARROW, WIDE, Weights
from mazemage.common.arrays import Array
from mazemage.common.io.disk import write_file
from mazemage.common.io.schema import FORMAT
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.rng import Purpose, derived_seeds

ROUNDS = 20
SEED = 0
_MAX_TURNS = 160
_GAMES = (
    (500, {"walls": 19}),
    (350, {"walls": 24}),
    (30, {"walls": 22, "tokens_to_win": 9}),
    (40, {"walls": 25, "tokens_to_win": 3}),
    (40, {"walls": 12}),
    (20, {"walls": 0}),
    (40, {"walls": 19, "stop_early": True}),
    (30, {"walls": 24, "stop_early": True}),
)
"""Each round's games, and their options."""
_TD_LAMBDA = 0.75
_ROUNDS_KEPT = 5
_MINIBATCH = 512
_LEARNING_RATE = 2e-3


def _play_round(weights: Array, first_game: int) -> Array:
    parts, turns = [], np.empty(1, TurnSearch.dtype)
    for games, options in _GAMES:
        batch = Batch(GameConfig("labyrinth", {"max_turns": _MAX_TURNS, **options}), games)
        batch.reset(derived_seeds(SEED, Purpose.TRAINING, games, first_game))
        first_game += games
        td_targets = np.empty(2 * _MAX_TURNS * games, TdTarget.dtype)
        rows = batch.public, batch.hidden, batch.game_config.rules, batch.log
        parts.append(
            td_targets[: collect_td_targets(turns, *rows, weights, _TD_LAMBDA, td_targets)].copy()
        )
    return np.concatenate(parts)


def _as_weights(layers: list[torch.nn.Linear], mean: Array, spread: Array) -> Array:
    """Lay the network out for compiled code, with the scaling of its inputs folded in."""
    weights = Weights.zeros()
    for name, layer in zip(("first", "second", "last"), layers, strict=True):
        weights[name] = layer.weight.detach().numpy().T
        weights[f"{name}_bias"] = layer.bias.detach().numpy()
    weights["first"] /= spread[:, None]
    weights["first_bias"] -= mean @ weights["first"][0]
    return weights


def train_value_net(rounds: int = ROUNDS) -> Array:
    """Learn a value network from nothing, by playing with it and fitting it in turn."""
    torch.manual_seed(SEED)
    layers = [
        torch.nn.Linear(*ends) for ends in ((FEATURE_COUNT, WIDE), (WIDE, NARROW), (NARROW, 1))
    ]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    kept: deque[Array] = deque(maxlen=_ROUNDS_KEPT)
    weights = Weights.zeros()
    for done in range(rounds):
        kept.append(_play_round(weights, done * sum(games for games, _ in _GAMES)))
        if done == 0:
            mean, spread = kept[0]["features"].mean(axis=0), kept[0]["features"].std(axis=0) + 0.03
        td_targets = np.concatenate(list(kept)[-1 - done // 4 :])
        features = torch.from_numpy((td_targets["features"] - mean) / spread)
        leads = torch.from_numpy(td_targets["lead"].copy())
        loss_weights = torch.from_numpy(np.minimum(td_targets["token_value"] * 4, 1))
        order = torch.cat([torch.randperm(len(leads)) for _ in range(3)]).split(_MINIBATCH)
        for step, chosen in enumerate(order):
            rate = _LEARNING_RATE * (1 - 0.8 * done / rounds) * (1 - step / len(order))
            optimiser.param_groups[0]["lr"] = rate
            errors = (network(features[chosen])[:, 0] - leads[chosen]) * loss_weights[chosen]
            optimiser.zero_grad()
            errors.square().mean().backward()
            optimiser.step()
        weights = _as_weights(layers, mean, spread)
        error = np.sqrt(np.mean(kept[-1]["error"] ** 2))
        print(f"round {done + 1}: {len(kept[-1]):,} positions, error {error:.5f}", flush=True)
    return weights


def main() -> None:
    """Train, and write the weights."""
    parser = argparse.ArgumentParser(description="Train the searchers' value network.")
    parser.add_argument("out", type=Path, help="the safetensors file to write")
    parser.add_argument("--rounds", type=int, default=ROUNDS, choices=range(1, 1001), metavar="N")
    given = parser.parse_args()
    torch.set_num_threads(1)
    weights = train_value_net(given.rounds)
    tensors = {name: weights[name][0] for name in Weights.dtype.names or ()}
    manifest = json.dumps({"format": FORMAT, "seed": SEED, "rounds": given.rounds})
    write_file(given.out, save(tensors, {"manifest": manifest}))


if __name__ == "__main__":
    main()
