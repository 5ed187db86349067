"""Many runs of one config: over seeds and a grid, or in a search for its best settings."""
