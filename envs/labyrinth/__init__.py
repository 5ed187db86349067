"""The Magic Labyrinth: a race for tokens through a maze whose walls nobody can see."""

ENV_ID = "mazemage/MagicLabyrinth-v0"
