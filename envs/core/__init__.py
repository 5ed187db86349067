"""What all games share above the engine: the spec, `Game`, `View`, batches and agents."""
