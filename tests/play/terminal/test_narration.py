import json
import os
from pathlib import Path

import pytest
from terminal import GAMES, QUICK, corridor, plain, positions

import mazemage
from mazemage.play.terminal.narrator import Narrator
from mazemage.play.terminal.review import transcript

PLAYTHROUGHS = Path(__file__).with_name("playthroughs")


def story(game):
    return " ".join(sentence.text for sentence in Narrator(game).narrate()[0])


def meanings(game):
    return {choice.name: choice.meaning for choice in Narrator(game).choices()}


@pytest.mark.parametrize("name", GAMES)
def test_the_committed_playthrough_still_reads_the_same(name):
    """A changed rule shows here as a diff. If it is meant, run with UPDATE_PLAYTHROUGHS=1."""
    record = json.loads((PLAYTHROUGHS / f"{name}.json").read_text())
    game = mazemage.replay(record, 0)
    for action in record["actions"]:
        if action not in game.legal_actions():
            break
        game.play(action)
    narrated = [plain(line).rstrip() for line in transcript(game)]
    committed = PLAYTHROUGHS / f"{name}.txt"
    if os.environ.get("UPDATE_PLAYTHROUGHS"):
        committed.write_text("\n".join(narrated) + "\n", "utf-8")
    assert narrated == committed.read_text("utf-8").splitlines()
    assert game.winners


def test_a_bump_is_narrated_and_the_wall_is_then_named_in_the_choices():
    setup = {"first": 0, "walls": [[0, 6]], "bag": [2, 3]}
    game = mazemage.new_game("labyrinth", 0, setup=setup, rolls=[2, 1, 2, 1])
    assert meanings(game) == {"right": "to b1 (untried)", "down": "to a2 (untried)"}
    game.play(2)
    game.play(0)
    assert meanings(game)["down"] == "into a known wall, and so home"
    game.play(1)
    assert meanings(game)["right"] == "to c1, the target (untried)"
    assert meanings(game)["left"] == "to a1 (open)"
    game.play(1)
    assert story(game).endswith(
        "Red rolls 2, bumps into a wall between a1 and a2, goes home. "
        "Blue rolls 1, goes up to f5. "
        "Red rolls 2, goes right to b1, goes right to c1, takes the star (1 of 5). "
        "The target is the moon on d1. Blue rolls 1."
    )


@pytest.mark.parametrize(
    ("sign", "narrated"),
    [
        ("gain 3", "(triangle 3), takes 3 triangles."),
        ("lose_all", "(crossed-out triangle), loses 2 triangles."),
        ("envelope 1", "(envelope: pay 1 or skip 1), pays 1 triangle."),
        ("envelope 3", "cannot pay, must skip 3 turns. Knight skips a turn (2 more to skip)."),
        ("spirit night_demon 2", "(the night demon's domain, toll 2), pays 2 triangles."),
        ("portrait knight", "(the knight's portrait), earns another roll. Knight rolls 1"),
        ("power lamp", "(lamp power talisman), takes it."),
    ],
)
def test_each_sign_is_narrated_with_what_it_did(sign, narrated):
    assert narrated in story(corridor([sign], rolls=[2, 1], triangles=2))


def test_a_trip_to_the_black_square_is_offered_and_narrated():
    game = corridor(["black 8"], rolls=[2, 1])
    assert (
        meanings(game)["decline"]
        == "keep the portrait, and walk the Black Square until you stop on a tunnel"
    )
    game.play(5)
    assert "is sent to the Black Square. Knight rolls 1, stops on Black Square 1" in story(game)


def test_an_arrow_tells_where_each_way_ends():
    side = {"side": {"then": "main.1", "cells": ["blank", "gain 4"]}}
    game = corridor(["arrow side", "blank", "envelope 2"], rolls=[2, 2], tracks=side)
    assert meanings(game) == {
        "straight": "ends on cell 2 (envelope: pay 2 or skip 2), cannot pay, must skip 2 turns",
        "turn": "ends on side 1 (triangle 4), takes 4 triangles",
    }


def test_an_arrow_that_leads_to_another_says_so():
    side = {"side": {"then": "main.2", "cells": ["blank"]}}
    game = corridor(["arrow side", "arrow side", "blank"], rolls=[4], tracks=side, arrows="pass")
    assert meanings(game)["straight"] == "on to cell 1 (green arrow to the side), with 1 step left"


@pytest.mark.parametrize("name", GAMES)
def test_every_choice_is_described_and_describing_changes_nothing(name):
    for seed in range(3):
        narrator = Narrator(mazemage.new_game(name, seed, players=3, **QUICK[name]))
        for game in positions(narrator.game, 120, seed):
            if not game.over:
                before = game.record()
                assert [each.action for each in narrator.choices() if each.meaning] == (
                    game.legal_actions()
                )
                assert narrator.question().endswith("?")
                assert game.record() == before
        rolls = [event for event in game.events() if event["kind"] == "roll"]
        assert story(game).count(" rolls ") == len(rolls)


@pytest.mark.slow
def test_a_described_ending_is_where_the_pawn_then_stops():
    checked = 0
    narrator = Narrator(mazemage.new_game("magia", 4, preset="normal"))
    for game in positions(narrator.game, 200):
        for action, _, meaning in [] if game.over else narrator.choices():
            if meaning.startswith("ends on"):
                start = game.snapshot()
                narrated = len(game.events())
                game.play(action)
                promised = meaning.partition(";")[0].replace("ends", "stops", 1)
                assert promised in narrator.narrate(narrated)[0][0].text
                game.restore(start)
                checked += 1
    assert checked > 50
