"""What each sign does to a hero who stops on it. Nothing here changes the game."""

from enum import IntEnum

import numpy as np

from mazemage.envs.engine.bits import count_bits
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.magia.constants import ALL_POWERS, ALL_SPIRITS, POWER_COUNT, SPIRIT_COUNT, Sign
from mazemage.envs.magia.state import BoardTables, Public, Rules

# Whom a sign acts on, as bits: first those who lack each power, then these, then each hero.
_UNPROTECTED, _ANYONE, _FIRST_HERO = (1 << POWER_COUNT + bit for bit in range(3))


class Effect(IntEnum):
    """What follows from a sign. Each comes with a number."""

    TRIANGLES = 0
    """So many more, or fewer; 0 where nothing happens."""
    SKIP = 1
    EXILE = 2
    """A trip to the Black Square."""
    ROLL_AGAIN = 3
    PROTECT = 4
    SKULL = 5
    POWER = 6
    TUNNEL = 7
    ESCAPE = 8
    """A tunnel out of the Black Square."""
    LINE = 9
    MAGE = 10


@compiled
def is_ready(game: Public, rules: Rules, seat: int) -> bool:
    """Tell whether a hero holds all that the diamond requires."""
    protected: bool = count_bits(game.protections[seat]) >= rules.protections_required
    return protected and count_bits(game.powers[seat]) >= rules.powers_required


def tabulate_signs(board: BoardTables) -> None:
    """Fill in the tables that tell a plain stop from an eventful one."""
    sign, amount = board.sign, board.amount
    subject = 1 << board.subject.clip(0, SPIRIT_COUNT - 1).astype(np.int64)
    demands = np.isin(sign, (Sign.SPIRIT, Sign.BLACK, Sign.ENVELOPE))
    board.toll[:] = np.select([sign == Sign.GAIN, demands], [amount, -amount])
    board.haunted_by[:] = np.where(sign == Sign.SPIRIT, subject, 0)
    board.takes_all[:] = sign == Sign.LOSE_ALL
    for_anyone = np.isin(sign, (Sign.SKULL, Sign.TUNNEL, Sign.LINE, Sign.DIAMOND))
    board.acts_on[:] = np.select(
        [sign == Sign.POWER, sign == Sign.PORTRAIT, sign == Sign.PROTECT, for_anyone],
        [subject, subject * _FIRST_HERO, _UNPROTECTED, _ANYONE],
    )


@compiled
def effect_of(game: Public, rules: Rules, seat: int, cell: int) -> tuple[Effect, int]:
    """Say what would happen to this hero on stopping at `cell`.

    Most stops change triangles at most. They are told apart by tables and arithmetic, since a
    processor cannot predict branches that follow the die.
    """
    board = rules.board
    triangles, protections, powers = game.triangles[seat], game.protections[seat], game.powers[seat]
    protected = protections & board.haunted_by[cell] != 0
    # A spirit spares the protected, and pays those of them who have all four powers.
    factor = 1 - protected * (1 + (powers == ALL_POWERS))
    change = factor * board.toll[cell] - triangles * board.takes_all[cell]
    cannot_pay = triangles + change < 0
    hero = _ANYONE | _FIRST_HERO << rules.heroes[seat] | ALL_POWERS & ~powers
    hero |= _UNPROTECTED * (protections != ALL_SPIRITS)
    if board.acts_on[cell] & hero | cannot_pay == 0:
        return Effect.TRIANGLES, change
    sign, amount, subject = board.sign[cell], board.amount[cell], board.subject[cell]
    if sign == Sign.TUNNEL:
        return (Effect.ESCAPE if subject == NOTHING else Effect.TUNNEL), subject
    if sign == Sign.PROTECT:
        return Effect.PROTECT, 0
    if cannot_pay:
        return (Effect.SKIP, amount) if sign == Sign.ENVELOPE else (Effect.EXILE, 0)
    if sign == Sign.SKULL:
        return (Effect.SKULL if game.protections[seat] else Effect.EXILE), 0
    if sign == Sign.LINE:
        return Effect.LINE, amount
    if sign == Sign.PORTRAIT:
        return Effect.ROLL_AGAIN, 0
    if sign == Sign.POWER:
        return Effect.POWER, subject
    return (Effect.MAGE if is_ready(game, rules, seat) else Effect.TRIANGLES), 0
