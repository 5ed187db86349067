import copy
import json
import pickle

import numpy as np
import pytest
from staging import SAMPLES, play, play_at_random, refusal

from mazemage import new_game

OWN_FILES = {
    "labyrinth": {"maze": SAMPLES / "maze.yaml"},
    "magia": {"board": SAMPLES / "board.yaml"},
}


@pytest.fixture(params=["labyrinth", "magia", "labyrinth with a file", "magia with a file"])
def game(request):
    name, *own = request.param.split()
    started = new_game(name, 4, players=3, max_turns=150, **(OWN_FILES[name] if own else {}))
    return play_at_random(started, 0, 8)


def future(game):
    play_at_random(game, 1)
    return game.record(), game.events(), game.state()


@pytest.mark.parametrize("action", [-1, 99, 2**70, 1.0, "up", None, True, "unoffered"])
def test_an_illegal_action_raises_and_changes_nothing(game, action):
    if action == "unoffered":
        action = min({*range(6)} - {*game.legal_actions()})
    untouched = copy.deepcopy(game)
    with pytest.raises(ValueError, match="is not legal now"):
        game.play(action)
    assert (game.record(), game.state()) == (untouched.record(), untouched.state())


def test_a_game_that_is_over_takes_no_action(game):
    assert play_at_random(game, 0).legal_actions() == []
    assert "over" in refusal(game.play, 0)


def test_all_that_a_game_gives_is_plain_json_even_after_numpy_actions(game):
    game.play(np.int8(game.legal_actions()[0]))
    for value in (game.state(), game.record(), game.events(), game.options, game.legal_actions()):
        assert json.loads(json.dumps(value)) == value


def test_what_a_game_gives_is_the_callers_to_change(game):
    record, state = copy.deepcopy((game.record(), game.state()))
    for given in (game.record(), game.state()):
        for value in given.values():
            if isinstance(value, list | dict):
                value.clear()
    assert (game.record(), game.state()) == (record, state)


@pytest.mark.slow
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_is_independent_and_has_the_same_future(game, clone):
    twin, before = clone(game), game.state()
    ending = future(twin)
    assert game.state() == before != twin.state()
    assert future(game) == ending


def test_a_snapshot_brings_back_the_moment_and_its_future_any_number_of_times(game):
    snapshot, before = game.snapshot(), (game.state(), game.record())
    ending = future(game)
    for saved in (snapshot, snapshot, pickle.loads(pickle.dumps(snapshot))):
        game.restore(saved)
        assert (game.state(), game.record()) == before
        assert future(game) == ending


def test_a_snapshot_fits_any_game_with_the_same_options_and_no_other(game):
    other = new_game(game.name, 99, **game.options)
    other.restore(game.snapshot())
    assert future(other) == future(game)
    for name in OWN_FILES:
        assert "other options" in refusal(new_game(name).restore, game.snapshot())


def test_a_snapshot_keeps_staged_rolls_that_are_still_to_come():
    game = new_game("labyrinth", 0, walls=0, setup={"first": 0}, rolls=[1, 4])
    snapshot = game.snapshot()
    play(game, "right").restore(snapshot)
    assert play(game, "down").state()["roll"] == 4


@pytest.mark.slow
def test_an_imagined_game_shows_the_same_and_can_be_played_without_touching_the_real_one(game):
    before = game.record()
    for source in (game, game.view()):
        imagined = source.imagine(3)
        assert imagined.state() == game.state()
        assert (imagined.observe(0) == game.observe(0)).all()
        assert play_at_random(imagined, 0).over
    assert game.record() == before
    assert "no record" in refusal(imagined.record)


def test_an_imagined_future_comes_from_its_own_seed_and_not_from_the_truth():
    def imagined_events(real_seed, seed):
        game = new_game("labyrinth", real_seed, setup={"first": 0, "bag": [20]}, rolls=[2, 4, 4])
        return play_at_random(game.imagine(seed), 0, 40).events()

    assert imagined_events(1, 7) == imagined_events(2, 7) != imagined_events(1, 8)


def test_a_view_is_a_still_copy_with_no_way_to_play_or_to_the_set_up(game):
    view, before = game.view(), game.state()
    play_at_random(game, 0, 3)
    assert view.state() == before
    assert not any(hasattr(view, name) for name in ("play", "record", "snapshot", "_batch"))


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, "7", True])
def test_a_bad_seed_is_refused(seed):
    assert "seed must be" in refusal(new_game, "labyrinth", seed)


def test_a_game_with_no_seed_draws_one_and_records_it():
    game = new_game("labyrinth")
    assert game.record() == new_game("labyrinth", game.record()["seed"]).record()
    assert game.record()["seed"] != new_game("labyrinth").record()["seed"]


def test_a_mistyped_game_gets_the_nearest_name():
    assert 'Did you mean "labyrinth"' in refusal(new_game, "labirinth")
