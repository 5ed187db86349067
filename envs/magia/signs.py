"""What each sign does to a hero who stops on it. Nothing here changes the game."""

from enum import IntEnum

from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import count_bits, has
from mazemage.envs.magia.terms import ALL_POWERS, ALL_SPIRITS, Sign

_ALWAYS_ACTING = sum(1 << sign for sign in (Sign.SKULL, Sign.TUNNEL, Sign.LINE, Sign.DIAMOND))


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
def _change_in_triangles(game: Row, seat: int, sign: int, amount: int, spirit: int) -> int:
    """Give what a sign pays or demands, whether or not the hero can pay."""
    protected = (sign == Sign.SPIRIT) & has(game.protections[seat], spirit)
    pays = (sign == Sign.GAIN) | protected & (game.powers[seat] == ALL_POWERS)
    demands = ((sign == Sign.SPIRIT) | (sign == Sign.BLACK) | (sign == Sign.ENVELOPE)) ^ protected
    change: int = amount * (int(pays) - int(demands)) - game.triangles[seat] * (
        sign == Sign.LOSE_ALL
    )
    return change


@compiled
def effect_of(game: Row, rules: Row, seat: int, cell: int) -> tuple[Effect, int]:
    """Say what would happen to this hero on stopping at `cell`.

    Most stops change triangles at most. They are told apart by arithmetic, with `&` and `|`,
    since a processor cannot predict branches that follow the die.
    """
    board = rules.board
    sign, amount, subject = board.sign[cell], board.amount[cell], board.subject[cell]
    change = _change_in_triangles(game, seat, sign, amount, subject & 7)
    cannot_pay = game.triangles[seat] + change < 0
    acting = (
        _ALWAYS_ACTING
        | (subject == rules.heroes[seat]) << Sign.PORTRAIT.value
        | (game.protections[seat] != ALL_SPIRITS) << Sign.PROTECT.value
        | (not has(game.powers[seat], subject & 7)) << Sign.POWER.value
    )
    if not has(acting | -int(cannot_pay), sign):
        return Effect.TRIANGLES, change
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
