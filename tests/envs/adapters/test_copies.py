"""Returned arrays, copies, snapshots and seeds."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from adapters import ADAPTERS, GAMES, SHORT, Driver, same, single, started, vector

import mazemage

every_adapter = pytest.mark.parametrize("adapter", ADAPTERS)
every_game = pytest.mark.parametrize("game", GAMES)


class Counting:
    """Its choices depend on how many it has made in this game."""

    made = 0

    def choose(self, view):
        self.made += 1
        return view.legal_actions()[self.made % len(view.legal_actions())]


@every_adapter
def test_what_is_returned_is_the_callers_to_keep(adapter):
    driver, rng = started(adapter, "labyrinth", max_turns=6), np.random.default_rng(0)
    kept = [driver.reset(0)]
    copies = copy.deepcopy(kept)
    for _ in range(40):
        kept.append(driver.step(rng))
        copies.append(copy.deepcopy(kept[-1]))
    assert same(kept, copies)


def test_writing_to_what_was_returned_changes_no_game():
    env = single("labyrinth")
    observation, info = env.reset(seed=0)
    observation[:], info["action_mask"][:], env.unwrapped.action_masks()[:] = 0, 0, False
    assert env.unwrapped.action_masks().any()


def test_copy_false_reuses_its_arrays_and_changes_nothing_else():
    reused, fresh = vector("magia", copy=False), vector("magia")
    first = reused.reset(seed=0)[0]
    fresh.reset(seed=0)
    for _ in range(5):
        result = reused.step([1] * 4)
        assert np.shares_memory(result[0], first)
        assert same(result, fresh.step([1] * 4))


@pytest.mark.slow
@every_game
@every_adapter
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_is_independent_and_has_the_same_future(adapter, game, duplicate):
    source = started(adapter, game, max_turns=15, reward="shaped")
    source.play(7)
    twin = Driver(duplicate(source.env))
    future = source.play(60)
    del source
    assert same(twin.play(60), future)


@every_game
@every_adapter
def test_a_snapshot_can_be_restored_again_and_in_another_env(adapter, game):
    options = {"max_turns": 15, "reward": "shaped"}
    driver = started(adapter, game, **options)
    driver.play(7)
    saved = driver.env.unwrapped.snapshot()
    future = driver.play(60)
    never_reset = Driver(ADAPTERS[adapter](game, **SHORT[game] | options).unwrapped)
    for target in (driver, driver, never_reset):
        target.env.unwrapped.restore(pickle.loads(pickle.dumps(saved)))
        assert same(target.play(60), future)


def test_restore_gives_the_observation_of_that_moment():
    env = single("magia")
    first = env.reset(seed=0)
    saved = env.unwrapped.snapshot()
    env.step(0)
    assert same(env.unwrapped.restore(saved), first)


@pytest.mark.parametrize("opponent", ["goldfish", Counting])
def test_snapshots_and_copies_hold_the_opponents_memories(opponent):
    driver = started("vector", "labyrinth", opponent=opponent)
    driver.play(10)
    saved, twin = driver.env.snapshot(), Driver(copy.deepcopy(driver.env))
    future = driver.play(40)
    driver.env.restore(saved)
    assert same(driver.play(40), future)
    assert same(twin.play(40), future)


@every_adapter
def test_a_snapshot_that_does_not_fit_is_refused(adapter):
    env = started(adapter, "labyrinth").env.unwrapped
    other_kind = "single" if adapter in ("aec", "self_play") else "self_play"
    for wrong in (
        started(adapter, "magia").env.unwrapped.snapshot(),
        started(adapter, "labyrinth", walls=3).env.unwrapped.snapshot(),
        started(other_kind, "labyrinth").env.unwrapped.snapshot(),
        None,
    ):
        with pytest.raises(mazemage.InputError, match="snapshot"):
            env.restore(wrong)


@every_adapter
def test_nothing_works_before_a_reset(adapter):
    env = ADAPTERS[adapter]("labyrinth", render_mode="ansi").unwrapped
    for call in (lambda: env.step(np.zeros(4, int)), env.snapshot, env.render):
        with pytest.raises(gym.error.ResetNeeded):
            call()


@every_adapter
def test_a_seed_fixes_every_later_game_and_no_seed_does_not(adapter):
    first, again, other = (started(adapter, "labyrinth", seed, max_turns=4) for seed in (5, 5, 6))
    future = first.play(50)
    assert same(again.play(50), future)
    assert not same(other.play(50), future)
    unseeded = [started(adapter, "labyrinth", None, max_turns=4).play(50) for _ in range(2)]
    assert not same(*unseeded)


def test_a_list_gives_each_env_its_seed_and_none_goes_on():
    env, alone = vector("labyrinth", 2), single("labyrinth")
    assert same(env.reset(seed=[9, 4])[0][1], alone.reset(seed=4)[0])
    assert same(env.reset(seed=[9, None])[0][1], alone.reset()[0])


def test_reset_mask_resets_those_envs_alone():
    driver = started("vector", "labyrinth", tokens_to_win=5)
    before = driver.play(10)[-1][0]
    after, _ = driver.env.reset(options={"reset_mask": np.array([False, True, False, False])})
    assert (before == after).all(axis=1).tolist() == [True, False, True, True]
