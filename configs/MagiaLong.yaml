# The task MagiaLong: an MLP.
game: magia
options: {players: 1, walls: visible, preset: rules, max_turns: 2000}
observation: map
steps: 15_000_000
envs: 1024
ppo:
  batch_size: 2048
  gamma: 0.98
  gae_lambda: 0.4
evaluation: {every: 3_000_000}
