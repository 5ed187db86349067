"""The Labyrinth's shaped reward."""

from mazemage.envs.core.compiler import Row


def score(game: Row, rules: Row, seat: int) -> float:
    """Give this seat's tokens less the rivals' mean, as a share of the tokens needed to win."""
    players = rules.terms.players
    total = 0
    for other in range(players):
        total += game.tokens[other]
    lead: float = game.tokens[seat] - (total - game.tokens[seat]) / (players - 1)
    share: float = lead / rules.tokens_to_win
    return share
