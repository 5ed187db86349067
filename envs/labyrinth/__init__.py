"""The Magic Labyrinth: a race for tokens through a maze whose walls nobody can see."""
