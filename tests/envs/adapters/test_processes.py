"""Workers, forks, threads, caches and what an import loads."""

import multiprocessing
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from adapters import GAMES, IDS, Driver, same, vector
from processes import run_python
from threadpoolctl import threadpool_info, threadpool_limits

import mazemage
from mazemage.common import threads

START_METHODS = multiprocessing.get_all_start_methods()
ENOUGH_FOR_THREADS = 8192


@pytest.fixture
def set_threads(monkeypatch):
    monkeypatch.setattr(threads, "_chosen", None)
    before = torch.get_num_threads()
    with threadpool_limits():
        yield mazemage.set_threads
    torch.set_num_threads(before)


def large_batch_result(game, opponent=None):
    driver = Driver(vector(game, ENOUGH_FOR_THREADS, max_turns=6, opponent=opponent))
    driver.reset(0)
    return driver.play(8)[-1]


@pytest.mark.slow
@pytest.mark.parametrize("method", START_METHODS)
def test_a_worker_knows_the_ids_and_plays_the_same_games(method):
    """The worker is sent nothing but Gymnasium's `make` and an id."""
    env = gym.vector.AsyncVectorEnv([partial(gym.make, IDS["labyrinth"])], context=method)
    here = vector("labyrinth", 1)
    try:
        assert same(env.reset(seed=5)[0], here.reset(seed=5)[0])
        for _ in range(30):
            assert same(env.step(np.array([1]))[:4], here.step([1])[:4])
    finally:
        env.close()


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("opponent", [None, {"random": 1, "greedy": 2}])
def test_games_do_not_depend_on_the_thread_count(game, opponent, set_threads):
    results = []
    for count in (1, 3):
        set_threads(count)
        results.append(large_batch_result(game, opponent))
    assert same(*results)


@pytest.mark.slow
@pytest.mark.skipif("fork" not in START_METHODS, reason="needs fork")
def test_forking_after_threads_were_used_is_safe(set_threads):
    set_threads(2)
    here = large_batch_result("labyrinth")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert same(pool.apply_async(large_batch_result, ["labyrinth"]).get(timeout=300), here)


def test_one_setting_governs_the_engine_torch_and_blas(set_threads):
    for count in (2, 1):
        set_threads(count)
        assert threads.get_threads() == torch.get_num_threads() == count
        blas = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
        assert {pool["num_threads"] for pool in blas} <= {count}


def test_the_thread_variable_reaches_torch(set_threads, monkeypatch):
    monkeypatch.setenv("MAZEMAGE_THREADS", "2")
    mazemage.sb3_vec_env("labyrinth")
    assert threads.get_threads() == torch.get_num_threads() == 2


@pytest.mark.slow
def test_importing_and_stepping_load_no_torch_drawing_or_web_library(tmp_path):
    code = """
        import sys, gymnasium, mazemage
        heavy = {"torch", "stable_baselines3", "PIL", "matplotlib", "pygame", "fastapi", "uvicorn"}
        print(sorted((heavy | {"numba", "rich"}) & set(sys.modules)))
        env = gymnasium.make("mazemage/Magia-v0", opponent=lambda view: view.legal_actions()[0])
        env.reset(), env.step(0)
        print(sorted(heavy & set(sys.modules)))
    """
    assert run_python(code, tmp_path).stdout.split() == ["[]", "[]"]


@pytest.mark.slow
def test_a_game_runs_where_no_cache_can_be_written_and_says_that_it_compiles(tmp_path):
    # Nobody, not even root, can make a folder inside a file.
    (tmp_path / "file").touch()
    code = "import mazemage; print(mazemage.new_game('labyrinth', 3).state())"
    done = run_python(code, tmp_path, MAZEMAGE_CACHE=str(tmp_path / "file" / "cache"))
    assert done.stdout.strip() == str(mazemage.new_game("labyrinth", 3).state())
    assert "compiling" in done.stderr


@pytest.mark.slow
def test_an_id_that_names_the_package_works_in_a_process_that_never_imported_it(tmp_path):
    code = "import gymnasium; print(gymnasium.make('mazemage:mazemage/Magia-v0').spec.name)"
    assert run_python(code, tmp_path).stdout == "Magia\n"


@pytest.mark.slow
def test_a_subpackage_is_found_after_a_plain_import(tmp_path):
    code = "import mazemage; print(mazemage.train.train.__name__, hasattr(mazemage, 'trian'))"
    assert run_python(code, tmp_path).stdout == "train False\n"


def test_multiprocessing_may_drop_the_attribute_that_workers_inherit(tmp_path):
    code = """
        import gymnasium, multiprocessing
        multiprocessing.current_process = object
        import mazemage
        print(gymnasium.spec("mazemage/Magia-v0").name)
    """
    assert run_python(code, tmp_path).stdout == "Magia\n"


def test_a_thread_variable_of_zero_is_refused_with_the_range(set_threads, monkeypatch):
    monkeypatch.setenv("MAZEMAGE_THREADS", "0")
    with pytest.raises(mazemage.InputError, match="from 1 to"):
        threads.get_threads()
