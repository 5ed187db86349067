import base64
import json
import sys
import warnings
import zipfile

import pytest
import torch
from exports import assert_plays_alike, saved_bot
from sb3_contrib import MaskablePPO

import mazemage

SHORT = {"max_turns": 40}
BOTS = {
    "features": {"options": SHORT},
    "planes": {"options": SHORT, "observation": "map", "hidden": [24]},
    "magia": {"game": "magia", "options": {"max_turns": 80}, "activation": "tanh"},
    "conv": {
        "options": SHORT | {"size": 4},
        "observation": "map",
        "kind": "conv",
        "layers": 2,
        "distances": 1,
    },
    "magia conv": {
        **{"game": "magia", "options": {"max_turns": 80}, "observation": "map"},
        **{"kind": "conv", "layers": 2},
    },
}
KINDS = pytest.mark.parametrize("name", ["features", pytest.param("conv", marks=pytest.mark.slow)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sb3")


@pytest.fixture
def exported(cli, folder):
    """Give the zip of one of `BOTS`, exported once, since tracing a `conv` takes seconds."""

    def export(name):
        out = folder / name / "bot.zip"
        if not out.exists():
            out.parent.mkdir(exist_ok=True)
            with warnings.catch_warnings(action="error"):
                source = saved_bot(out.parent, **BOTS[name])
                assert cli("export", "sb3", source, "--out", out).code == 0
        return out

    return export


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTS)
def test_stock_maskable_ppo_chooses_as_the_bot_does(name, exported):
    out = exported(name)
    model = MaskablePPO.load(out, device="cpu")

    @torch.no_grad()
    def copy(observations, masks, keys):
        seen = torch.from_numpy(observations)
        return {
            "action": model.predict(observations, action_masks=masks, deterministic=True)[0],
            "probabilities": model.policy.get_distribution(seen, masks).distribution.probs.numpy(),
            "value": model.policy.predict_values(seen)[:, 0].numpy(),
        }

    assert_plays_alike(mazemage.load_agent(out.with_suffix(".safetensors")), copy)


@KINDS
@pytest.mark.filterwarnings("error")
def test_the_zip_opens_where_mazemage_cannot_be_imported(name, exported, monkeypatch):
    out = exported(name)
    for module in [each for each in sys.modules if each.partition(".")[0] == "mazemage"]:
        monkeypatch.setitem(sys.modules, module, None)
    model = MaskablePPO.load(out, device="cpu")
    only_last = [False] * (model.action_space.n - 1) + [True]
    action, _ = model.predict(model.observation_space.sample(), action_masks=only_last)
    assert action == model.action_space.n - 1


@KINDS
def test_the_model_can_go_on_learning_and_come_back_as_an_agent(name, exported, tmp_path):
    observation = BOTS[name].get("observation", "features")
    env = mazemage.sb3_vec_env(
        "labyrinth", 4, seed=0, observation=observation, **BOTS[name]["options"]
    )
    out = exported(name)
    model = MaskablePPO.load(out, env, device="cpu", n_steps=16, n_epochs=1)
    first_layer = next(model.policy.parameters())
    before = first_layer.clone()
    model.learn(64).save(tmp_path / "learnt.zip")
    assert not torch.equal(first_layer, before)
    model = MaskablePPO.load(tmp_path / "learnt.zip", device="cpu")
    assert torch.equal(next(model.policy.parameters()), first_layer)
    game = mazemage.new_game("labyrinth", seed=0, **BOTS[name]["options"])
    assert mazemage.load_agent(model).choose(game) in game.legal_actions()


@pytest.mark.slow
def test_an_exported_conv_is_tied_to_no_device_and_no_python_version(exported):
    out = exported("conv")
    stored = json.loads(zipfile.ZipFile(out).read("data"))["policy_kwargs"][":serialized:"]
    assert b"cloudpickle" not in base64.b64decode(stored)
    policy = MaskablePPO.load(out, device="cpu").policy.to("meta")
    observations = torch.zeros(1, *policy.observation_space.shape, device="meta")
    assert policy.predict_values(observations).shape == (1, 1)


@pytest.mark.parametrize(
    ("network", "part"),
    [({"memory": 4}, "a memory"), ({"kind": "maze", "observation": "map"}, 'a "maze" network')],
)
def test_what_stock_sb3_cannot_hold_is_refused(network, part, cli, tmp_path):
    refused = cli("export", "sb3", saved_bot(tmp_path, **network), "--out", tmp_path / "bot.zip")
    assert refused.code == 2
    assert f"has {part}" in refused.err
    assert "onnx" in refused.err
    assert not (tmp_path / "bot.zip").exists()
