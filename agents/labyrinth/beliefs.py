"""Where the hidden walls probably stand, from public facts alone.

Walls run between posts, and the board's rim counts as one post. A wall cuts the maze in two just
when other walls already join its two posts. So the generator picks each wall evenly among the edges
that join two separate groups of posts, and the probability of any order of walls follows.
"""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.core.views import Views
from mazemage.envs.engine.bits import count_bits, has, lowest_bit
from mazemage.envs.engine.compiler import compiled, kernel, row_allocator, scratch_row
from mazemage.envs.engine.rng import Purpose, Rng, random_below, seed_rng
from mazemage.envs.engine.rows import Ints, Row, Rows, array_of
from mazemage.envs.labyrinth.analysis.wall_priors import POSTS, POSTS_OF
from mazemage.envs.labyrinth.standard import ALL_EDGES, EDGES, check_standard_size
from mazemage.envs.labyrinth.state import Public, Rules

_EDGES_AT = np.array(
    [sum(1 << edge for edge in range(EDGES) if post in POSTS_OF[edge]) for post in range(POSTS)]
)


class _Groups(Row):
    group: Ints = array_of(np.uint8, POSTS)  # by post
    border: Ints = array_of(np.int64, POSTS)  # by group: the edges that lead to another group
    free: int  # the edges that can be walled without cutting the maze


class _Sampler(Row):
    bare: _Groups
    known: _Groups
    built: _Groups  # the walls placed so far
    bound: _Groups  # those, and the known walls still to be placed
    found: Ints = array_of(np.uint8, EDGES)
    unknown: Ints = array_of(np.uint8, EDGES)


_new_samplers, _new_rng = row_allocator(_Sampler), scratch_row(Rng)


@compiled
def _add_wall(groups: _Groups, edge: int) -> None:
    kept, joined = groups.group[POSTS_OF[edge, 0]], groups.group[POSTS_OF[edge, 1]]
    groups.free &= ~(groups.border[kept] & groups.border[joined])
    groups.border[kept] ^= groups.border[joined]
    for post in range(POSTS):
        group = groups.group[post]
        groups.group[post] = kept if group == joined else group


@compiled
def _copy(groups: _Groups, source: _Groups) -> None:
    for post in range(POSTS):
        groups.group[post] = source.group[post]
    for post in range(POSTS):
        groups.border[post] = source.border[post]
    groups.free = source.free


@compiled
def _take(edges: Array, index: int, count: int) -> int:
    """Move one of the first `count` edges behind the others, and give it."""
    edge: int = edges[index]
    edges[index], edges[count - 1] = edges[count - 1], edge
    return edge


@compiled
def _draw(sampler: _Sampler, rng: Rng, walls: int, unknown: int, count: int) -> tuple[int, float]:
    """Build a maze wall by wall, the known ones at random moments. Give it, and its weight."""
    _copy(sampler.built, sampler.bare)
    _copy(sampler.bound, sampler.known)
    found, untried = count_bits(walls), count_bits(unknown)
    our_choices = generators_choices = 1.0
    for left in range(count, 0, -1):
        generators_choices *= count_bits(sampler.built.free)
        index = random_below(rng, left)
        if index < found:
            edge = _take(sampler.found, index, found)
            found -= 1
        else:
            our_choices *= count_bits(sampler.bound.free)
            while True:
                edge = _take(sampler.unknown, random_below(rng, untried), untried)
                untried -= 1
                if has(sampler.bound.free, edge):
                    break
            _add_wall(sampler.bound, edge)
            walls |= 1 << edge
        _add_wall(sampler.built, edge)
    return walls, our_choices / generators_choices


@compiled
def _list(edges: Array, bits: int) -> None:
    for index in range(count_bits(bits)):
        edges[index] = lowest_bit(bits)
        bits &= bits - 1


@compiled
def _fill(
    samplers: Rows[_Sampler], game: Public, rules: Rules, rng: Rng, mazes: Array, weights: Array
) -> None:
    sampler = samplers[0]
    unknown = ALL_EDGES & ~(game.known_walls | game.known_open)
    _list(sampler.found, game.known_walls)
    _list(sampler.unknown, unknown)
    for post in range(POSTS):
        sampler.bare.group[post], sampler.bare.border[post] = post, _EDGES_AT[post]
    sampler.bare.free = ALL_EDGES
    _copy(sampler.known, sampler.bare)
    for index in range(count_bits(game.known_walls)):
        _add_wall(sampler.known, sampler.found[index])
    sampler.known.free &= unknown
    total = 0.0
    for at in range(len(mazes)):
        mazes[at], weights[at] = _draw(sampler, rng, game.known_walls, unknown, rules.wall_count)
        total += weights[at]
    for at in range(len(mazes)):
        weights[at] /= total


@compiled
def posterior_mazes(game: Public, rules: Rules, rng: Rng, count: int) -> tuple[Array, Array]:
    """Draw mazes that agree with all that is known, and weights that sum to one.

    So weighted, they follow the standard generator's odds, given what has been seen.
    """
    mazes, weights = np.empty(count, np.int64), np.empty(count, np.float64)
    _fill(_new_samplers(1), game, rules, rng, mazes, weights)
    return mazes, weights


@compiled
def weigh_walls(mazes: Array, weights: Array, out: Array) -> float:
    """Sum into `out`, by edge, the weights of the mazes with a wall there. Give the total."""
    for edge in range(EDGES):
        out[edge] = 0
    total = 0.0
    for at in range(len(mazes)):
        walls, weight = mazes[at], weights[at]
        total += weight
        for edge in range(EDGES):
            out[edge] += weight if has(walls, edge) else 0.0
    return total


@kernel
def _fill_chances(games: Rows[Public], rules: Rows[Rules], count: int, out: Array) -> None:
    rng = _new_rng()
    for at in range(len(games)):
        seed_rng(rng, 0, Purpose.AGENT.value, 0)
        mazes, weights = posterior_mazes(games[at], rules[0], rng, count)
        total = weigh_walls(mazes, weights, out[at])
        for edge in range(EDGES):
            out[at, edge] /= total


def wall_probabilities(views: Views, mazes: int = 8192) -> Array:
    """Give each game's probability of a wall on each edge, in the order of `EDGE_CELLS`."""
    check_standard_size(views.game_config, "the sampler of mazes")
    out = np.empty((len(views), EDGES))
    _fill_chances(views.public.copy(), views.game_config.rules, mazes, out)
    return out
