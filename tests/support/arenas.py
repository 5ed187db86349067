"""Small bots and agents for the tests of evaluation."""

import json
import runpy
from pathlib import Path

import numpy as np

from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def script(name):
    return runpy.run_path(str(BENCHMARKS / f"{name}.py"))


def untrained_run(
    folder, game="labyrinth", seed=0, config=None, observation="features", imitated=(), **options
):
    """Write a run's folder whose bot has random weights, and give its path as text."""
    import torch

    from mazemage.agents.neural import BEST
    from mazemage.agents.neural.bot import Bot, Manifest
    from mazemage.agents.neural.networks import Architecture, Network

    game_config, shape = GameConfig(game, options), Architecture(hidden=[8])
    manifest = Manifest(
        game=game,
        options=options,
        observation=observation,
        network=shape,
        deterministic=False,
        imitated=list(imitated),
        config={"seed": seed} | (config or {}),
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Network(shape, game_config, observation).requires_grad_(False)
    Bot("untrained", manifest, network, game_config).save(folder / BEST)
    points = [
        {"steps": 1000 * at, "seconds": at, "win_rate": {"random": at / (4 + seed)}}
        for at in (1, 2)
    ]
    (folder / "curve.json").write_text(json.dumps({"format": 1, "points": points}))
    return str(folder)


class FirstLegal(Agent):
    """Always plays the lowest legal action, which gets nowhere."""

    def __init__(self):
        super().__init__("first legal", None)

    def decide(self, decisions):
        return np.argmax(decisions.masks(), axis=1)
