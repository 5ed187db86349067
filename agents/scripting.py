"""What the compiled scripts share: random play, and the best action with ties broken at random."""

from mazemage.envs.core.agent import NoSettings
from mazemage.envs.engine.compiler import compiled
from mazemage.envs.engine.rng import random_member
from mazemage.envs.engine.state import AgentState, CommonRules, TurnState

_TIE = 1e-6
NO_CHOICE_YET = (1e30, 0)


@compiled
def consider(best: tuple[float, int], action: int, cost: float) -> tuple[float, int]:
    """Update the least cost so far, and the set of actions that have it."""
    least, actions = best
    if cost < least - _TIE:
        return cost, 1 << action
    return least, actions | (cost <= least + _TIE) << action


def random_policy(
    game: TurnState, rules: CommonRules, state: AgentState, settings: NoSettings
) -> int:
    """Pick any legal action."""
    return random_member(state.rng, game.legal)
