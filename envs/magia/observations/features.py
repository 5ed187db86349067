"""The default observation: all that is public, packed small, and where each action leads."""

from collections.abc import Callable

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.observation import Observation, values
from mazemage.envs.engine.bits import lowest_bit
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.simd import bit_values, byte_values, store
from mazemage.envs.engine.state import MAX_SEATS, NOTHING
from mazemage.envs.engine.turns import seat_after
from mazemage.envs.magia.analysis.lookahead import (
    distances,
    look_ahead,
    spirit_of,
    spirits_in_reach,
    still_needed,
    turns_left,
    turns_to_go,
)
from mazemage.envs.magia.constants import (
    ALL_POWERS,
    ALL_SPIRITS,
    HEROES,
    LONGEST_ROLL,
    MAX_CELLS,
    MAX_SIDE,
    MAX_TARGETS,
    POWER_COUNT,
    SPIRIT_COUNT,
    Action,
)
from mazemage.envs.magia.observations.raw import Situation, squashed, write_situation
from mazemage.envs.magia.signs import Effect
from mazemage.envs.magia.state import ONE_COLUMN, Public, Rules

_single: Callable[[float], float] = np.float32  # type: ignore[assignment]
"""Keeps a sum in single precision, which the observation has anyway."""
# No decision mixes the actions that share a slot, so ten slots describe all 23.
SLOTS = MAX_TARGETS + 2
SLOT_OF = np.array([0, 1, 2, 0, 1, 8, 9, *range(SPIRIT_COUNT), *range(MAX_TARGETS)], np.uint8)
_HEROES = len(HEROES)
_LONG_GAME = 400
_ZERO, _ONE = _single(0), _single(1)


class Features(Situation):
    """The fields of `features`."""

    hero: Array = values(MAX_SEATS, "the hero's number, from 1, / 6; 0 for an empty seat")
    cell: Array = values(MAX_SEATS, f"the cell's number / {MAX_CELLS}")
    triangles: Array = values(MAX_SEATS, "triangles, as n / (n + 8)")
    talismans: Array = values(MAX_SEATS, "the protections and powers held, as 12 bits / 4095")
    portrait: Array = values(MAX_SEATS, "whether the portrait is unspent")
    skip: Array = values(MAX_SEATS, "turns to skip, as n / (n + 8)")
    heading: Array = values(MAX_SEATS, "-1 up or 1 down; halved after a dead end", low=-1)
    turns_left: Array = values(MAX_SEATS, f"a guess from the distances, in turns / {_LONG_GAME}")
    protections: Array = values(SPIRIT_COUNT, "this seat's protections")
    powers: Array = values(POWER_COUNT, "this seat's powers")
    protections_needed: Array = values(SPIRIT_COUNT + 1, "how many more it needs, one-hot")
    powers_needed: Array = values(POWER_COUNT + 1, "how many more it needs, one-hot")
    walls: Array = values(
        (4, MAX_SIDE),
        "for each labyrinth column, rows as 8 bits / 256: right sides seen, those open, floors "
        "seen, those walled",
    )
    choice: Array = values(SLOTS, "the slot's action is legal")
    choice_total: Array = values(SLOTS, "1 for the fewest turns left, by the guess; 1/2 for 2 more")
    choice_goal: Array = values(
        SLOTS,
        "1 for the nearest to a lacking power, or the diamond if none is needed; 1/2 for 4 "
        "turns more",
    )
    choice_protect: Array = values(SLOTS, "the same for the next protection")
    choice_triangles: Array = values(SLOTS, "triangles now, plus half the next roll's, / 8", low=-1)
    choice_talisman: Array = values(SLOTS, "1 if it gains a talisman, -1 if it costs one", low=-1)
    choice_exile: Array = values(SLOTS, "it leads to the Black Square")
    choice_spirits: Array = values(
        SLOTS,
        "the probability that the next roll meets a spirit unprotected; for a spirit, how soon it "
        "will be met",
    )
    nearest: Array = values(
        3,
        "the fewest turns over the legal actions: to the goal / 100, to a protection / 20, to "
        "the end / 400",
    )


@compiled
def _share(value: float, whole: float) -> float:
    return min(max(_single(value) * _single(1 / whole), -_ONE), _ONE)


@compiled
def _write_pawns(game: Public, rules: Rules, seat: int, out: Features) -> None:
    for offset in range(rules.players):
        other = seat_after(rules, seat, offset)
        out.hero[offset] = (rules.heroes[other] + 1) * _single(1 / _HEROES)
        out.cell[offset] = game.cell[other] * _single(1 / MAX_CELLS)
        out.triangles[offset] = squashed(game.triangles[other])
        talismans = game.protections[other] << POWER_COUNT | game.powers[other]
        out.talismans[offset] = talismans * _single(1 / (ALL_SPIRITS << POWER_COUNT | ALL_POWERS))
        out.portrait[offset] = game.portrait[other]
        out.skip[offset] = squashed(game.skip[other])
        out.heading[offset] = game.heading[other] * (2 - game.turned_back[other]) * _single(0.5)
        out.turns_left[offset] = _share(turns_left(game, rules, other), _LONG_GAME)
    store(out.protections, 0, bit_values(game.protections[seat], SPIRIT_COUNT))
    store(out.powers, 0, bit_values(game.powers[seat], POWER_COUNT))
    more_powers, more_protections = still_needed(game, rules, seat)
    out.powers_needed[more_powers] = 1
    out.protections_needed[more_protections] = 1


@compiled
def _write_walls(game: Public, rules: Rules, out: Features) -> None:
    sides = (game.seen_right, game.open_right, game.seen_below, game.wall_below)
    for kind in range(len(sides)):
        store(out.walls, kind * MAX_SIDE, byte_values(sides[kind]) * (1 / (ONE_COLUMN + 1)))


@compiled
def _write_choices(game: Public, rules: Rules, seat: int, out: Features) -> None:
    powers, protections = still_needed(game, rules, seat)
    legal, here = game.legal, game.cell[seat]
    least_power = least_protect = least_total = _single(np.inf)
    while legal:
        action = lowest_bit(legal)
        legal &= legal - 1
        slot, ahead = SLOT_OF[action], look_ahead(game, rules, action)
        far = distances(game, rules, seat, ahead.cell, ahead.sign_pending)
        total = _single(turns_to_go(rules, far, powers, protections) + ahead.delay)
        power = far.power if powers else far.diamond
        out.choice[slot] = 1
        out.choice_total[slot], least_total = total, min(least_total, total)
        out.choice_goal[slot], least_power = power, min(least_power, power)
        out.choice_protect[slot], least_protect = far.protect, min(least_protect, far.protect)
        gained = ahead.number if ahead.effect == Effect.TRIANGLES else 0
        out.choice_triangles[slot] = _share(
            gained + rules.goal_tables.gain_ahead[ahead.cell] / 2, 8
        )
        out.choice_talisman[slot] = (
            (ahead.effect == Effect.PROTECT)
            + (ahead.effect == Effect.POWER)
            - (ahead.effect == Effect.SKULL or action == Action.PORTRAIT)
        )
        out.choice_exile[slot] = ahead.effect == Effect.EXILE
        spirit = spirit_of(action)
        if spirit == NOTHING:
            out.choice_spirits[slot] = _share(
                spirits_in_reach(game, rules, seat, ahead.cell), LONGEST_ROLL
            )
        else:
            out.choice_spirits[slot] = min(rules.goal_tables.spirit_soon[here, spirit], _ONE)
    legal = game.legal
    while legal:
        slot = SLOT_OF[lowest_bit(legal)]
        legal &= legal - 1
        out.choice_total[slot] = _nearness(out.choice_total[slot] - least_total, 2)
        out.choice_goal[slot] = _nearness(out.choice_goal[slot] - least_power, 4)
        out.choice_protect[slot] = _nearness(out.choice_protect[slot] - least_protect, 4)
    out.nearest[0], out.nearest[1] = _share(least_power, 100), _share(least_protect, 20)
    out.nearest[2] = _share(least_total, _LONG_GAME)


@compiled
def _nearness(turns_lost: float, half_at: int) -> float:
    return _single(half_at) / (_single(half_at) + max(turns_lost, _ZERO))


def _write(game: Public, rules: Rules, seat: int, out: Features) -> None:
    write_situation(game, rules, seat, out)
    _write_pawns(game, rules, seat, out)
    _write_walls(game, rules, out)
    if game.player == seat and game.legal:
        _write_choices(game, rules, seat, out)


FEATURES = Observation(
    "All that is public, packed small, and where each action leads. Fields of 6 run over the "
    "seats, this one first. Fields named `choice` have 10 slots: 0 to 7 for up, right, down, or "
    "straight, turn, or the eight spirits, or the eight targets; 8 for `decline`; 9 for "
    "`portrait`. Distances are expected turns to one goal on a board with "
    "no hazards.",
    Features,
    _write,
)
