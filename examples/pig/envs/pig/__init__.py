"""Pig with a trap: one face of the die loses the pot, and nobody is told which."""

ENV_ID = "mazemage/Pig-v0"
