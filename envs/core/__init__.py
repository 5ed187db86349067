"""What all games share: compiling, chance, batches, views and the `Game`."""
