"""Agents that play from a network."""

BEST, LAST = "best.safetensors", "last.safetensors"
"""The files of a run's two bots."""
