"""Pig as a plugin: `mazemage play pig --plugin examples/pig`."""

from mazemage.agents.registry import register_agents
from mazemage.envs.registry import register_game

from .agents import AGENTS
from .spec import SPEC

register_game(SPEC)
register_agents("pig", AGENTS)
