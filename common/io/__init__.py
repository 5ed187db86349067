"""Reading users' files, and writing files atomically."""
