"""What each sign does to a hero who stops on it. Nothing here changes the game."""

from enum import IntEnum

from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import count_bits, has
from mazemage.envs.magia.terms import ALL_POWERS, ALL_SPIRITS, Sign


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
def is_ready(game: Row, rules: Row, seat: int) -> bool:
    """Tell whether a hero holds all that the diamond requires."""
    protected: bool = count_bits(game.protections[seat]) >= rules.protections
    return protected and count_bits(game.powers[seat]) >= rules.powers


@compiled
def effect_of(game: Row, rules: Row, seat: int, cell: int) -> tuple[Effect, int]:
    """Say what would happen to this hero on stopping at `cell`."""
    board = rules.board
    sign, amount, subject = board.sign[cell], board.amount[cell], board.subject[cell]
    triangles, protections = game.triangles[seat], game.protections[seat]
    if sign <= Sign.GAIN:
        return Effect.TRIANGLES, amount
    if sign == Sign.SPIRIT and has(protections, subject):
        return Effect.TRIANGLES, amount if game.powers[seat] == ALL_POWERS else 0
    if sign == Sign.SPIRIT or sign == Sign.BLACK:
        return (Effect.TRIANGLES, -amount) if triangles >= amount else (Effect.EXILE, 0)
    if sign == Sign.ENVELOPE:
        return (Effect.TRIANGLES, -amount) if triangles >= amount else (Effect.SKIP, amount)
    if sign == Sign.LOSE_ALL:
        return Effect.TRIANGLES, -triangles
    if sign == Sign.PORTRAIT and subject == rules.heroes[seat]:
        return Effect.ROLL_AGAIN, 0
    if sign == Sign.PROTECT and protections != ALL_SPIRITS:
        return Effect.PROTECT, 0
    if sign == Sign.SKULL:
        return (Effect.SKULL if protections else Effect.EXILE), 0
    if sign == Sign.POWER and not has(game.powers[seat], subject):
        return Effect.POWER, subject
    if sign == Sign.TUNNEL:
        return (Effect.ESCAPE if subject == NOTHING else Effect.TUNNEL), subject
    if sign == Sign.LINE:
        return Effect.LINE, amount
    if sign == Sign.DIAMOND and is_ready(game, rules, seat):
        return Effect.MAGE, 0
    return Effect.TRIANGLES, 0
