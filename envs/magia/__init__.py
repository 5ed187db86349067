"""Magia: heroes gather talismans round a looped path, then climb a pyramid."""

ENV_ID = "mazemage/Magia-v0"
