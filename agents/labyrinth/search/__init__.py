"""The `search` and `champion` agents, and their value network."""
