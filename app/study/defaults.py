"""The defaults that the commands' help shows, before the engine has loaded."""

EVALUATION_GAMES, MOST_EVALUATION_GAMES, ARENA_GAMES = 4000, 1_000_000, 2000
