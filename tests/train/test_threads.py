import pytest
import torch
from tiny_runs import ROLLOUT, same_tensors, stop_at, tiny

from mazemage.agents.neural import parallel
from mazemage.agents.neural.networks import Network
from mazemage.agents.neural.tensor_files import read_tensors
from mazemage.common.threads import using_threads
from mazemage.train import train
from mazemage.train.config import read_config

CONV = {"kind": "conv", "hidden": [8], "memory": 1, "optimizer": "muon"}


@pytest.fixture
def part_counts(monkeypatch):
    """Divide even the smallest batch, and note into how many parts."""
    counts, each_in_parallel = set(), parallel.each_in_parallel

    def counting(work, parts):
        counts.add(len(parts))
        return each_in_parallel(work, parts)

    monkeypatch.setattr(parallel, "_WORTH_A_THREAD", 1)
    monkeypatch.setattr(parallel, "each_in_parallel", counting)
    return counts


@pytest.mark.parametrize("changes", [{}, {"observation": "local", "network": {"memory": 4}}])
def test_an_update_in_parts_is_the_update_of_the_whole(changes, part_counts, tmp_path):
    weights = []
    for threads in (1, 3):
        train(tiny(steps=ROLLOUT, threads=threads, **changes), tmp_path / str(threads))
        weights.append(read_tensors(tmp_path / str(threads) / "last.safetensors")[1])
    assert 3 in part_counts
    torch.testing.assert_close(*weights, rtol=0, atol=2e-5)


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{}, {"observation": "local", "network": CONV}])
def test_a_run_on_several_threads_resumes_exactly(changes, part_counts, tmp_path):
    config = tiny(threads=3, **changes)
    train(config, tmp_path / "whole")
    train(config, tmp_path / "resumed", listener=stop_at(2 * ROLLOUT))
    train(config, tmp_path / "resumed", resume=True)
    assert 3 in part_counts
    assert same_tensors(*(tmp_path / run / "last.safetensors" for run in ("whole", "resumed")))


@pytest.mark.parametrize(("bfloat16", "parts"), [(False, 2), (True, 1)])
def test_a_batch_must_be_larger_to_be_divided_in_bfloat16(bfloat16, parts):
    config = read_config("labyrinth-quick")
    network = Network(config.network, config.game_config, config.observation)
    with using_threads(2), parallel.dividing_batches(network):
        assert len(parallel.parts_of(2048, network, bfloat16=bfloat16)) == parts
