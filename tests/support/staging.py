"""Staged positions, sample files and random play, for the tests of rules and files."""

import random
from pathlib import Path

import pytest

from mazemage import InputError, new_game

SAMPLES = Path(__file__).parents[1] / "samples"
POWERS = ["power ankh", "power circles", "power lamp", "power flame"]
ONE_CELL = {"gains": [[0]], "entry_row": 0, "then": "main.0", "columns": [{"open": [0]}]}


def board(main, labyrinth=ONE_CELL, **tracks):
    """Make a board whose main path starts so. All that a winner needs lies from main.30 on."""
    cells = [*main, *["blank"] * (30 - len(main)), "protect", *POWERS, "diamond", "tunnel"]
    usual = {
        "main": {"then": "main.0", "cells": cells},
        "black_square": {"then": "black_square.0", "cells": ["blank", "blank", "tunnel"]},
    }
    return {"labyrinth": labyrinth, "tracks": usual | tracks}


def magia(main, rolls, tracks=None, **options):
    """Stage solitaire, cut off after these rolls. A first roll of 2 stops on main.0."""
    usual = {"players": 1, "walls": "visible", "max_turns": len(rolls)}
    chosen = {"board": board(main, **tracks or {})} | usual | options
    return new_game("magia", 0, setup={"first": 0}, rolls=rolls, **chosen)


def legal(game):
    return [game.action_name(action) for action in game.legal_actions()]


def play(game, *names):
    for name in names:
        game.play(game.legal_actions()[legal(game).index(name)])
    return game


def pawn(game, seat=0):
    return game.state()["pawns"][seat]


def play_at_random(game, seed, moves=10**9):
    chance = random.Random(seed)
    for _ in range(moves):
        if game.over:
            break
        game.play(chance.choice(game.legal_actions()))
    return game


def refusal(function, *arguments, **keywords):
    """Give the message with which a call is refused."""
    with pytest.raises(InputError) as refused:
        function(*arguments, **keywords)
    return str(refused.value)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1
