"""Options and boards drawn at random, over all that is allowed."""

from staging import POWERS, SAMPLES

from mazemage import InputError
from mazemage.envs.magia.constants import HEROES, SPIRITS
from mazemage.envs.magia.options import MagiaOptions


def labyrinth_options(chance, size=6, players=None):
    players = players or chance.randint(1, 4)
    most, symbols = (size - 1) ** 2, size * size - (4 if size < 6 else 12)
    options = {
        "size": size,
        "players": players,
        "walls": chance.choice([chance.randint(0, most), "easy", "hard", most]),
        "tokens_to_win": chance.choice([1, 2, chance.randint(1, (symbols - 1) // players + 1)]),
        "stop_early": chance.random() < 0.5,
    }
    has_maze = chance.random() < 0.1 and size == 6
    return options | ({"maze": SAMPLES / "maze.yaml"} if has_maze else {})


def _sign(chance, main_length, tracks):
    first, amount = chance.randrange(main_length), chance.choice([1, 2, 3, 9, 99])
    return chance.choice(
        [
            *("blank", "lose_all", "protect", "protect", "skull", "diamond", chance.choice(POWERS)),
            *(f"{name} {amount}" for name in ("gain", "gain", "black")),
            f"envelope {chance.randint(1, 4)}",
            f"spirit {chance.choice(SPIRITS)} {amount}",
            f"portrait {chance.choice(HEROES)}",
            f"line {first} {min(first + chance.randrange(8), main_length - 1)}",
            f"arrow {chance.choice(tracks)}",
        ]
    )


def columns(chance, rows, count):
    """Draw walls of any shape, which may shut a pawn in."""
    return [
        {"open": chance.sample(range(rows), chance.randint(1, rows))}
        | ({"wall_below": chance.randrange(rows - 1)} if chance.random() < 0.4 else {})
        for _ in range(count)
    ]


def any_board(chance):
    """Draw a board, which may have faults."""
    rows, count = chance.choice([(2, 1), (8, 8), (chance.randint(2, 8), chance.randint(1, 8))])
    lengths = {name: chance.randint(1, 7) for name in ("side", "pocket", "black_square")}
    lengths["main"] = chance.randint(14, 40)
    cells = {
        name: [_sign(chance, lengths["main"], list(lengths)) for _ in range(length)]
        for name, length in lengths.items()
    }
    needed = ["protect", "diamond", *POWERS, *["tunnel"] * chance.randint(1, 8)]
    for at, sign in zip(chance.sample(range(lengths["main"]), len(needed)), needed, strict=True):
        cells["main"][at] = sign
    cells["black_square"][-1] = "tunnel"

    def any_cell():
        name = chance.choice(["main", *lengths])
        return f"{name}.{chance.randrange(lengths[name])}"

    return {
        "labyrinth": {
            "gains": [chance.choices([0, 2, 99], k=count) for _ in range(rows)],
            "entry_row": chance.randrange(rows),
            "then": any_cell(),
            "columns": columns(chance, rows, count),
        },
        "tracks": {name: {"then": any_cell(), "cells": cells[name]} for name in cells},
    }


def magia_options(chance):
    overrides = {
        "protections": chance.randint(0, 8),
        "powers": chance.randint(0, 4),
        "arrows": chance.choice(["stop", "pass"]),
        "apex": chance.choice(["exact", "stop"]),
        "triangles": chance.choice([0, 3, 10_000]),
    }
    options = {
        "heroes": chance.sample(HEROES, chance.randint(1, 6)),
        "preset": chance.choice(["rules", "normal", "short"]),
        "end": chance.choice(["first", "all"]),
        "walls": chance.choice(["hidden", "visible"]),
    } | {name: value for name, value in overrides.items() if chance.random() < 0.5}
    if chance.random() < 0.5:
        return options
    while True:
        try:
            return options | {
                "board": MagiaOptions.check(options | {"board": any_board(chance)}).board
            }
        except InputError:
            continue


SIZES = (3, 4, 5, 7, 9, 12)
"""The Labyrinth's other sizes that the shared tests play."""
OPTIONS = {"labyrinth": labyrinth_options, "magia": magia_options}
