"""The Labyrinth's built-in agents."""

from mazemage.agents.chooser import random_policy
from mazemage.agents.labyrinth import scripts
from mazemage.agents.labyrinth.fading import fading
from mazemage.agents.labyrinth.planner import PLAN, planner
from mazemage.agents.roster import Entry, deferred, scripted

_shipped = deferred("mazemage.agents.trained.bot", "shipped")

ROSTER = {
    "random": Entry("Any legal action.", scripted(random_policy)),
    "greedy": Entry("Heads for the target and remembers no wall.", scripted(scripts.greedy)),
    "goldfish": Entry(
        "An explorer that forgets a wall in a turn or two.",
        fading(3),
        baseline=False,
        level="Beginner",
    ),
    "forgetful": Entry(
        "An explorer that forgets a wall in about four turns.",
        fading(10),
        baseline=False,
        level="Easy",
    ),
    "attentive": Entry(
        "An explorer that forgets a wall in about a dozen turns.",
        fading(30),
        baseline=False,
        level="Medium",
    ),
    "explorer": Entry("Shortest path, unknown edges taken as open.", scripted(scripts.explorer)),
    "cautious": Entry("Cheapest path; an unknown edge costs 2.5.", scripted(scripts.cautious)),
    "planner": Entry(
        "Fewest expected turns, weighing the dice and the risk of each wall.",
        scripted(planner, mind=PLAN),
        level="Hard",
    ),
    "memory": Entry(
        "A recurrent network that is shown no remembered wall, and keeps its own map.",
        _shipped,
        baseline=False,
    ),
    "ppo": Entry("A network trained by PPO.", _shipped, baseline=False, level="Expert"),
    "search": Entry(
        "Looks ahead over walls, dice and rivals, within a budget.",
        deferred("mazemage.agents.labyrinth.search", "Searcher"),
        settings=("budget",),
        baseline=False,
    ),
    "champion": Entry(
        "The strongest fair agent: search with a larger budget.",
        deferred("mazemage.agents.labyrinth.search", "champion"),
        baseline=False,
        level="Champion",
    ),
    "oracle": Entry(
        "Unfair: the planner with the walls revealed.",
        deferred("mazemage.agents.labyrinth.oracle", "Oracle"),
        baseline=False,
    ),
}
