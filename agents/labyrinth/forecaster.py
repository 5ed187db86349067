"""The forecaster: what the `forecast` observation gives with no learning at all."""

from mazemage.envs.core.agent import CompiledAgent, NoSettings
from mazemage.envs.engine.compiler import scratch_row
from mazemage.envs.engine.state import AgentState
from mazemage.envs.labyrinth.grid import Action
from mazemage.envs.labyrinth.observations.forecast import (
    RACE_AND_STANDING,
    Forecast,
    write_forecast,
)
from mazemage.envs.labyrinth.state import Public, Rules

_ACTIONS = len(Action)
_new_forecast = scratch_row(Forecast)


def _policy(game: Public, rules: Rules, state: AgentState, settings: NoSettings) -> int:
    forecast, best = _new_forecast(), 0
    write_forecast(game, rules, int(game.player), forecast)
    # An illegal action's merit is 0, and a legal one's is above it.
    for action in range(1, _ACTIONS):
        if forecast.merits[RACE_AND_STANDING, action] > forecast.merits[RACE_AND_STANDING, best]:
            best = action
    return best


def forecaster(name: str, game: str) -> CompiledAgent:
    """Make the agent that plays the action `a` with the highest `forecast[68 + a]`."""
    return CompiledAgent(name, game, _policy)
