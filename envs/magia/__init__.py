"""Magia: heroes gather talismans round a looped path, then climb a pyramid."""
