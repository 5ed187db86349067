"""The class paths that SB3 zips of the first release pickled. New code uses `agents.neural`."""
