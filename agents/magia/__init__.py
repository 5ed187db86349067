"""Magia's built-in agents."""

from mazemage.agents.chooser import random_policy
from mazemage.agents.magia import scripts
from mazemage.agents.roster import Entry, scripted

ROSTER = {
    "random": Entry("Any legal action.", scripted(random_policy)),
    "greedy": Entry("Takes what pays best on this roll.", scripted(scripts.greedy)),
    "strategist": Entry("Heads for the talismans that it lacks.", scripted(scripts.strategist)),
}
