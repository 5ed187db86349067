# A convolutional network that is shown no remembered wall, and learns to keep its own map.
game: labyrinth
steps: 4_000_000
observation: local
envs: 256
# Against `greedy` games are long and the learner has to find the walls by itself.
opponents: [explorer, greedy]
network: {kind: conv, memory: 4, hidden: [48], optimizer: muon}
ppo:
  batch_size: 512
  learning_rate: 1e-2
  ent_coef: 0.05
  gamma: 0.95
  gae_lambda: 0.8
  vf_coef: 12.5
evaluation: {against: [explorer, planner, greedy], every: 1_000_000}
