"""Magia's built-in agents."""

from mazemage.agents.magia import scripts
from mazemage.agents.registry import AgentEntry, deferred, register_agents, scripted
from mazemage.agents.scripting import random_policy

_optimal = deferred("mazemage.agents.magia.optimal", "Optimal")

AGENTS = {
    "random": AgentEntry("Any legal action.", scripted(random_policy), level="Beginner"),
    "greedy": AgentEntry(
        "Takes what gains most on this roll.", scripted(scripts.greedy), level="Easy"
    ),
    "strategist": AgentEntry(
        "Heads for the talismans that it lacks.", scripted(scripts.strategist), level="Hard"
    ),
    "ppo": AgentEntry(
        "A network trained on the raw map. On other boards, one on `features`.",
        deferred("mazemage.agents.magia.by_board", "BotByBoard"),
        baseline=False,
        level="Expert",
        revision=3,
    ),
    "optimal": AgentEntry(
        "The fewest expected turns, from the exact solver.", _optimal, baseline=False
    ),
    "champion": AgentEntry(
        "The strongest fair agent: optimal.", _optimal, baseline=False, level="Champion"
    ),
}


register_agents(
    "magia", AGENTS, regret_oracle=deferred("mazemage.agents.magia.optimal", "MagiaRegretOracle")
)
