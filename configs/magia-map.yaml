# Magia's `ppo`: one network on the raw map, for every preset and player count.
game: magia
seed: 1
steps: 30_000_000
observation: map
variants:
  - {options: {preset: short, players: 1, walls: visible}, weight: 3}
  - {options: {preset: normal, players: 1, walls: visible}, weight: 2}
  - {options: {preset: rules, players: 1, walls: visible}, weight: 3}
  - {options: {preset: short, players: 2}, weight: 2}
  - {options: {preset: normal, players: 3}}
  - {options: {preset: rules, players: 2}, weight: 2}
  - {options: {preset: short, players: 6, end: all}}
  - {options: {preset: short, players: 4, protections: 2, powers: 3, arrows: stop}}
  - {options: {preset: normal, players: 5, protections: 6, powers: 1, apex: stop}}
envs: 2048
network: {optimizer: muon}
ppo:
  batch_size: 4096
  learning_rate: 5e-3
  ent_coef: 0.03
  gamma: 0.98
  gae_lambda: 0.4
evaluation: {games: 2000, against: strategist, every: 30_000_000}
