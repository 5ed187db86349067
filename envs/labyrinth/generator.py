"""Drawing the maze and the bag: for a new game, or to agree with a game in progress."""

from mazemage.envs.engine.bits import count_bits
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import Rng, random_below, random_member
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.labyrinth.analysis.paths import is_connected
from mazemage.envs.labyrinth.grid import ALL_EDGES, ALL_TOKENS, TOKENS
from mazemage.envs.labyrinth.state import Fixed, Hidden, Public, Rules


@compiled
def build_maze(rng: Rng, count: int, walls: int, candidates: int) -> int:
    """Add to `walls`: take the candidates in random order, and wall each that cuts nothing off."""
    while count_bits(walls) < count and candidates:
        edge = 1 << random_member(rng, candidates)
        candidates &= ~edge
        if is_connected(walls | edge):
            walls |= edge
    return walls


@compiled
def consistent_maze(game: Public, rules: Rules, rng: Rng) -> int:
    """Draw a connected maze with the right number of walls that agrees with all that is known."""
    unknown = ALL_EDGES & ~(game.known_walls | game.known_open)
    return build_maze(rng, rules.wall_count, game.known_walls, unknown)


@compiled
def shuffle_bag(hidden: Hidden, rng: Rng, tokens: int) -> None:
    """Put these tokens at the bottom of the bag, in random order."""
    for index in range(TOKENS - count_bits(tokens), TOKENS):
        hidden.bag[index] = random_member(rng, tokens)
        tokens &= ~(1 << hidden.bag[index])


def reset(game: Public, hidden: Hidden, rules: Rules, fixed: Fixed) -> None:
    """Set a game up. A fixed part still uses up its draws, so it changes no other part."""
    rng = hidden.setup_rng
    first = random_below(rng, rules.players)
    game.player = game.first = first if fixed.first == NOTHING else fixed.first
    loose = ALL_TOKENS
    for index in range(fixed.tokens_given):
        hidden.bag[index] = fixed.bag[index]
        loose &= ~(1 << fixed.bag[index])
    shuffle_bag(hidden, rng, loose)
    for _ in range(fixed.tokens_given):
        random_below(rng, 1)
    hidden.walls = (
        fixed.walls if fixed.walls_given else build_maze(rng, rules.wall_count, 0, ALL_EDGES)
    )
    for seat in range(rules.players):
        game.positions[seat] = rules.homes[seat]
    game.target = hidden.bag[0]
    game.in_bag = ALL_TOKENS & ~(1 << game.target)


def imagine(game: Public, hidden: Hidden, rules: Rules) -> None:
    """Draw walls and a bag consistent with what is known, though not by their posterior."""
    hidden.walls = consistent_maze(game, rules, hidden.setup_rng)
    shuffle_bag(hidden, hidden.setup_rng, game.in_bag)
