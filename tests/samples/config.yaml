# A config with every kind of value in it.
format: 1
game: magia
options:
  preset: short
  heroes: [monk, knight]
  board: board.yaml
variants:
  - options: {arrows: stop}
    weight: 2
  - options: {end: all}
seed: 7
steps: 2_000_000
envs: 256
observation: map
reward: outcome
opponents:
  strategist: 3
  greedy: 0.5
curriculum:
  - opponents: random
    until: 0.8
league:
  size: 2
network:
  hidden: [64, 32]
  activation: tanh
ppo:
  learning_rate: 1e-4
  gamma: 0.99
deterministic: false
evaluation:
  games: 500
  against: [greedy]
