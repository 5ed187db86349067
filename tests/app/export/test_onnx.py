import json
from collections import defaultdict

import numpy as np
import onnxruntime
import pytest
import torch
from exports import assert_plays_alike, saved_bot
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from torch import nn

from mazemage import load_agent, register_network

SHORT = {"max_turns": 40}
CONV = {"kind": "conv", "channels": 8, "layers": 2}
BOTS = {
    "magia mlp": {"game": "magia", "options": {"max_turns": 80}, "activation": "tanh"},
    "gru": {"options": SHORT, "observation": "local", "memory": 8},
    "maze": {"options": SHORT, "observation": "map", "kind": "maze", "rounds": 2},
    "maze with memory": {
        "options": SHORT,
        "observation": "local",
        "kind": "maze",
        "rounds": 2,
        "memory": 2,
    },
    "conv": {"options": SHORT, "observation": "map_centred", **CONV},
    "conv with memory": {
        "options": SHORT | {"size": 4},
        "observation": "local",
        "memory": 2,
        "distances": 1,
        **CONV,
    },
    "magia conv": {"game": "magia", "options": {"max_turns": 80}, "observation": "map", **CONV},
    "own": {"options": SHORT, "observation": "map", "kind": "normed"},
    "own with memory": {"options": SHORT, "kind": "running_mean", "memory": 4},
}


class Normed(BaseFeaturesExtractor):
    def __init__(self, observation_space):
        super().__init__(observation_space, 32)
        self.layers = nn.Sequential(nn.Conv2d(33, 2, 3), nn.BatchNorm2d(2), nn.Dropout(0.5))

    def forward(self, observations):
        return self.layers(observations).flatten(1)


class RunningMean(BaseFeaturesExtractor):
    def __init__(self, observation_space, memory):
        super().__init__(observation_space, memory + observation_space.shape[0])
        self.write = nn.Linear(observation_space.shape[0], memory)

    def remember(self, observations, memory):
        return 0.9 * memory + 0.1 * self.write(observations)

    def forward(self, observations, memory):
        return torch.cat([observations, memory], dim=1)


class FixedBatch(FlattenExtractor):
    def forward(self, observations):
        return observations.reshape(len(observations), -1)


class Branching(FlattenExtractor):
    def forward(self, observations):
        return observations if observations.shape[0] > 1 else -observations


@pytest.fixture(autouse=True)
def registered():
    register_network("normed", Normed)
    register_network("running_mean", RunningMean)


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTS)
def test_onnxruntime_chooses_as_the_bot_does(name, cli, tmp_path):
    source, out = saved_bot(tmp_path, **BOTS[name]), tmp_path / "bot.onnx"
    told, bot = cli("export", "onnx", source, "--out", out, "--json").json, load_agent(source)
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(out, settings, ["CPUExecutionProvider"])
    assert [each.name for each in session.get_inputs()] == told["inputs"]
    assert ("memory" in told["inputs"]) == ("memory" in BOTS[name])
    memories = defaultdict(lambda: np.zeros(session.get_inputs()[2].shape[1], np.float32))

    def copy(observations, masks, keys):
        inputs = {"observation": observations, "mask": masks}
        if "memory" in told["inputs"]:
            inputs["memory"] = np.stack([memories[key] for key in keys])
        outputs = dict(zip(told["outputs"], session.run(told["outputs"], inputs), strict=True))
        memories.update(zip(keys, outputs.get("next_memory", ()), strict=False))
        assert masks[range(len(masks)), outputs["action"]].all()
        assert not outputs["probabilities"][~masks].any()
        return outputs

    assert_plays_alike(bot, copy)

    about = json.loads(session.get_modelmeta().custom_metadata_map["mazemage"])
    assert (about["game"], about["observation"]) == (bot.game, bot.observation)
    for only in np.eye(len(about["actions"]), dtype=bool):
        alone = copy(np.ones((1, *bot.observation_shape), np.float32), only[None], ["alone"])
        assert alone["action"] == [only.argmax()]
    assert b"networks.py" not in out.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("cls", [FixedBatch, Branching])
def test_a_graph_that_differs_from_the_bot_is_not_written(cls, cli, tmp_path):
    register_network("unexportable", cls)
    source, out = saved_bot(tmp_path, kind="unexportable"), tmp_path / "bot.onnx"
    refused = cli("export", "onnx", source, "--out", out)
    assert refused.code and not out.exists()
    assert f"(class {cls.__name__}) could not be exported" in " ".join(refused.err.split())
    assert "Traceback" not in refused.err and not refused.out
