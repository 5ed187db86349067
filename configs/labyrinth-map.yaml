# A convolutional network that learns from the raw map, with nothing derived.
game: labyrinth
steps: 4_000_000
observation: map
envs: 256
# Against `greedy` games are long and the learner has to find the walls by itself.
opponents: [explorer, greedy]
network: {kind: conv, hidden: [48], optimizer: muon}
ppo:
  batch_size: 512
  learning_rate: 1e-2
  ent_coef: 0.05
  gamma: 0.95
  gae_lambda: 0.8
  vf_coef: 12.5
evaluation: {against: [explorer, planner, greedy], every: 1_000_000}
