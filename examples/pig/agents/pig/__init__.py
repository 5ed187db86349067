"""Pig's built-in agents."""

from mazemage.agents.chooser import random_policy
from mazemage.agents.roster import Entry, scripted
from mazemage.envs.core.compiler import Row
from mazemage.envs.pig.rules import Action

_ENOUGH = 18


def steady(game: Row, rules: Row, mind: Row, settings: Row) -> int:
    """Hold on a good pot, or on one that wins."""
    enough = min(_ENOUGH, rules.goal - game.banked[game.flow.player])
    return Action.HOLD.value if game.pot >= enough else Action.ROLL.value


ROSTER = {
    "random": Entry("Any legal action.", scripted(random_policy), level="Beginner"),
    "steady": Entry("Holds on a good pot, or on one that wins.", scripted(steady), level="Medium"),
}
