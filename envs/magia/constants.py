"""Magia's names and limits."""

from enum import IntEnum

HEROES = ("knight", "princess", "monk", "hunter", "robber", "master")
SPIRITS = ("ghost", "sorcerer", "death_demon", "witch", "vampire", "night_demon", "dragon", "leshy")
POWERS = ("ankh", "circles", "lamp", "flame")
DIE = (1, 2, 3, 4, 5, 6)
LONGEST_ROLL = max(DIE)
SPIRIT_COUNT, POWER_COUNT = len(SPIRITS), len(POWERS)
ALL_SPIRITS, ALL_POWERS = (1 << SPIRIT_COUNT) - 1, (1 << POWER_COUNT) - 1

MAX_TARGETS = 8
"""The most tunnels on the main path, and the most cells of a line."""
MAX_SIDE = 8
"""The most rows, and columns, of the opening labyrinth."""
MAX_TRACK_CELLS = 400
MAX_AMOUNT = 99

# A labyrinth cell's number is MAX_SIDE x column + row, so a set of them fits one integer.
START = MAX_SIDE * MAX_SIDE
FIRST_TRACK_CELL = START + 1
MAX_CELLS = FIRST_TRACK_CELL + MAX_TRACK_CELLS


class Action(IntEnum):
    """The action ids. The last two each begin a run of eight."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    STRAIGHT = 3
    TURN = 4
    DECLINE = 5
    PORTRAIT = 6
    SPIRIT = 7
    TARGET = 15


ACTION_NAMES = (
    *(action.name.lower() for action in Action if action < Action.SPIRIT),
    *(f"spirit {name}" for name in SPIRITS),
    *(f"target {number}" for number in range(MAX_TARGETS)),
)


class Sign(IntEnum):
    """What a cell shows."""

    BLANK = 0
    GAIN = 1
    LOSE_ALL = 2
    ENVELOPE = 3
    BLACK = 4
    SPIRIT = 5
    PORTRAIT = 6
    PROTECT = 7
    SKULL = 8
    POWER = 9
    TUNNEL = 10
    LINE = 11
    ARROW = 12
    DIAMOND = 13


class Decision(IntEnum):
    """The kind of choice that is due."""

    NONE = 0
    LABYRINTH = 1
    ARROW = 2
    PROTECT = 3
    SKULL = 4
    EXILE = 5
    TUNNEL = 6
    ESCAPE = 7
    LINE = 8


class Heading(IntEnum):
    """Which way a pawn goes within a column of the labyrinth."""

    NONE = 0
    UP = -1
    DOWN = 1
