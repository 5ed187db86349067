"""A game's spec is checked when it is registered."""

from dataclasses import replace

import numba
import pytest

from mazemage import InputError, new_game
from mazemage.envs import ids
from mazemage.envs.core.spec import REGISTERED_SPECS, game_spec
from mazemage.envs.engine.rng import Rng
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import EventLog, HiddenState
from mazemage.envs.engine.turns import log_event
from mazemage.envs.labyrinth.state import Hidden, Public
from mazemage.envs.registry import register_game


@pytest.fixture
def register_copy(monkeypatch):
    """Register the Labyrinth again, with changes, for one test."""
    spec = replace(game_spec("labyrinth"), name="copy", env_id="tests/Copy-v0")
    monkeypatch.setattr(ids, "_ids", ids.game_ids())
    monkeypatch.setattr(ids.gymnasium, "register", lambda *_, **__: None)
    yield lambda **changes: register_game(replace(spec, **changes))
    REGISTERED_SPECS.pop("copy", None)


class WallsFirst(Row):
    walls: int
    setup_rng: Rng


class OtherDice(HiddenState):
    setup_rng: int


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hidden": WallsFirst}, '"hidden" must be a subclass of HiddenState'),
        ({"hidden": OtherDice}, 'redeclares "setup_rng"'),
        ({"public": Hidden, "hidden": Public}, '"public" must be a subclass of TurnState'),
        ({"play": numba.njit(lambda: None)}, "plain function"),
        ({"name": "magia"}, "has that name"),
        ({"name": "My Game"}, "lower-case"),
        ({"env_id": "mazemage/Magia-v0"}, "has the id"),
        ({"observations": {}}, '"features"'),
        ({"actions": tuple(map(str, range(64)))}, "1 to 63"),
        ({"die": (0, 1)}, "above 0"),
        ({"counters": tuple("abcde")}, "limit of 4"),
    ],
)
def test_a_faulty_spec_is_refused_with_its_cause(changes, cause, register_copy):
    game_spec("magia")
    with pytest.raises(InputError, match=cause):
        register_copy(**changes)
    assert "copy" not in ids.game_ids()


def play_with_too_many_events(game, hidden, rules, log: EventLog, action):
    for _ in range(10_000):
        log_event(log, 1, 0, 0, 0)


def test_a_game_that_logs_too_many_events_is_refused(register_copy):
    register_copy(play=play_with_too_many_events)
    with pytest.raises(InputError, match="over 128 events"):
        new_game("copy")
