"""Helpers for the tests of drawing and of terminal play."""

import random
import re

import mazemage

GAMES = ["labyrinth", "magia"]
QUICK = {"labyrinth": {"tokens_to_win": 2}, "magia": {"preset": "short"}}


def plain(text):
    return re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text)


def one_line(text):
    return " ".join(plain(text).split())


def positions(game, moves, seed=0):
    """Give the game at its start, and after each random move."""
    chance = random.Random(seed)
    yield game
    for _ in range(moves):
        if game.over:
            return
        game.play(chance.choice(game.legal_actions()))
        yield game


def finished(name, seed=1, **options):
    game = mazemage.new_game(name, seed, **QUICK[name] | options)
    bot = mazemage.load_agent("cautious" if name == "labyrinth" else "strategist", name)
    while not game.over:
        game.play(bot.choose(game))
    return game


def corridor(cells, rolls, *, tracks=None, **options):
    """Start solitaire on a board whose main.0 is two steps from the start."""
    board = {
        "labyrinth": {"gains": [[0]], "entry_row": 0, "then": "main.0", "columns": [{"open": [0]}]},
        "tracks": {
            "main": {"then": "main.0", "cells": [*cells, "protect", "diamond", "tunnel"]},
            "black_square": {"then": "black_square.0", "cells": ["blank", "tunnel"]},
            **(tracks or {}),
        },
    }
    usual = {"players": 1, "walls": "visible", "protections": 1, "powers": 0}
    return mazemage.new_game("magia", 0, board=board, rolls=rolls, **usual | options)


def random_board(seed):
    """Make a board of any shape: short and long tracks, arrows and `then`s to anywhere."""
    chance = random.Random(seed)
    sizes = {"main": chance.choice([4, 17, 33, 96, 200])}
    if chance.random() < 0.8:
        sizes["black_square"] = chance.choice([1, 2, 5, 12, 41])
    for number in range(chance.choice([0, 1, 3, 6])):
        sizes[f"side{number}"] = chance.choice([1, 2, 6, 16, 25])
    cells = [f"{name}.{at}" for name, size in sizes.items() for at in range(size)]
    signs = dict.fromkeys(cells, "blank")
    extras = ["gain 99", "envelope 12", "protect", "power lamp", "portrait monk", "line 0 3"]
    for sign in [*extras, *(f"arrow {name}" for name in sizes), "diamond"]:
        signs[chance.choice(cells)] = sign
    rows, columns = chance.randint(2, 8), chance.randint(1, 8)
    gains = [[chance.choice([0, 3, 99]) for _ in range(columns)] for _ in range(rows)]
    return {
        "labyrinth": {
            "gains": gains,
            "entry_row": chance.randrange(rows),
            "then": chance.choice(["main.0", chance.choice(cells)]),
        },
        "tracks": {
            name: {
                "then": chance.choice([f"{name}.0", chance.choice(cells)]),
                "cells": [signs[f"{name}.{at}"] for at in range(size)],
            }
            for name, size in sizes.items()
        },
    }
