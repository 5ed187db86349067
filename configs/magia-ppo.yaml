# An MLP on `features`. Magia's `ppo` plays with it on any board but the standard one.
game: magia
seed: 1
steps: 40_000_000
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
ppo:
  n_steps: 16
  batch_size: 4096
  gamma: 0.98
  gae_lambda: 0.4
evaluation: {games: 2000, against: strategist, every: 10_000_000}
