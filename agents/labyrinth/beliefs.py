"""Where the hidden walls probably stand, from public facts alone.

Walls run between posts, and the board's rim counts as one post. A wall cuts the maze in two just
when other walls already join its two posts. So the generator picks each wall evenly among the edges
that join two separate groups of posts, and the chance of any order of walls is easy to compute.
"""

import numpy as np

from mazemage.envs.core.batch import checked_seed
from mazemage.envs.core.chance import STREAM, Purpose, below, derive
from mazemage.envs.core.compiler import Array, Row, compiled, kernel, layout
from mazemage.envs.core.game import View
from mazemage.envs.core.machine import count_bits, has, lowest_bit
from mazemage.envs.core.views import Views
from mazemage.envs.files.errors import InputError, whole_number
from mazemage.envs.labyrinth.grid import ALL_EDGES, EDGES
from mazemage.envs.labyrinth.hunches import POSTS, POSTS_OF

MAX_MAZES = 2**20
_EDGES_AT = np.array(
    [sum(1 << edge for edge in range(EDGES) if post in POSTS_OF[edge]) for post in range(POSTS)]
)
_GROUPS = layout(
    ("group", np.uint8, (POSTS,)),  # by post
    ("border", np.int64, (POSTS,)),  # by group: the edges that lead to another group
    ("free", np.int64),  # the edges that can be walled without cutting the maze
)
_SAMPLER = layout(
    ("bare", _GROUPS),
    ("known", _GROUPS),
    ("built", _GROUPS),  # the walls placed so far
    ("bound", _GROUPS),  # those, and the known walls still to be placed
    ("found", np.uint8, (EDGES,)),
    ("unknown", np.uint8, (EDGES,)),
)


@compiled
def _add_wall(groups: Row, edge: int) -> None:
    kept, joined = groups.group[POSTS_OF[edge, 0]], groups.group[POSTS_OF[edge, 1]]
    groups.free &= ~(groups.border[kept] & groups.border[joined])
    groups.border[kept] ^= groups.border[joined]
    for post in range(POSTS):
        group = groups.group[post]
        groups.group[post] = kept if group == joined else group


@compiled
def _copy(groups: Row, source: Row) -> None:
    for post in range(POSTS):
        groups.group[post] = source.group[post]
    for post in range(POSTS):
        groups.border[post] = source.border[post]
    groups.free = source.free


@compiled
def _take(edges: Array, place: int, count: int) -> int:
    """Move one of the first `count` edges behind the others, and give it."""
    edge: int = edges[place]
    edges[place], edges[count - 1] = edges[count - 1], edge
    return edge


@compiled
def _draw(sampler: Row, stream: Row, walls: int, unknown: int, count: int) -> tuple[int, float]:
    """Build a maze wall by wall, the known ones at random moments. Give it, and its weight."""
    _copy(sampler.built, sampler.bare)
    _copy(sampler.bound, sampler.known)
    found, untried = count_bits(walls), count_bits(unknown)
    our_choices = generators_choices = 1.0
    for left in range(count, 0, -1):
        generators_choices *= count_bits(sampler.built.free)
        place = below(stream, left)
        if place < found:
            edge = _take(sampler.found, place, found)
            found -= 1
        else:
            our_choices *= count_bits(sampler.bound.free)
            while True:
                edge = _take(sampler.unknown, below(stream, untried), untried)
                untried -= 1
                if has(sampler.bound.free, edge):
                    break
            _add_wall(sampler.bound, edge)
            walls |= 1 << edge
        _add_wall(sampler.built, edge)
    return walls, our_choices / generators_choices


@compiled
def _list(edges: Array, bits: int) -> None:
    for place in range(count_bits(bits)):
        edges[place] = lowest_bit(bits)
        bits &= bits - 1


@compiled
def _fill(
    samplers: Array, game: Row, rules: Row, stream: Row, mazes: Array, weights: Array
) -> None:
    sampler = samplers[0]
    unknown = ALL_EDGES & ~(game.known_walls | game.known_open)
    _list(sampler.found, game.known_walls)
    _list(sampler.unknown, unknown)
    for post in range(POSTS):
        sampler.bare.group[post], sampler.bare.border[post] = post, _EDGES_AT[post]
    sampler.bare.free = ALL_EDGES
    _copy(sampler.known, sampler.bare)
    for place in range(count_bits(game.known_walls)):
        _add_wall(sampler.known, sampler.found[place])
    sampler.known.free &= unknown
    total = 0.0
    for at in range(len(mazes)):
        mazes[at], weights[at] = _draw(sampler, stream, game.known_walls, unknown, rules.walls)
        total += weights[at]
    for at in range(len(mazes)):
        weights[at] /= total


@compiled
def sample_mazes(game: Row, rules: Row, stream: Row, count: int) -> tuple[Array, Array]:
    """Draw mazes that agree with all that is known, and weights that sum to one.

    So weighted, they follow the standard generator's odds, given what has been seen.
    """
    mazes, weights = np.empty(count, np.int64), np.empty(count, np.float64)
    _fill(np.empty(1, _SAMPLER), game, rules, stream, mazes, weights)
    return mazes, weights


@compiled
def weigh_walls(mazes: Array, weights: Array, crossed: int, hit: int, out: Array) -> float:
    """Weigh the mazes with no wall in `crossed` and a wall on `hit`: by wall, and in all."""
    for edge in range(EDGES):
        out[edge] = 0
    total = 0.0
    for at in range(len(mazes)):
        walls = mazes[at]
        if walls & (crossed | hit) == hit:
            weight = weights[at]
            total += weight
            for edge in range(EDGES):
                out[edge] += weight if has(walls, edge) else 0.0
    return total


@kernel
def _fill_chances(games: Array, rules: Array, seed: int, count: int, out: Array) -> None:
    streams = np.empty(1, STREAM)
    for at in range(len(games)):
        streams[0].counter = derive(seed, Purpose.AGENT.value, 0)
        mazes, weights = sample_mazes(games[at], rules[0], streams[0], count)
        total = weigh_walls(mazes, weights, 0, 0, out[at])
        for edge in range(EDGES):
            out[at, edge] /= total
    streams[0].counter = 0  # a row does not keep its array alive


def wall_chances(seen: View | Views, seed: int | None = 0, mazes: int = 8192) -> Array:
    """Give the chance of a wall on each edge, in the order of `grid.EDGE_CELLS`.

    One game gives 60 numbers, and `Views` a row of them for each game.
    """
    views = seen._views if isinstance(seen, View) else seen
    if views.setting.spec.name != "labyrinth":
        raise InputError(f"wall chances are for labyrinth, not {views.setting.spec.name}.")
    count = whole_number(mazes, "mazes", 1, MAX_MAZES)
    out = np.empty((len(views), EDGES))
    _fill_chances(views.public.copy(), views.setting.rules, checked_seed(seed), count, out)
    return out[0] if isinstance(seen, View) else out
