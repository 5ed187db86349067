"""Magia's shaped reward."""

from mazemage.envs.magia.analysis.lookahead import turns_left
from mazemage.envs.magia.state import Public, Rules

TURNS_A_POINT = 20
"""How many turns make one point of shaped reward."""


def score(game: Public, rules: Rules, seat: int) -> float:
    """Give minus the turns that a hero has taken and is estimated still to need, in points."""
    return -(game.turns[seat] + turns_left(game, rules, seat)) / TURNS_A_POINT
