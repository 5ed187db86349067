"""Runs that the releases stopped half way: one for each kind of network, with a league."""

import shutil

import pytest
import torch
from frozen import digest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from staging import SAMPLES

import mazemage
from mazemage.agents.neural.tensor_files import read_tensors
from mazemage.train import train

# The first observations and masks that the release itself gave on resuming each run.
RESUMED_AT = {
    "mlp": "79fbdd8f450db887",
    "gru": "a29d924bc5e23e54",
    "maze": "151c0831e171837b",
    "maze-memory": "46d0e3f4acd1ef1f",
}


class FirstObservations(BaseCallback):
    def _on_training_start(self):
        self.steps = self.model.num_timesteps
        self.digest = digest(self.training_env.reset(), self.training_env.action_masks())

    def _on_step(self):
        return True


@pytest.mark.slow
@pytest.mark.parametrize("kind", RESUMED_AT)
def test_a_released_checkpoint_resumes_in_the_games_that_it_left(kind, tmp_path):
    run = shutil.copytree(SAMPLES / "checkpoints" / kind, tmp_path / "run")
    first = FirstObservations()
    summary = train(run / "config.yaml", run, resume=True, callbacks=[first])
    assert (first.steps, first.digest) == (256, RESUMED_AT[kind])
    assert [point["steps"] for point in summary.curve] == [128, 256, 384, 512]
    bot = mazemage.load_agent(run)
    game = mazemage.new_game(bot.game, seed=0, **bot.options)
    assert bot.choose(game) in game.legal_actions()


@pytest.mark.slow
def test_a_run_of_the_second_release_ends_as_it_did_in_that_release(tmp_path):
    run = shutil.copytree(SAMPLES / "checkpoints" / "conv", tmp_path / "run")
    train(run / "config.yaml", run, resume=True)
    unbroken = read_tensors(SAMPLES / "checkpoints" / "conv-unbroken.safetensors")[1]
    torch.testing.assert_close(
        read_tensors(run / "last.safetensors")[1], unbroken, atol=1e-4, rtol=0
    )


@pytest.mark.slow
def test_a_run_against_the_released_memory_bot_resumes_against_todays(tmp_path):
    """This sample is from a later commit, which still shipped that bot."""
    run = shutil.copytree(SAMPLES / "checkpoints" / "against-memory", tmp_path / "run")
    stored = read_tensors(run / "checkpoint.safetensors")[1]["games.0.minds"]
    assert stored.shape[2] != mazemage.load_agent("memory", "labyrinth").state_dtype.itemsize
    summary = train(run / "config.yaml", run, resume=True)
    assert [point["steps"] for point in summary.curve] == [64, 128]


@pytest.mark.parametrize(
    ("kind", "observation"),
    [
        ("mlp", "features"),
        ("gru", "features"),
        ("maze", "local"),
        ("muon", "features"),
        ("conv", "local"),
    ],
)
def test_a_zip_that_a_callback_saved_with_the_release_loads(kind, observation):
    env = mazemage.sb3_vec_env("labyrinth", 4, observation=observation, seed=0)
    model = MaskablePPO.load(SAMPLES / "sb3-zips" / f"{kind}.zip", env)
    actions, state = model.predict(env.reset(), action_masks=env.action_masks())
    assert env.action_masks()[range(4), actions].all()
    assert (state is None) == (kind in ("mlp", "muon"))
    if state is None:
        assert model.learn(32).num_timesteps == 32
