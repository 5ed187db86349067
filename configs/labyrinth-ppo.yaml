# An MLP on the hand-made `forecast`, for every player count and wall count.
game: labyrinth
seed: 1
steps: 40_000_000
observation: forecast
variants:
  - {options: {walls: 19}, weight: 8}
  - {options: {walls: 24}, weight: 8}
  - {options: {players: 4}, weight: 2}
  - {options: {players: 3, walls: 24}}
  - {options: {walls: 12, stop_early: true}}
envs: 2048
opponents: {planner: 3, cautious: 1}
network: {hidden: [128, 128]}
ppo:
  batch_size: 4096
  gamma: 0.99
  gae_lambda: 0.7
  ent_coef: 0.02
evaluation: {games: 10_000, against: planner, every: 8_000_000}
