"""Pig's agents."""

from mazemage.agents.registry import AgentEntry, scripted
from mazemage.agents.scripting import random_policy
from mazemage.envs.core.agent import NoSettings
from mazemage.envs.engine.state import AgentState

from .rules import Action, Public, Rules

_ENOUGH = 18


def steady(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    """Hold on a good pot, or on one that wins."""
    enough = min(_ENOUGH, rules.goal - game.banked[game.player])
    return Action.HOLD.value if game.pot >= enough else Action.ROLL.value


AGENTS = {
    "random": AgentEntry("Any legal action.", scripted(random_policy), level="Beginner"),
    "steady": AgentEntry(
        "Holds on a good pot, or on one that wins.", scripted(steady), level="Medium"
    ),
}
