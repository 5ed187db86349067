"""What shows learning before the first win."""

import json
import shutil

import numpy as np
import pytest
from staging import SAMPLES
from tiny_runs import ROLLOUT, logged, tiny

from mazemage.train import train

GAMES = [
    ({"options": {"tokens_to_win": 1, "max_turns": 6}}, {"tokens", "bumps_into_known_walls"}),
    (
        {"game": "magia", "options": {"preset": "short", "max_turns": 30}},
        {"talismans", "black_square_trips"},
    ),
]


@pytest.mark.parametrize(("changes", "counters"), GAMES)
def test_returns_lengths_and_counters_are_means_over_the_latest_episodes(
    changes, counters, tmp_path
):
    totals, episodes = np.zeros((16, 2)), []

    def follow(variables, _):
        totals[:] += np.column_stack([variables["rewards"], np.ones(16)])
        for env in np.flatnonzero(variables["dones"]):
            episodes.append([*totals[env], *variables["reports"]["counters"][env]])
            totals[env] = 0
        return True

    train(tiny(stats_window_size=20, **changes), tmp_path, callbacks=follow)
    point = json.loads((tmp_path / "curve.json").read_text())["points"][-1]
    found = {name: point[name] for name in ("ep_rew_mean", "ep_len_mean")} | point["counters"]
    assert len(episodes) > 20
    assert counters <= set(found)
    assert any(point["counters"].values())
    assert list(found.values()) == pytest.approx(np.mean(episodes[-20:], axis=0)[: len(found)])
    curves = logged(tmp_path)
    for name, mean in found.items():
        assert curves[f"rollout/{name}"][-1] == (4 * ROLLOUT, pytest.approx(mean))


def test_there_is_no_mean_before_an_episode_has_ended(tmp_path):
    run = train(tiny(steps=32, ppo={"n_steps": 2}, options={"max_turns": 50}), tmp_path)
    assert set(run.curve[0]) == {"steps", "seconds", "win_rate"}


def test_episodes_under_way_in_a_released_checkpoint_are_left_out(tmp_path):
    run = shutil.copytree(SAMPLES / "checkpoints" / "mlp", tmp_path / "run")
    counted = {}

    def follow(variables, _):
        for env in np.flatnonzero(variables["dones"]):
            counted.setdefault(env, []).append("episode" in variables["infos"][env])
        return True

    train(run / "config.yaml", run, resume=True, callbacks=follow)
    assert counted
    assert all(each == [False] + [True] * (len(each) - 1) for each in counted.values())
