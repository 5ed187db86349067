"""Utilities that know nothing of any game."""
