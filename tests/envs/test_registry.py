"""A game's spec is checked when it is registered, and its rules when `check_game` plays them."""

from dataclasses import replace

import numba
import pytest

from mazemage import InputError
from mazemage.envs import ids
from mazemage.envs.core.spec import REGISTERED_SPECS, game_spec
from mazemage.envs.engine.rng import Rng, random_below
from mazemage.envs.engine.rows import Row
from mazemage.envs.engine.state import EventLog, HiddenState
from mazemage.envs.engine.turns import log_event
from mazemage.envs.labyrinth.rules import advance
from mazemage.envs.labyrinth.state import Hidden, Public, Rules
from mazemage.envs.registry import check_game, register_game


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


def swapped(hidden: Hidden, game: Public, rules: Rules) -> None: ...


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hidden": WallsFirst}, '"hidden" must be a subclass of HiddenState'),
        ({"hidden": OtherDice}, 'redeclares "setup_rng"'),
        ({"public": Hidden, "hidden": Public}, '"public" must be a subclass of TurnState'),
        ({"imagine": swapped}, r'"imagine" must take \(Public, Hidden, Rules\)'),
        ({"score": lambda game, rules: 0.0}, '"score" must take'),
        ({"play": numba.njit(swapped)}, "plain function"),
        ({"name": "magia"}, "has that name"),
        ({"name": "My Game"}, "lower-case"),
        ({"env_id": "mazemage/Magia-v0"}, "has the id"),
        ({"env_id": "tests/Copy"}, "with a version"),
        ({"render_package": "no.such.package"}, "cannot be imported"),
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


@pytest.mark.slow
@pytest.mark.parametrize(("name", "options"), [("labyrinth", {"players": 3}), ("magia", {})])
def test_the_built_in_games_pass_the_shared_checks(name, options):
    check_game(name, **options)


def play_with_its_own_randomness(game, hidden, rules, log: EventLog, action):
    if action >= 0:
        hidden.walls ^= 1 << random_below(hidden.setup_rng, 60)
    advance(game, hidden, rules, log, action)


def play_with_too_many_events(game, hidden, rules, log: EventLog, action):
    for _ in range(10_000):
        log_event(log, 1, 0, 0, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "check"),
    [
        ({"play": play_with_its_own_randomness}, "alone must decide a game"),
        ({"describe": lambda game, options: {"at": game.positions}}, "JSON-ready"),
        ({"play": play_with_too_many_events}, "over 128 events"),
        ({"actions": ("up", "right")}, "must have a name"),
    ],
)
def test_a_game_that_breaks_a_shared_check_is_told_which(changes, check, register_copy):
    register_copy(**changes)
    with pytest.raises(InputError, match=check):
        check_game("copy")
