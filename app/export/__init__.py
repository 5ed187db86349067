"""Bots and games in other tools' formats."""
