"""The Labyrinth's shaped reward."""

from mazemage.envs.labyrinth.state import Public, Rules


def score(game: Public, rules: Rules, seat: int) -> float:
    """Give this seat's tokens less the opponents' mean, as a share of the tokens needed to win."""
    players = rules.players
    total = 0
    for other in range(players):
        total += game.tokens[other]
    lead: float = game.tokens[seat] - (total - game.tokens[seat]) / (players - 1)
    share: float = lead / rules.tokens_to_win
    return share
