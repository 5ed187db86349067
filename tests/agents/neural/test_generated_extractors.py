"""Extractors made of random parts, each of which a stock SB3 policy would take."""

import random

import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from tiny_runs import ROLLOUT, At, same_tensors, stop_at, tiny
from torch import nn

import mazemage
from mazemage.train import train

WIDTH = 8
CHECKPOINT = "checkpoint.safetensors"
OUTSIDE = nn.Linear(WIDTH, WIDTH)


class Part(nn.Module):
    def __init__(self, forward, **members):
        super().__init__()
        self.run = forward
        for name, member in members.items():
            setattr(self, name, member)

    def forward(self, features):
        return self.run(self, features)


def weight(*shape, dtype=torch.float32):
    return nn.Parameter(0.3 * torch.randn(shape, dtype=dtype))


def in_a_list():
    own = weight(WIDTH, WIDTH)
    return Part(lambda self, x: x @ self.plain[0], own=own, plain=[own])


def channels_last():
    layer = nn.Conv2d(2, 2, 2, padding="same").to(memory_format=torch.channels_last)
    return nn.Sequential(nn.Unflatten(1, (2, 2, 2)), layer, nn.Flatten())


def tied():
    first, second = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
    second.weight = first.weight
    return nn.Sequential(first, nn.Tanh(), second)


class Counting(nn.Module):
    calls = 0

    def forward(self, features):
        self.calls += self.training
        return features * (1 + self.calls / 10)


class CountingWithExtraState(Counting):
    def get_extra_state(self):
        return {"calls": self.calls}

    def set_extra_state(self, state):
        self.calls = state["calls"]


def in_dtype(dtype):
    return lambda: Part(
        lambda self, x: (x.to(dtype) @ self.own).real.float(), own=weight(WIDTH, WIDTH, dtype=dtype)
    )


PARTS = {
    "in a list": in_a_list,
    "made outside": lambda: OUTSIDE,
    "outside memory": lambda: Part(
        lambda self, x: x + self.own, own=nn.Parameter(OUTSIDE.bias.data)
    ),
    "channels last": channels_last,
    "transposed": lambda: Part(lambda self, x: x @ self.own, own=nn.Parameter(weight(8, 8).data.T)),
    "tied": tied,
    "frozen": lambda: nn.Linear(WIDTH, WIDTH).requires_grad_(False),
    "lazy": lambda: nn.LazyLinear(WIDTH),
    "batch norm": lambda: nn.BatchNorm1d(WIDTH),
    "dropout": nn.Dropout,
    "spectral norm": lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(WIDTH, WIDTH)),
    "noise": lambda: Part(lambda self, x: x + 0.01 * torch.randn_like(x)),
    "extra state": CountingWithExtraState,
    "float64": in_dtype(torch.float64),
    "bfloat16": in_dtype(torch.bfloat16),
    "complex": in_dtype(torch.complex64),
}


def config_with(makers):
    class Generated(BaseFeaturesExtractor):
        def __init__(self, space):
            super().__init__(space, WIDTH)
            self.layers = nn.Sequential(nn.Linear(space.shape[0], WIDTH), *(m() for m in makers))

        def forward(self, observations):
            return self.layers(observations)

    mazemage.register_network("generated", Generated)
    return tiny(network={"kind": "generated", "hidden": [8]}, league={"size": 1, "every": ROLLOUT})


def answers(network):
    with torch.no_grad(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        return network.eval()(torch.rand(5, network.observation_size), torch.zeros(5, 0))


def drawn_parts():
    """Give each part twice, among others."""
    rng, names = random.Random(0), list(PARTS)
    order = rng.sample(names, len(names)) + rng.sample(names, len(names))
    return [order[start : start + 4] for start in range(0, len(order), 4)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize("parts", drawn_parts(), ids=", ".join)
def test_an_extractor_is_saved_loaded_and_resumed_as_it_was_trained(parts, tmp_path):
    config, weights = config_with([PARTS[name] for name in parts]), []

    def copy_weights(model):
        learning = (
            each for each in model.policy.features_extractor.parameters() if each.requires_grad
        )
        weights.append([each.detach().clone() for each in learning])

    watchers = [At(step * ROLLOUT, copy_weights) for step in (3, 4)]
    saver = CheckpointCallback(8, tmp_path / "zips")
    whole = train(config, tmp_path / "whole", callbacks=[*watchers, saver]).folder
    assert weights[0], "callbacks see the user's own class"
    assert not any(map(torch.equal, *weights)), "every weight learns on after an evaluation"
    bot = mazemage.load_agent(whole / "last.safetensors")

    train(config, tmp_path / "parts", listener=stop_at(3 * ROLLOUT))
    earlier = mazemage.load_agent(tmp_path / "parts" / "last.safetensors")
    zipped = MaskablePPO.load(tmp_path / "zips" / f"rl_model_{4 * ROLLOUT}_steps.zip")
    train(config, tmp_path / "parts", resume=True)
    assert same_tensors(whole / CHECKPOINT, tmp_path / "parts" / CHECKPOINT)
    torch.testing.assert_close(answers(bot.network), answers(saver.model.policy.network))
    torch.testing.assert_close(answers(earlier.network), answers(zipped.policy.network))


def test_a_bot_that_would_differ_from_its_network_is_not_written(tmp_path):
    with pytest.raises(
        mazemage.InputError, match=r"Generated\) gives other outputs once it is saved"
    ):
        train(config_with([Counting]), tmp_path)
    assert not list(tmp_path.glob("*.safetensors"))


def test_a_module_that_all_bots_would_share_is_refused(tmp_path):
    config = config_with([lambda: Part(lambda self, x: OUTSIDE(x), held=OUTSIDE)])
    with pytest.raises(mazemage.InputError, match="made outside it, and not through self"):
        train(config, tmp_path / "run")
