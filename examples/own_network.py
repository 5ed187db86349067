"""A network and a reward of your own. Run it, or give it to any command as `--plugin`.

python examples/own_network.py [STEPS]
mazemage eval runs/own-network --plugin examples/own_network.py
"""

import sys

import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

import mazemage
from mazemage.train import train


class SmallCnn(BaseFeaturesExtractor):
    """Two convolutions over planes, such as those of the Labyrinth's `map_centred`."""

    def __init__(self, observation_space, channels=16):
        super().__init__(observation_space, features_dim=9 * channels)
        self.layers = nn.Sequential(
            *(nn.Conv2d(observation_space.shape[0], channels, 3, stride=2), nn.ReLU()),
            *(nn.Conv2d(channels, channels, 3), nn.BatchNorm2d(channels), nn.ReLU()),
        )

    def forward(self, observations):
        """Turn `(games, planes, 11, 11)` into `(games, features_dim)`."""
        return torch.flatten(self.layers(observations), 1)


mazemage.register_network("small_cnn", SmallCnn)
mazemage.register_reward("careful", lambda step: step.shaped - 0.01 * step.counters["bumps"])

CONFIG = {"game": "labyrinth", "observation": "map_centred", "reward": "careful", "envs": 256}
CONFIG["network"] = {"kind": "small_cnn", "args": {"channels": 16}}
CONFIG |= {"opponents": "greedy", "evaluation": {"against": "random", "games": 100}}

if __name__ == "__main__":
    run = train(CONFIG | {"steps": sys.argv[1] if sys.argv[1:] else 500_000}, "runs/own-network")
    print(f"won {run.curve[-1]['win_rate']['random']:.2f} of 100 games against random")
