"""Magia as words, coloured text and pictures."""
