import pytest
import torch
from tiny_runs import ROLLOUT, same_tensors, stop_at, tiny
from torch.overrides import TorchFunctionMode

from mazemage.agents.neural.networks import blank_network
from mazemage.train import train
from mazemage.train.config import read_config
from mazemage.train.devices import device_of, uses_bfloat16


def picks_bfloat16(config):
    return uses_bfloat16(
        config, blank_network(config.network, config.game_config, config.observation)
    )


class MockMps(TorchFunctionMode):
    """Puts on the CPU what is sent to `mps`, and refuses float64 there, as `mps` does."""

    moves = 0

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        def is_mps(value):
            return isinstance(value, str | torch.device) and str(value) == "mps"

        keywords = keywords or {}
        if not any(map(is_mps, [*arguments, *keywords.values()])) or function is torch.device:
            return function(*arguments, **keywords)
        result = function(
            *("cpu" if is_mps(each) else each for each in arguments),
            **{key: "cpu" if is_mps(each) else each for key, each in keywords.items()},
        )
        self.moves += 1
        assert getattr(result, "dtype", None) != torch.float64
        return result


@pytest.mark.slow
def test_a_run_on_a_mock_of_mps_trains_and_resumes(tmp_path, monkeypatch):
    # torch has no `foreach` kernels for mps.
    for name in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(torch.nn.utils.clip_grad, name, lambda *arguments: False)
    weight = torch.ones(1, requires_grad=True)
    weight.sum().backward()
    with pytest.raises(RuntimeError, match="foreach"):
        torch.nn.utils.clip_grad_norm_([weight], 1, foreach=True)

    seeds, restored = [], []
    monkeypatch.setattr(torch.mps, "manual_seed", seeds.append)
    monkeypatch.setattr(torch.mps, "get_rng_state", lambda device: "earlier")
    monkeypatch.setattr(torch.mps, "set_rng_state", lambda state, device: restored.append(state))
    imitate = {"agent": "explorer", "steps": ROLLOUT}
    config = tiny(network={"hidden": [8], "memory": 4}, league={}, imitate=imitate)
    on_mps = config | {"device": "MPS", "precision": "auto"}
    with MockMps() as mps:
        train(on_mps, tmp_path / "mps", listener=stop_at(ROLLOUT), callbacks=lambda *_: True)
        assert train(on_mps, tmp_path / "mps", resume=True).finished
    assert mps.moves > 100
    # Dropout draws from the device's own generator, so each rollout seeds it and puts it back.
    assert len(set(seeds)) > 4
    assert restored == ["earlier"] * len(seeds)
    train(config, tmp_path / "cpu")
    assert same_tensors(*(tmp_path / each / "checkpoint.safetensors" for each in ("mps", "cpu")))


@pytest.mark.parametrize(("has_cuda", "device"), [(True, "cuda"), (False, "cpu")])
def test_auto_means_cuda_if_there_is_one(has_cuda, device, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_cuda)
    monkeypatch.setattr("mazemage.train.devices.CPU_FLAGS", {"amx_tile": True})
    config = read_config({"game": "labyrinth", "device": "auto"})
    assert (device_of(config), picks_bfloat16(config)) == (device, not has_cuda)


@pytest.mark.parametrize(
    ("has_instructions", "changes", "expected"),
    [
        (True, {}, True),
        (False, {}, False),
        (True, {"network": {"hidden": [16]}}, False),
        (True, {"envs": 16}, False),
        (True, {"ppo": {"batch_size": 64}}, False),
        (
            True,
            {"observation": "map", "envs": 256, "network": {"kind": "conv", "hidden": [48]}},
            False,
        ),
    ],
)
def test_auto_picks_bfloat16_only_for_large_products(
    has_instructions, changes, expected, monkeypatch
):
    monkeypatch.setattr("mazemage.train.devices.CPU_FLAGS", {"avx512_bf16": has_instructions})
    assert picks_bfloat16(read_config({"game": "labyrinth"} | changes)) is expected
