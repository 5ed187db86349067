"""The Labyrinth as words, coloured text and pictures."""
