# A Labyrinth bot that beats the explorer, in well under a minute.
game: labyrinth
steps: 3_000_000
opponents: cautious
