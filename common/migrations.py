"""All that knows the files of earlier releases. Each function gives what today's code writes."""

# Configs and bots


# Checkpoints


# Sweeps and arenas


# Records and stored games


# Stable-Baselines3 zips
