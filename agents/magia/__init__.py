"""Magia's built-in agents."""

from mazemage.agents.chooser import random_policy
from mazemage.agents.magia import scripts
from mazemage.agents.roster import Entry, Judge, deferred, scripted
from mazemage.envs.core.spec import Setting

_optimal = deferred("mazemage.agents.magia.optimal", "Optimal")

ROSTER = {
    "random": Entry("Any legal action.", scripted(random_policy), level="Beginner"),
    "greedy": Entry("Takes what pays best on this roll.", scripted(scripts.greedy), level="Easy"),
    "strategist": Entry(
        "Heads for the talismans that it lacks.", scripted(scripts.strategist), level="Hard"
    ),
    "ppo": Entry(
        "A network trained by PPO.",
        deferred("mazemage.agents.trained.bot", "shipped"),
        baseline=False,
        level="Expert",
    ),
    "optimal": Entry("The fewest expected turns, from the exact solver.", _optimal, baseline=False),
    "champion": Entry(
        "The strongest fair agent: optimal.", _optimal, baseline=False, level="Champion"
    ),
}


def judge(setting: Setting) -> Judge:
    """Give the judge of games with these options. Nothing is solved until it is asked."""
    from mazemage.agents.magia.regret import MagiaJudge

    return MagiaJudge(setting)
