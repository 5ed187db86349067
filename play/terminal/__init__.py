"""A person against bots in a terminal, or through a pipe."""
