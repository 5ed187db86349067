"""The Labyrinth's built-in agents."""

from functools import partial

from mazemage.agents.labyrinth import scripts
from mazemage.agents.labyrinth.planner import Planner
from mazemage.agents.labyrinth.scripts import fading
from mazemage.agents.neural.registry import NetworkKind, add_network_kind
from mazemage.agents.registry import AgentEntry, deferred, register_agents, scripted
from mazemage.agents.scripting import random_policy

_shipped = deferred("mazemage.agents.neural.bot", "shipped")

AGENTS = {
    "random": AgentEntry("Any legal action.", scripted(random_policy)),
    "greedy": AgentEntry("Heads for the target and remembers no wall.", scripted(scripts.greedy)),
    "goldfish": AgentEntry(
        "An explorer that forgets a wall in a turn or two.",
        fading(3),
        baseline=False,
        level="Beginner",
    ),
    "forgetful": AgentEntry(
        "An explorer that forgets a wall in about four turns.",
        fading(10),
        baseline=False,
        level="Easy",
    ),
    "attentive": AgentEntry(
        "An explorer that forgets a wall in about a dozen turns.",
        fading(30),
        baseline=False,
        level="Medium",
    ),
    "explorer": AgentEntry(
        "Shortest path, unknown edges taken as open.", scripted(scripts.explorer)
    ),
    "cautious": AgentEntry("Cheapest path; an unknown edge costs 2.5.", scripted(scripts.cautious)),
    "planner": AgentEntry(
        "Fewest expected turns, weighing the dice and the risk of each wall.",
        Planner,
        level="Hard",
    ),
    "forecaster": AgentEntry(
        "The best action by one hand-made measure of the `forecast` observation, with no learning.",
        partial(scripts.StandardAgent, policy=scripts.forecaster),
        baseline=False,
    ),
    "memory": AgentEntry(
        "A recurrent network that is shown no remembered wall, and keeps its own map.",
        _shipped,
        baseline=False,
        revision=3,
    ),
    "ppo": AgentEntry(
        "A network trained on the raw map.",
        _shipped,
        baseline=False,
        level="Expert",
        revision=3,
    ),
    "search": AgentEntry(
        "Looks ahead over walls, dice and opponents, within a budget.",
        deferred("mazemage.agents.labyrinth.search.searcher", "Searcher"),
        settings=("budget",),
        baseline=False,
    ),
    "champion": AgentEntry(
        "The strongest fair agent: search with a larger budget.",
        deferred("mazemage.agents.labyrinth.search.searcher", "champion"),
        baseline=False,
        level="Champion",
    ),
    "oracle": AgentEntry(
        "Unfair: the planner with the walls revealed.",
        deferred("mazemage.agents.labyrinth.oracle", "Oracle"),
        baseline=False,
    ),
}

register_agents("labyrinth", AGENTS)
add_network_kind(
    "maze",
    NetworkKind(
        deferred("mazemage.agents.labyrinth.maze_encoder", "MazeEncoder"), ("memory", "rounds")
    ),
)
