"""Distances and one-action lookahead, for observations, the shaped reward and agents."""
