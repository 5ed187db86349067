"""What makes `ppo` a Stable-Baselines3 model, for its callbacks and zips."""
