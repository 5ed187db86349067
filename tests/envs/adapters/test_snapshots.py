"""A snapshot is restored only where its arrays mean the same."""

import gymnasium as gym
import pytest
from adapters import IDS, same

import mazemage

MAKERS = {
    "single": lambda **given: gym.make(IDS["magia"], **given).unwrapped,
    "vector": lambda num_envs=2, **given: gym.make_vec(IDS["magia"], num_envs, **given),
    "self-play": lambda num_envs=2, **given: mazemage.self_play_env("magia", num_envs, **given),
    "aec": lambda **given: mazemage.aec_env("magia", **given),
}


def started(kind, **given):
    env = MAKERS[kind](**given)
    env.reset(seed=0)
    return env


class Remembering:
    def choose(self, view):
        return view.legal_actions()[0]


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        *((kind, "reward", "shaped") for kind in MAKERS),
        *((kind, "powers", 1) for kind in MAKERS),
        *((kind, "seat", 1) for kind in ("single", "vector")),
        *((kind, "opponent", Remembering) for kind in ("single", "vector")),
        *((kind, "autoreset_mode", "same_step") for kind in ("vector", "self-play")),
        *((kind, "num_envs", 3) for kind in ("vector", "self-play")),
    ],
)
def test_a_snapshot_of_an_env_made_otherwise_is_refused_by_the_argument(kind, name, value):
    plain, other = started(kind), started(kind, **{name: value})
    for env, source in ((plain, other), (other, plain)):
        with pytest.raises(mazemage.InputError, match=f'"{name}" differs'):
            env.restore(source.snapshot())


def test_a_snapshot_of_another_kind_of_env_is_refused():
    holders = [*map(started, MAKERS), mazemage.new_game("magia", 0)]
    for env in holders:
        for snapshot in (None, *(other.snapshot() for other in holders if other is not env)):
            with pytest.raises(mazemage.InputError, match="snapshot"):
                env.restore(snapshot)


def test_a_snapshot_can_be_seen_through_another_observation():
    features, raw = started("single"), started("single", observation="map")
    features.step(1)
    observation, _ = raw.restore(features.snapshot())
    assert same(observation, features.view().observe(features.seat, "map"))
