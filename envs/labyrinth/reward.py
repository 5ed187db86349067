"""The Labyrinth's shaped reward."""

from mazemage.common.arrays import Array
from mazemage.envs.labyrinth.grid import STANDARD_SIZE
from mazemage.envs.labyrinth.options import LabyrinthOptions
from mazemage.envs.labyrinth.state import Public, Rules, grid_of

TURNS_A_TOKEN = 10
"""In solitaire, so many turns cost as much shaped reward as a token gives, on the standard board.

On another it is in proportion to the cells, as the turns that a token takes roughly are."""


def score(game: Public, rules: Rules, seat: int) -> float:
    """Give this seat's tokens less the opponents' mean, as a share of the tokens needed to win.

    In solitaire the turns taken count against the tokens instead.
    """
    players = rules.players
    if players == 1:
        turns_a_token = TURNS_A_TOKEN * (grid_of(rules).size / STANDARD_SIZE) ** 2
        return (game.tokens[seat] - game.turn / turns_a_token) / rules.tokens_to_win
    total = 0
    for other in range(players):
        total += game.tokens[other]
    lead: float = game.tokens[seat] - (total - game.tokens[seat]) / (players - 1)
    share: float = lead / rules.tokens_to_win
    return share


def progress(games: Array, options: LabyrinthOptions) -> Array:
    """Give each seat's tokens, as a share of those needed."""
    shares: Array = games["tokens"] / options.tokens_to_win
    return shares
