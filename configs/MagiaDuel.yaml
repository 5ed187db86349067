# The task MagiaDuel: an MLP.
game: magia
options: {players: 2, walls: hidden, preset: short, max_turns: 600}
observation: local
opponents: strategist
steps: 10_000_000
envs: 1024
ppo:
  batch_size: 2048
  gamma: 0.98
  gae_lambda: 0.4
evaluation: {against: strategist, every: 1_000_000}
