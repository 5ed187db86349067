"""Agents that play from a network."""
