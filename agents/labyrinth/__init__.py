"""The Labyrinth's built-in agents."""

from mazemage.agents.chooser import random_policy
from mazemage.agents.labyrinth import scripts
from mazemage.agents.roster import Entry, scripted

ROSTER = {
    "random": Entry("Any legal action.", scripted(random_policy)),
    "greedy": Entry("Heads for the target and remembers no wall.", scripted(scripts.greedy)),
    "explorer": Entry("Shortest path, unknown edges taken as open.", scripted(scripts.explorer)),
    "cautious": Entry("Cheapest path; an unknown edge costs 2.5.", scripted(scripts.cautious)),
}
