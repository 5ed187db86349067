import runpy
from pathlib import Path

import pytest
import torch

EXAMPLE = Path(__file__).parents[2] / "examples" / "single_file_ppo.py"


@pytest.mark.slow
def test_an_update_lowers_the_loss_of_its_rollout():
    example = runpy.run_path(str(EXAMPLE))
    envs = example["make_envs"]("mazemage/LabyrinthDuelMap-v0")
    before = example["train"](envs, 0)
    rollout = next(example["rollouts"](envs, before, 0))
    after = example["train"](envs, 1)
    with torch.no_grad():
        losses = [example["ppo_loss"](network, rollout, 0) for network in (before, after)]
    assert losses[1] < losses[0]


@pytest.mark.slow
def test_its_seeds_share_no_game(monkeypatch):
    example = runpy.run_path(str(EXAMPLE))
    envs, dealt = example["make_envs"]("mazemage/LabyrinthDuelMap-v0"), []
    network, reset = example["train"](envs, 0), envs.reset

    def noting(*, seed):
        dealt.extend(range(seed, seed + envs.num_envs))
        return reset(seed=seed)

    monkeypatch.setattr(envs, "reset", noting)
    for seed in example["SEEDS"]:
        next(example["rollouts"](envs, network, seed))
    assert len(set(dealt)) == 3 * envs.num_envs
