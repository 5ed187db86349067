"""Drawing the maze and the bag: for a new game, or to agree with a game in progress."""

from mazemage.envs.core.chance import any_member, below
from mazemage.envs.core.compiler import Row, compiled
from mazemage.envs.core.flow import NOTHING
from mazemage.envs.core.machine import count_bits
from mazemage.envs.labyrinth.grid import ALL_EDGES, ALL_TOKENS, TOKENS
from mazemage.envs.labyrinth.paths import is_connected


@compiled
def build_maze(stream: Row, count: int, walls: int, candidates: int) -> int:
    """Add to `walls`: take the candidates in random order, and wall each that cuts nothing off."""
    while count_bits(walls) < count and candidates:
        edge = 1 << any_member(stream, candidates)
        candidates &= ~edge
        if is_connected(walls | edge):
            walls |= edge
    return walls


@compiled
def sample_maze(game: Row, rules: Row, stream: Row) -> int:
    """Draw a connected maze with the right number of walls that agrees with all that is known."""
    unknown = ALL_EDGES & ~(game.known_walls | game.known_open)
    return build_maze(stream, rules.walls, game.known_walls, unknown)


@compiled
def shuffle_bag(secret: Row, stream: Row, tokens: int) -> None:
    """Put these tokens at the bottom of the bag, in random order."""
    for place in range(TOKENS - count_bits(tokens), TOKENS):
        secret.bag[place] = any_member(stream, tokens)
        tokens &= ~(1 << secret.bag[place])


def deal(game: Row, secret: Row, rules: Row, staging: Row) -> None:
    """Set a game up. A staged part still uses up its draws, so it changes no other part."""
    stream = secret.luck.setup
    first = below(stream, rules.terms.players)
    game.flow.player = game.flow.first = first if staging.first == NOTHING else staging.first
    loose = ALL_TOKENS
    for place in range(staging.tokens_given):
        secret.bag[place] = staging.bag[place]
        loose &= ~(1 << staging.bag[place])
    shuffle_bag(secret, stream, loose)
    for _ in range(staging.tokens_given):
        below(stream, 1)
    secret.walls = (
        staging.walls if staging.walls_given else build_maze(stream, rules.walls, 0, ALL_EDGES)
    )
    for seat in range(rules.terms.players):
        game.positions[seat] = rules.homes[seat]
    game.target = secret.bag[0]
    game.in_bag = ALL_TOKENS & ~(1 << game.target)


def imagine(game: Row, secret: Row, rules: Row) -> None:
    """Draw walls and a bag that the players could not tell from the real ones."""
    secret.walls = sample_maze(game, rules, secret.luck.setup)
    shuffle_bag(secret, secret.luck.setup, game.in_bag)
