"""What the compiled scripts share: random play, and the best action with ties broken at random."""

from mazemage.envs.core.chance import any_member
from mazemage.envs.core.compiler import Row, compiled

_TIE = 1e-6
NO_CHOICE_YET = (1e30, 0)


@compiled
def consider(best: tuple[float, int], action: int, cost: float) -> tuple[float, int]:
    """Update the least cost so far, and the set of actions that have it."""
    least, actions = best
    if cost < least - _TIE:
        return cost, 1 << action
    return least, actions | (cost <= least + _TIE) << action


def random_policy(game: Row, rules: Row, mind: Row, settings: Row) -> int:
    """Pick any legal action."""
    return any_member(mind.chance, game.flow.legal)
