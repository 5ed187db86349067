# A bot for Magia's short game, in well under a minute.
game: magia
options:
  preset: short
steps: 3_000_000
