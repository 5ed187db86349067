"""Magia's shaped reward."""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.magia.analysis.lookahead import turns_left
from mazemage.envs.magia.options import MagiaOptions
from mazemage.envs.magia.state import Public, Rules

TURNS_A_POINT = 20
"""How many turns make one point of shaped reward."""


def score(game: Public, rules: Rules, seat: int) -> float:
    """Give minus the turns that a hero has taken and is estimated still to need, in points."""
    return -(game.turns[seat] + turns_left(game, rules, seat)) / TURNS_A_POINT


def _held(bits: Array, required: int) -> Array:
    held: Array = np.unpackbits(bits.astype(np.uint8)[..., None], axis=-1).sum(axis=-1)
    return held.clip(max=required)


def progress(games: Array, options: MagiaOptions) -> Array:
    """Give each seat half for the required talismans that it holds, and half for the diamond."""
    held = _held(games["protections"], options.protections) + _held(games["powers"], options.powers)
    required = options.protections + options.powers
    shares: Array = np.where(games["place"] > 0, 1, held / max(required, 1) / 2)
    return shares
