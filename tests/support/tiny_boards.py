"""Magia boards that are solved in milliseconds."""

ONE_CELL = {"gains": [[0]], "entry_row": 0, "then": "main.0", "columns": [{"open": [0]}]}
ALONE = {"players": 1, "walls": "visible", "protections": 0, "powers": 0}


def track(then, cells):
    return {"then": then, "cells": [cell.strip() for cell in cells.split(",")]}


def ring(cells, labyrinth=ONE_CELL, **tracks):
    """A board whose main path is a loop of these signs, given as one text with commas."""
    return {"labyrinth": labyrinth, "tracks": {"main": track("main.0", cells), **tracks}}


SMALL_BOARD = ring(
    "gain 2, tunnel, spirit ghost 2, protect, arrow pocket, envelope 3, portrait knight, "
    "line 8 12, gain 3, skull, protect, line 14 15, black 4, tunnel, lose_all, spirit witch 1, "
    "portrait princess, arrow pyramid, blank, tunnel, blank",
    labyrinth={
        "gains": [[0, 3, 0], [1, 0, 0], [0, 0, 4], [2, 0, 0]],
        "entry_row": 1,
        "then": "main.0",
        "columns": [{"open": [0, 3]}, {"open": [1, 3], "wall_below": 1}, {"open": [0, 2]}],
    },
    pocket=track("main.6", "power ankh, gain 1, power lamp"),
    pyramid=track("main.19", "blank, diamond, blank"),
    black_square=track("black_square.0", "blank, tunnel, blank, blank, blank"),
)
"""Every sign and every kind of decision."""
SMALL = {"board": SMALL_BOARD, "protections": 2, "powers": 1, "arrows": "pass"}
"""Options for a game on it, of some 25 turns a hero."""
