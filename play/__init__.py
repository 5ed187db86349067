"""A person against bots, in the terminal or the browser."""
