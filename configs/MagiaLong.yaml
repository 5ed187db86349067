# The task MagiaLong: an MLP.
game: magia
options: {players: 1, walls: visible, preset: rules, max_turns: 2000}
observation: map
steps: 10_000_000
envs: 1024
network: {optimizer: muon}
ppo:
  batch_size: 2048
  learning_rate: 5e-3
  ent_coef: 0.12
  anneal_to: 0.02
  gamma: 0.99
  gae_lambda: 0.4
pqn:
  learning_rate: 5e-3
  q_lambda: 0.4
evaluation: {games: 2000}
