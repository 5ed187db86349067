"""Magia's observations."""
