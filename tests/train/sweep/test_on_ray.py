import pytest
from exports import saved_bot
from ray_cluster import ray_cluster  # noqa: F401
from sweeps import TINY, search_file, stage_scores, weights

from mazemage.train import train
from mazemage.train.config import read_config
from mazemage.train.sweep.driver import Sweep
from mazemage.train.sweep.plan import Plan
from mazemage.train.sweep.segments import Segment, run_segment

pytestmark = pytest.mark.slow


def test_a_segment_needs_no_disk_but_its_own(tmp_path):
    segment = Segment(0, read_config(TINY), tmp_path / "elsewhere", 0, {})
    first = run_segment(segment, {}, tmp_path)
    second = run_segment(Segment(0, segment.config, segment.folder, 64, first.files), {}, tmp_path)
    assert [each.changes["steps"] for each in (first, second)] == [64, 128]
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_search_on_two_nodes_gathers_and_prunes(cli, ray_cluster, tmp_path):  # noqa: F811
    pytest.importorskip("optuna")
    file = search_file(tmp_path, trials=5, pruning={"after_trials": 1, "after_evaluations": 2})
    out = tmp_path / "out"
    assert cli("sweep", file, "--out", out, "--trials", 1).code == 0
    # The first trial is out of reach at the second evaluation, so all others stop there.
    stage_scores(out, [2, 2, 2])
    best, *rest = cli("sweep", file, "--out", out, "--resume", "--ray", ray_cluster, "--json").json[
        "runs"
    ]
    assert best["name"] == "trial-0"
    assert [(row["state"], row["steps"]) for row in rest] == [("pruned", 128)] * 4

    pruned, here = out / "trial-4", tmp_path / "here"
    train(pruned / "config.yaml", here, listener=lambda steps, *_: steps < 128)
    assert weights(pruned) == weights(here)
    assert train(pruned / "config.yaml", pruned, resume=True).steps == 192


@pytest.mark.slow
def test_seeds_on_two_nodes_meet_a_bot_whose_file_no_node_has(ray_cluster, tmp_path):  # noqa: F811
    opponent = saved_bot(tmp_path)
    config = read_config(TINY | {"opponents": [str(opponent)]})
    here = train(config, tmp_path / "here")
    sweep = Sweep(Plan(config, 2), tmp_path / "out")
    opponent.unlink()
    sweep.run(lambda *_: None, ray=ray_cluster)
    assert [trial.state for trial in sweep.state.trials] == ["finished"] * 2
    assert weights(tmp_path / "out" / "seed-0") == weights(here.folder)
