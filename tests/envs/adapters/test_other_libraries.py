"""What Minari's collector and TorchRL rely on. Neither JAX nor TorchRL is a dependency."""

from contextlib import ExitStack

import minari
import numpy as np
import pytest
from adapters import ADAPTERS, single, vector
from gymnasium.vector import AutoresetMode

import mazemage


@pytest.fixture
def collector(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    with ExitStack() as stack:
        yield lambda env, **keywords: stack.enter_context(minari.DataCollector(env, **keywords))


def episode(collector):
    """Give the infos and the last reward. The collector's own `step` needs JAX, so is left out."""
    infos, ended = [collector.reset(seed=0)[1]], False
    while not ended:
        _, reward, terminated, truncated, info = collector.env.step(-1)
        infos.append(info)
        ended = terminated or truncated
    return infos, reward


@pytest.mark.parametrize("opponent", ["cautious", {"random": 1, "greedy": 1}])
def test_fixed_info_has_the_same_keys_and_types_at_every_step(collector, opponent):
    env = single("labyrinth", tokens_to_win=1, opponent=opponent, fixed_info=True)
    infos, reward = episode(collector(env, record_infos=True))
    types = [{key: type(value) for key, value in info.items()} for info in infos]
    assert all(each == types[0] for each in types)
    before_the_end = len(infos) - 1
    assert reward in (-1, 1)
    assert [info["outcome"] for info in infos] == [0] * before_the_end + [reward]
    assert [info["is_success"] for info in infos] == [False] * before_the_end + [reward == 1]
    assert [info["illegal_action"] for info in infos] == [False] + [True] * before_the_end


def test_without_it_only_the_last_info_has_an_outcome(collector):
    (*infos, last), reward = episode(collector(single("labyrinth", tokens_to_win=1)))
    assert infos and not any("outcome" in info for info in infos)
    assert last["outcome"] == reward != 0


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("seed", [5, 2**64 - 1])
def test_minaris_own_seeds_and_option_deal_the_game_of_that_seed(collector, seed, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: seed)
    env, plain = collector(single("labyrinth")), single("labyrinth")
    assert np.array_equal(env.reset()[0], plain.reset(seed=seed % 2**63)[0])
    assert env.unwrapped.view().state() == plain.unwrapped.view().state()
    for _ in range(3):
        assert np.array_equal(env.reset(options={"minari_autoseed": False})[0], plain.reset()[0])


@pytest.mark.parametrize("make", [*ADAPTERS.values(), mazemage.new_game])
def test_an_unknown_keyword_is_a_type_error_in_pythons_words_and_an_input_error(make):
    """TorchRL's `GymEnv` tries `frameskip`, and goes on without it on exactly this error."""
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as error:
        make("labyrinth", frameskip=1)
    assert isinstance(error.value, mazemage.InputError)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_torchrl_finds_the_autoreset_mode_and_each_envs_info_as_a_row_of_an_array(mode):
    env = vector("labyrinth", autoreset_mode=mode)
    assert env.autoreset_mode is env.metadata["autoreset_mode"] is mode
    info = env.reset(seed=0)[1]
    assert all(isinstance(each, np.ndarray) for each in info.values())
    for at in range(env.num_envs):
        own = single("labyrinth").reset(seed=at)[1]
        assert own.keys() >= {"action_mask", "seat"}
        assert all(np.array_equal(info[key][at], own[key]) for key in own)
