import sys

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
}


def exported(cli, source):
    out = source.with_suffix(".zip")
    assert cli("export", "sb3", source, "--out", out).code == 0
    return out


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTS)
def test_stock_maskable_ppo_chooses_as_the_bot_does(name, cli, tmp_path):
    source = saved_bot(tmp_path, **BOTS[name])
    model = MaskablePPO.load(exported(cli, source), device="cpu")

    @torch.no_grad()
    def copy(observations, masks, keys):
        seen = torch.from_numpy(observations)
        return {
            "action": model.predict(observations, action_masks=masks, deterministic=True)[0],
            "probabilities": model.policy.get_distribution(seen, masks).distribution.probs.numpy(),
            "value": model.policy.predict_values(seen)[:, 0].numpy(),
        }

    assert_plays_alike(mazemage.load_agent(source), copy)


def test_the_zip_opens_where_mazemage_cannot_be_imported(cli, tmp_path, monkeypatch):
    out = exported(cli, saved_bot(tmp_path))
    for name in [name for name in sys.modules if name.partition(".")[0] == "mazemage"]:
        monkeypatch.setitem(sys.modules, name, None)
    model = MaskablePPO.load(out, device="cpu")
    only_last = [False] * (model.action_space.n - 1) + [True]
    action, _ = model.predict(model.observation_space.sample(), action_masks=only_last)
    assert action == model.action_space.n - 1


def test_the_model_can_go_on_learning_and_come_back_as_an_agent(cli, tmp_path):
    env = mazemage.sb3_vec_env("labyrinth", 4, seed=0)
    out = exported(cli, saved_bot(tmp_path))
    model = MaskablePPO.load(out, env, device="cpu", n_steps=16, n_epochs=1)
    before = model.policy.action_net.weight.clone()
    model.learn(64)
    assert not torch.equal(model.policy.action_net.weight, before)
    game = mazemage.new_game("labyrinth", seed=0)
    assert mazemage.load_agent(model).choose(game) in game.legal_actions()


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
