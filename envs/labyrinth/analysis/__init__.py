"""Paths, wall probabilities and expected turns, for observations and agents."""
