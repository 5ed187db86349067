"""What Minari's collector and TorchRL rely on. Neither JAX nor TorchRL is a dependency."""

from contextlib import ExitStack

import numpy as np
import pytest
from adapters import ADAPTERS, single, vector
from gymnasium.vector import AutoresetMode

import mazemage


@pytest.fixture
def collector(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    minari = pytest.importorskip("minari")
    with ExitStack() as stack:
        yield lambda env, **keywords: stack.enter_context(minari.DataCollector(env, **keywords))


def infos_of_an_episode(collector):
    """The collector's own `step` needs JAX, so this steps the env inside it."""
    infos, ended = [collector.reset(seed=0)[1]], False
    while not ended:
        *_, terminated, truncated, info = collector.env.step(-1)
        infos.append(info)
        ended = terminated or truncated
    return infos


@pytest.mark.parametrize("opponent", ["cautious", {"random": 1, "greedy": 1}])
def test_minari_gets_the_same_info_keys_and_types_at_every_step(collector, opponent):
    env = single("labyrinth", tokens_to_win=1, opponent=opponent)
    infos = infos_of_an_episode(collector(env, record_infos=True))
    types = [{key: type(value) for key, value in info.items()} for info in infos]
    assert all(each == types[0] for each in types)
    assert [abs(info["outcome"]) for info in infos] == [0] * (len(infos) - 1) + [1]
    assert "outcome" not in env.reset()[1]


def test_a_collector_that_records_no_infos_changes_none(collector):
    *infos, last = infos_of_an_episode(collector(single("labyrinth", tokens_to_win=1)))
    assert ["outcome" in info for info in (*infos, last)] == [False] * len(infos) + [True]


@pytest.mark.filterwarnings("error::UserWarning")
def test_minaris_own_seeds_and_option_are_taken(collector):
    env = collector(single("labyrinth"))
    for _ in range(40):  # half of its seeds have all 64 bits
        assert env.reset()[0] in env.observation_space
    env.reset(options={"minari_autoseed": False})


@pytest.mark.parametrize("make", [*ADAPTERS.values(), mazemage.new_game])
def test_an_unknown_keyword_is_a_type_error_in_pythons_words_and_an_input_error(make):
    """TorchRL's `GymEnv` tries `frameskip`, and goes on without it on exactly this error."""
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as error:
        make("labyrinth", frameskip=1)
    assert isinstance(error.value, mazemage.InputError)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_torchrl_finds_the_autoreset_mode_and_only_arrays_in_info(mode):
    env = vector("labyrinth", autoreset_mode=mode)
    assert env.autoreset_mode is mode
    assert all(isinstance(each, np.ndarray) for each in env.reset(seed=0)[1].values())
