"""The games, the engine that runs them, and the standard interfaces to them."""
