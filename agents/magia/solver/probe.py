"""Trying actions out with the real rules, so that the solver holds none of its own."""

from typing import NamedTuple

from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.compiler import compiled, compiled_separately
from mazemage.envs.engine.rows import Rows
from mazemage.envs.engine.state import EventLog
from mazemage.envs.magia.rules import play
from mazemage.envs.magia.state import Hidden, Public, Rules

_play = compiled_separately(play)


class Probe(NamedTuple):
    """The rules with the event log on, so that they stop at each choice and before each roll."""

    rules: Rows[Rules]
    hidden: Rows[Hidden]
    log: Rows[EventLog]


def probe_of(game_config: GameConfig) -> Probe:
    """Make a probe. Each thread needs its own."""
    log = EventLog.zeros()
    log["enabled"] = True
    return Probe(game_config.rules.copy(), Hidden.zeros(), log)


@compiled
def try_out(probe: Probe, game: Public, action: int) -> None:
    """Play an action on a copy of a game."""
    probe.log[0].length = 0
    _play(game, probe.hidden[0], probe.rules[0], probe.log[0], action)


@compiled
def turns_spent(before: Public, after: Public) -> int:
    """Count the turns that the player has used up between two moments, or now has to skip."""
    seat = before.player
    turns: int = after.turns[seat] - before.turns[seat] + after.skip[seat]
    return turns
