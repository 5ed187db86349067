"""The Labyrinth's scripted baselines. Each takes the step that leaves the cheapest way on."""

from mazemage.agents.scripting import NO_CHOICE_YET, consider
from mazemage.envs.core.agent import NoSettings
from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import Rng, random_member
from mazemage.envs.engine.state import AgentState
from mazemage.envs.labyrinth.analysis.paths import FAR, HERE, around, passages, path_lengths
from mazemage.envs.labyrinth.grid import ALL_EDGES, DIRECTIONS, EDGE_TOWARD, Action
from mazemage.envs.labyrinth.state import Public, Rules

EVEN_COSTS = (1, 1)
CAUTIOUS_COSTS = (2, 5)
"""In half steps: an open edge costs one step, and an unknown one two and a half."""


@compiled
def head_for_target(game: Public, rng: Rng, walls: int, sure: int, costs: tuple[int, int]) -> int:
    """Step along a cheapest path, given the walls and the open edges that the agent believes in."""
    here, legal = game.positions[game.player], game.legal
    risky = ALL_EDGES & ~(walls | sure)
    wanted = around(here, 1 << here, 1 << here, 1 << here)
    lengths = path_lengths(game.target, passages(sure), passages(risky), costs, wanted)
    best = NO_CHOICE_YET
    for direction in range(DIRECTIONS):
        if has(legal, direction):
            edge = EDGE_TOWARD[here, direction]
            step = FAR if has(walls, edge) else costs[0] if has(sure, edge) else costs[1]
            best = consider(best, direction, float(step + lengths[direction]))
    # Stopping beats any detour, but not a step along the best path.
    if has(legal, Action.STOP.value):
        best = consider(best, Action.STOP.value, lengths[HERE] + 0.5)
    return random_member(rng, best[1])


def greedy(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Head for the target, and remember no wall."""
    return head_for_target(game, state.rng, 0, 0, EVEN_COSTS)


def explorer(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Take a shortest path, with unknown edges taken as open."""
    return head_for_target(game, state.rng, game.known_walls, game.known_open, EVEN_COSTS)


def cautious(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Take a cheapest path, where an unknown edge costs two and a half steps."""
    return head_for_target(game, state.rng, game.known_walls, game.known_open, CAUTIOUS_COSTS)
