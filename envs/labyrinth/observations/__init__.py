"""The Labyrinth's observations."""
