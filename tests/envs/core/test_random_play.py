import random
from importlib import import_module

import numpy as np
import pytest
from draws import OPTIONS, SIZES
from invariants import check_rows, play_checked
from labyrinth_referee import LabyrinthReferee
from magia_referee import MagiaReferee
from staging import board, play, play_at_random

from mazemage import load_agent, new_game, replay
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import Game, game_config_of, setup_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec

REFEREES = {"labyrinth": LabyrinthReferee, "magia": MagiaReferee}
both_games = pytest.mark.parametrize("name", OPTIONS)


every_board = pytest.mark.parametrize(
    ("name", "size"), [*((name, None) for name in OPTIONS), *(("labyrinth", n) for n in SIZES)]
)


def drawn(name, seed, max_turns, size=None):
    """With a size, four seeds in a row have one to four players."""
    board = {"size": size, "players": seed % 4 + 1} if size else {}
    return OPTIONS[name](random.Random(seed), **board) | {"max_turns": max_turns}


@pytest.mark.slow
@every_board
def test_invariants_hold_after_every_decision(name, size):
    winners = 0
    for seed in range(4 if size else 12):
        batch = play_checked(GameConfig(name, drawn(name, seed, 120, size)), 200, seed)
        winners += batch.public["finished"].sum()
    assert winners > (0 if size else 100)


@pytest.mark.parametrize(
    ("name", "field", "complaint"),
    [
        ("labyrinth", "tokens", "conserved"),
        ("labyrinth", "positions", "one pawn a cell"),
        ("magia", "open_right", "seen is true"),
    ],
)
def test_the_invariants_notice_a_corrupted_game(name, field, complaint):
    batch = Batch(GameConfig(name), 3)
    batch.reset(np.arange(3))
    batch.public[field][1] = 1 << 40 if field == "open_right" else 1
    with pytest.raises(AssertionError, match=complaint):
        check_rows(batch.game_config, batch.public, batch.public, batch.hidden)


@pytest.mark.slow
@every_board
def test_the_engine_agrees_with_a_referee_written_apart_from_it(name, size):
    # A player with some sense reaches the late rules, which random play seldom does.
    sensible, kinds = load_agent(game_spec(name).default_opponent, game=name, seed=0), set()
    for seed in range(8 if size else 40):
        game = new_game(name, seed, **drawn(name, seed, 100 if size else 250, size))
        chance, seen, is_sensible = random.Random(seed), [], seed > 3 if size else seed % 2
        while not game.over:
            legal = game.legal_actions()
            action = sensible.choose(game) if is_sensible else chance.choice(legal)
            seen.append((game.state(), [*map(game.action_name, legal)], game.action_name(action)))
            game.play(action)
        referee = REFEREES[name](game.record())
        decisions, choice = referee.decisions(), None
        for state, legal, chosen in seen:
            assert decisions.send(choice) == legal
            assert state | referee.state() == state
            choice = chosen
        with pytest.raises(StopIteration):
            decisions.send(choice)
        assert game.state() | referee.state() == game.state()
        assert next(referee.rolls, None) is None
        kinds |= {event["kind"] for event in game.events()}
    assert kinds == {
        each.name.lower() for each in import_module(f"mazemage.envs.{name}.state").Event
    }


@every_board
def test_a_batch_plays_the_same_games_as_a_game_with_its_event_log(name, size):
    for seed in range(4 if size else 10):
        game_config = GameConfig(name, drawn(name, seed, 50 if size else 150, size))
        chance = random.Random(seed)
        batch, games = Batch(game_config, 3), [Game(game_config, seed + slot) for slot in range(3)]
        batch.reset(seed + np.arange(3))
        while going := [slot for slot, game in enumerate(games) if not game.over]:
            actions = [chance.choice(games[slot].legal_actions()) for slot in going]
            batch.play(actions, going)
            for slot, action in zip(going, actions, strict=True):
                games[slot].play(action)
                assert batch.public[slot].tobytes() == games[slot]._batch.public.tobytes()
                assert batch.hidden[slot].tobytes() == games[slot]._batch.hidden.tobytes()


@both_games
def test_the_same_seed_gives_the_same_game(name):
    first, again, other = (play_at_random(new_game(name, seed), 0, 60) for seed in (5, 5, 6))
    assert first.record() == again.record()
    assert first.events() == again.events() != other.events()


@both_games
def test_a_seat_gets_the_same_dice_whatever_anybody_plays(name):
    games = [play_at_random(new_game(name, 5, players=3), style, 150) for style in (0, 1)]
    assert games[0].record()["setup"] == games[1].record()["setup"]
    for seat in range(3):
        one, two = (
            [each["roll"] for each in game.events() if "roll" in each and each["seat"] == seat][:12]
            for game in games
        )
        assert len(one) == 12
        assert one == two


def twin_of(game, seed):
    """Play the game again under an imagined hidden state, with other rolls to come."""
    record = game.record()
    setup = setup_of(game.imagine(seed))
    if game.name == "labyrinth":
        drawn_so_far = len(game.state()["tokens_gone"]) + 1
        setup["bag"][:drawn_so_far] = record["setup"]["bag"][:drawn_so_far]
    return replay(record | {"setup": setup, "seed": seed + 1000})


def all_that_shows(game):
    seats = range(game.options["players"])
    observations = [name for name in game_config_of(game).spec.observations if name != "revealed"]
    seen = [game.observe(seat, each).tobytes() for seat in seats for each in observations]
    return game.state(), game.events(), game.legal_actions(), game.render(), seen


@pytest.mark.slow
@every_board
def test_what_is_hidden_never_alters_what_shows(name, size):
    differing = 0
    for seed in range(25):
        options = drawn(name, seed, 500, size) | ({"walls": "hidden"} if name == "magia" else {})
        game = play_at_random(new_game(name, seed, **options), seed, seed % 12 * 2)
        if not game.over:
            twin = twin_of(game, seed)
            assert all_that_shows(twin) == all_that_shows(game)
            differing += twin.record()["setup"] != game.record()["setup"]
    assert differing >= 8


def test_imagined_walls_lead_nobody_into_a_part_that_is_known_to_be_sealed():
    labyrinth = {"gains": [[0] * 3] * 3, "entry_row": 0, "then": "main.0"}
    walls = [{"open": [0]}, {"open": [0], "wall_below": 1}, {"open": [0, 2]}]
    staged = {"setup": {"first": 0, "columns": walls}, "rolls": [6, 1, 1, 1]}
    game = play(new_game("magia", 0, board=board([], labyrinth), **staged), "right", "down", "down")
    assert game.state()["columns"][1]["shut"] == [1, 2]
    for seed in range(10):
        assert setup_of(game.imagine(seed))["columns"][0]["open"] == [0]
