"""Drawing the maze and the bag: for a new game, or to agree with a game in progress."""

from mazemage.envs.engine.bits import count_bits
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import Rng, random_below, random_member
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.labyrinth.analysis.paths import is_connected
from mazemage.envs.labyrinth.grid import Grid, bit
from mazemage.envs.labyrinth.state import Fixed, Hidden, Public, Rules, grid_of


@compiled
def consistent_maze(game: Public, rules: Rules, rng: Rng) -> int:
    """Take the unknown edges in random order, and wall each that cuts nothing off, until enough."""
    grid, walls = grid_of(rules), game.known_walls
    candidates = grid.all_edges & ~(walls | game.known_open)
    while count_bits(walls) < rules.wall_count and candidates != 0:
        edge = bit(grid, random_member(rng, candidates))
        candidates &= ~edge
        if is_connected(grid, walls | edge):
            walls |= edge
    return walls


@compiled
def shuffle_bag(grid: Grid, hidden: Hidden, rng: Rng, tokens: int) -> None:
    """Put these tokens at the bottom of the bag, in random order."""
    for index in range(grid.symbols - count_bits(tokens), grid.symbols):
        hidden.bag[index] = random_member(rng, tokens)
        tokens &= ~bit(grid, hidden.bag[index])


def reset(game: Public, hidden: Hidden, rules: Rules, fixed: Fixed) -> None:
    """Set a game up. A fixed part still uses up its draws, so it changes no other part."""
    grid, rng = grid_of(rules), hidden.setup_rng
    first = random_below(rng, rules.players)
    game.player = game.first = first if fixed.first == NOTHING else fixed.first
    loose = grid.all_tokens
    for index in range(fixed.tokens_given):
        hidden.bag[index] = fixed.bag[index]
        loose &= ~bit(grid, fixed.bag[index])
    shuffle_bag(grid, hidden, rng, loose)
    for _ in range(fixed.tokens_given):
        random_below(rng, 1)
    hidden.walls = fixed.walls if fixed.walls_given else consistent_maze(game, rules, rng)
    for seat in range(rules.players):
        game.positions[seat] = rules.homes[seat]
    game.target = hidden.bag[0]
    game.in_bag = grid.all_tokens & ~bit(grid, game.target)


def imagine(game: Public, hidden: Hidden, rules: Rules) -> None:
    """Draw walls and a bag consistent with what is known, though not by their posterior."""
    hidden.walls = consistent_maze(game, rules, hidden.setup_rng)
    shuffle_bag(grid_of(rules), hidden, hidden.setup_rng, game.in_bag)
