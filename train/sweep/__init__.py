"""Many runs of one config: over seeds, or in a search for its best settings."""
