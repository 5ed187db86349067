# `labyrinth-map`, cut to the steps that it needs to win 0.57 against the explorer.
game: labyrinth
steps: 300_000
observation: map
envs: 256
opponents: [explorer, greedy]
network: {kind: conv, hidden: [48], optimizer: muon}
ppo:
  batch_size: 512
  learning_rate: 1e-2
  ent_coef: 0.05
  gamma: 0.95
  gae_lambda: 0.8
  vf_coef: 12.5
evaluation: {against: explorer, every: 150_000}
