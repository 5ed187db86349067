import json
from collections import defaultdict

import numpy as np
import pytest
from exports import assert_plays_alike, saved_bot

from mazemage import load_agent

onnxruntime = pytest.importorskip("onnxruntime")
SHORT = {"max_turns": 40}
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
}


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
