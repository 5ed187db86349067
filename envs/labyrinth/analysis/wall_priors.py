"""A quick estimate of each wall's probability, with no sampling.

Take the edges as equal resistors between their posts, a known wall as a short circuit and a known
passage as cut. The resistance across an edge is then its probability of being a wall in a maze
with no loop (Kirchhoff). With fewer walls the maze has loops, so this estimate gets less weight.
"""

import numpy as np

from mazemage.common.arrays import Array
from mazemage.envs.engine.bits import count_bits, has, lowest_bit
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rows import Row, array_of
from mazemage.envs.labyrinth.standard import ALL_EDGES, EDGE_CELLS, EDGES, MAX_WALLS, SIDE
from mazemage.envs.labyrinth.state import Rules

RIM = (SIDE - 1) ** 2
"""Walls run between posts. The whole rim of the board counts as one, the last."""
POSTS = 32  # those in use, rounded up to a whole vector


def _post(row: int, column: int) -> int:
    """Give the number of the post at the top left of a cell."""
    return (row - 1) * (SIDE - 1) + column - 1 if 0 < row < SIDE and 0 < column < SIDE else RIM


def _ends(near: int, far: int) -> tuple[int, int]:
    row, column = divmod(far, SIDE)
    return _post(row, column), _post(row + 1, column) if far == near + 1 else _post(row, column + 1)


POSTS_OF = np.array([_ends(*cells) for cells in EDGE_CELLS], np.uint8)
_LEAK = 0.05
"""From each post to the rim, so that one with passages all round it has a voltage."""
_RESISTANCE_WEIGHT = 0.92 * 0.8 ** (MAX_WALLS - np.arange(MAX_WALLS + 1))
"""By wall count: how far the probability follows the resistance. Fitted to sampled mazes."""
_MIN_PROBABILITY = 0.01


class Circuit(Row):
    """The resistor network for one state of knowledge."""

    walls: int
    open: int
    voltage: Array = array_of(
        np.float32, RIM + 1, POSTS
    )  # at each post, for a unit current into each
    across: Array = array_of(np.float32, POSTS)
    corrections: Array = array_of(np.float32, EDGES)  # added to the estimates, from sampled mazes


def _empty_voltages() -> Array:
    links = np.eye(RIM + 1)[POSTS_OF[:, 0], :RIM] - np.eye(RIM + 1)[POSTS_OF[:, 1], :RIM]
    voltages = np.zeros((RIM + 1, POSTS), np.float32)
    voltages[:RIM, :RIM] = np.linalg.inv(links.T @ links + _LEAK * np.eye(RIM)).round(6)
    return voltages


_EMPTY_VOLTAGES = _empty_voltages()


@compiled
def clear_circuit(circuit: Circuit) -> None:
    """Start from a board of which nothing is known."""
    circuit.walls = circuit.open = 0
    for post in range(RIM + 1):
        for other in range(POSTS):
            circuit.voltage[post, other] = _EMPTY_VOLTAGES[post, other]
    for edge in range(EDGES):
        circuit.corrections[edge] = 0


@compiled
def copy_circuit(circuit: Circuit, basis: Circuit) -> None:
    """Start from another circuit."""
    circuit.walls, circuit.open = basis.walls, basis.open
    for post in range(RIM + 1):
        for other in range(POSTS):
            circuit.voltage[post, other] = basis.voltage[post, other]
    for edge in range(EDGES):
        circuit.corrections[edge] = basis.corrections[edge]


@compiled
def _resistance(circuit: Circuit, edge: int) -> float:
    one, other, voltage = POSTS_OF[edge, 0], POSTS_OF[edge, 1], circuit.voltage
    ohms: float = voltage[one, one] + voltage[other, other] - 2 * voltage[one, other]
    return ohms


@compiled
def add_known_edges(circuit: Circuit, walls: int, known_open: int) -> None:
    """Add known edges, each as a change of rank one."""
    added = walls & ~circuit.walls | known_open & ~circuit.open
    circuit.walls, circuit.open = walls, known_open
    while added:
        edge = lowest_bit(added)
        added &= added - 1
        ohms = _resistance(circuit, edge)
        gain = np.float32(-1 / max(ohms, 1e-3) if has(walls, edge) else 1 / max(1 - ohms, 1e-3))
        one, other = POSTS_OF[edge, 0], POSTS_OF[edge, 1]
        for post in range(POSTS):
            circuit.across[post] = circuit.voltage[one, post] - circuit.voltage[other, post]
        for post in range(RIM):
            scale = gain * circuit.across[post]
            for each in range(POSTS):
                circuit.voltage[post, each] += scale * circuit.across[each]


@compiled
def estimate_walls(circuit: Circuit, rules: Rules, out: Array) -> None:
    """Give each edge's probability of a wall."""
    unknown = ALL_EDGES & ~(circuit.walls | circuit.open)
    walls_left, unseen = rules.wall_count - count_bits(circuit.walls), count_bits(unknown)
    total = 0.0
    for edge in range(EDGES):
        out[edge] = _resistance(circuit, edge)
        total += out[edge] * has(unknown, edge)
    weight = _RESISTANCE_WEIGHT[rules.wall_count]
    level = (walls_left - weight * total) / max(unseen, 1)
    least = 1.0 if walls_left >= unseen else 0.0 if walls_left <= 0 else _MIN_PROBABILITY
    most = 0.0 if walls_left <= 0 else 1.0 if walls_left >= unseen else 1 - _MIN_PROBABILITY
    for edge in range(EDGES):
        probability = min(max(level + weight * out[edge] + circuit.corrections[edge], least), most)
        out[edge] = probability if has(unknown, edge) else 1.0 * has(circuit.walls, edge)
