"""Train the searchers' critic: `python -m mazemage.agents.labyrinth.practice OUT.safetensors`."""

import argparse
import json
from collections import deque
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save

from mazemage.agents.labyrinth.critic import NARROW, WEIGHTS, WIDE
from mazemage.agents.labyrinth.lessons import LESSON, play_lessons
from mazemage.agents.labyrinth.traits import TRAITS
from mazemage.agents.labyrinth.turns import TOOLS, TURN, link
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.chance import Purpose, derived_seeds
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.spec import Setting
from mazemage.envs.files.disk import write_file
from mazemage.envs.files.schema import FORMAT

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
_FADE = 0.75
_ROUNDS_KEPT = 5
_MINIBATCH = 512
_LEARNING_RATE = 2e-3


def _play_round(weights: Array, first_game: int) -> Array:
    parts, turns, tools = [], np.empty(1, TURN), np.zeros(1, TOOLS)
    tools["weights"] = weights
    link(tools)
    for games, options in _GAMES:
        batch = Batch(Setting("labyrinth", {"max_turns": _MAX_TURNS, **options}), games)
        batch.deal(derived_seeds(SEED, Purpose.TRAINING, games, first_game))
        first_game += games
        lessons = np.empty(2 * _MAX_TURNS * games, LESSON)
        rows = batch.public, batch.hidden, batch.setting.rules, batch.journal
        parts.append(lessons[: play_lessons(turns, *rows, tools, _FADE, lessons)].copy())
    return np.concatenate(parts)


def _as_weights(layers: list[torch.nn.Linear], mean: Array, spread: Array) -> Array:
    """Lay the network out for compiled code, with the scaling of its inputs folded in."""
    weights = np.zeros(1, WEIGHTS)
    for name, layer in zip(("first", "second", "last"), layers, strict=True):
        weights[name] = layer.weight.detach().numpy().T
        weights[f"{name}_bias"] = layer.bias.detach().numpy()
    weights["first"] /= spread[:, None]
    weights["first_bias"] -= mean @ weights["first"][0]
    return weights


def practise(rounds: int = ROUNDS) -> Array:
    """Learn a critic from nothing, by playing with it and fitting it in turn."""
    torch.manual_seed(SEED)
    layers = [torch.nn.Linear(*ends) for ends in ((TRAITS, WIDE), (WIDE, NARROW), (NARROW, 1))]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    kept: deque[Array] = deque(maxlen=_ROUNDS_KEPT)
    weights = np.zeros(1, WEIGHTS)
    for done in range(rounds):
        kept.append(_play_round(weights, done * sum(games for games, _ in _GAMES)))
        if done == 0:
            mean, spread = kept[0]["traits"].mean(axis=0), kept[0]["traits"].std(axis=0) + 0.03
        lessons = np.concatenate(list(kept)[-1 - done // 4 :])
        traits = torch.from_numpy((lessons["traits"] - mean) / spread)
        edges = torch.from_numpy(lessons["edge"].copy())
        care = torch.from_numpy(np.minimum(lessons["stake"] * 4, 1))
        order = torch.cat([torch.randperm(len(edges)) for _ in range(3)]).split(_MINIBATCH)
        for step, chosen in enumerate(order):
            rate = _LEARNING_RATE * (1 - 0.8 * done / rounds) * (1 - step / len(order))
            optimiser.param_groups[0]["lr"] = rate
            misses = (network(traits[chosen])[:, 0] - edges[chosen]) * care[chosen]
            optimiser.zero_grad()
            misses.square().mean().backward()
            optimiser.step()
        weights = _as_weights(layers, mean, spread)
        error = np.sqrt(np.mean(kept[-1]["error"] ** 2))
        print(f"round {done + 1}: {len(kept[-1]):,} positions, error {error:.5f}", flush=True)
    return weights


def main() -> None:
    """Train, and write the weights."""
    parser = argparse.ArgumentParser(description="Train the critic of the Labyrinth's searchers.")
    parser.add_argument("out", type=Path, help="the safetensors file to write")
    parser.add_argument("--rounds", type=int, default=ROUNDS, choices=range(1, 1001), metavar="N")
    given = parser.parse_args()
    torch.set_num_threads(1)
    weights = practise(given.rounds)
    tensors = {name: weights[name][0] for name in WEIGHTS.names or ()}
    manifest = json.dumps({"format": FORMAT, "seed": SEED, "rounds": given.rounds})
    write_file(given.out, save(tensors, {"manifest": manifest}))


if __name__ == "__main__":
    main()
