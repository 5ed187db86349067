"""Registered networks with a whole-sequence form, such as those of examples/own_memory.py."""

import runpy
import sys
from pathlib import Path

import pytest
import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from tiny_runs import ROLLOUT, same_tensors, stop_at, tiny

import mazemage
from mazemage.agents.neural.encoders import Encoder
from mazemage.agents.neural.networks import Architecture, Network
from mazemage.envs.core.game_config import GameConfig
from mazemage.train import train

EXAMPLE = Path(__file__).parents[3] / "examples" / "own_memory.py"


class Sum(BaseFeaturesExtractor):
    """Keeps a running sum in each number of its memory."""

    sequences = 0

    def __init__(self, observation_space, memory, clears=True):
        super().__init__(observation_space, 1)
        self.layer, self.clears = torch.nn.Linear(observation_space.shape[0], 1), clears

    def remember(self, observations, memory):
        return memory + self.layer(observations)

    def forward(self, observations, memory):
        return memory[:, :1]

    def forward_sequence(self, observations, memory, starts):
        type(self).sequences += self.training
        sums = [memory[:, :1]]
        for added, start in zip(self.layer(observations), starts[..., None], strict=True):
            sums.append(added + sums[-1] * ~(start & self.clears))
        return torch.stack(sums[1:])


def config(**network):
    mazemage.register_network("sum", Sum)
    return tiny(observation="local", network={"kind": "sum", "hidden": [4], **network})


@pytest.mark.parametrize(("kind", "memory"), [("lru", 8), ("transformer", 32 * 5)])
def test_the_examples_two_forms_give_equal_features_and_gradients(kind, memory):
    runpy.run_path(str(EXAMPLE))
    torch.manual_seed(0)
    shape, game = Architecture(kind=kind, memory=memory), GameConfig("labyrinth", {"size": 3})
    network = Network(shape, game, "local")
    encoder, observations = network.encoder, torch.rand(15, 6, network.observation_size)
    held = encoder.remember(observations[0], torch.zeros(6, memory)).detach()
    starts, weights = 1.0 * (torch.rand(15, 6) < 0.1), torch.randn(15, 6, encoder.width)
    results = []
    for form in (type(encoder).forward_sequence, Encoder.forward_sequence):
        features = form(encoder, observations, held, starts)
        gradients = torch.autograd.grad((features * weights).sum(), list(encoder.parameters()))
        results.append([features, *gradients])
    assert starts.any()
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)


@pytest.mark.slow
def test_the_example_trains_and_scores_both(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mazemage.common.threads._chosen", 1)
    monkeypatch.setattr(sys, "argv", ["own_memory.py", "1", "20"])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    printed = capsys.readouterr().out
    assert "lru" in printed and "transformer" in printed


def test_a_large_state_learns_by_whole_sequences_and_resumes_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(Sum, "sequences", 0)
    large = config(memory=100_000) | {"steps": 2 * ROLLOUT}
    train(large, tmp_path / "whole", assume_unchanged=True)
    assert Sum.sequences == 4
    train(large, tmp_path / "parts", listener=stop_at(ROLLOUT))
    train(large, tmp_path / "parts", resume=True, assume_unchanged=True)
    assert same_tensors(*(tmp_path / run / "checkpoint.safetensors" for run in ("parts", "whole")))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (lambda: config(memory=2, args={"clears": False}), "forward_sequence that differ by"),
        (lambda: config(memory=10**6) | {"envs": 4096}, "over the limit of 8"),
        (lambda: config(memory=10**9), "16777216"),
        (lambda: tiny(network={"kind": "gru", "memory": 1025}), 'at most 1,024 for "gru"'),
    ],
)
def test_what_cannot_train_is_refused_with_its_cause(changes, cause, tmp_path):
    with pytest.raises(mazemage.InputError, match=cause):
        train(changes(), tmp_path / "run")
