# Magia's `ppo`: one network on the raw map, for any options on the standard board.
game: magia
seed: 1
steps: 64_000_000
observation: map
variants:
  - {options: {players: 1, walls: visible}, draw: {preset: [short, rules, rules]}, draws: 6, weight: 2}
  - {options: {players: 2, preset: rules}, weight: 2}
  - {options: {players: 2, preset: rules, end: all}, weight: 2}
  - {options: {players: 2}, draw: {preset: [short, normal]}, draws: 4}
  - options: {players: 1}
    draw:
      protections: 0..8
      powers: 0..4
      arrows: [stop, pass]
      apex: [exact, stop]
      triangles: [0, 0, 1, 2, 3, 5, 10, 30]
      walls: [hidden, visible]
      heroes: [[knight], [princess], [monk], [hunter], [robber], [master]]
    draws: 128
    weight: 5
  - draw:
      players: 2..6
      protections: 0..8
      powers: 0..4
      arrows: [stop, pass]
      apex: [exact, stop]
      triangles: 0..5
      end: [first, all]
    draws: 16
envs: 4096
network: {hidden: [192, 192], optimizer: muon}
ppo:
  batch_size: 8192
  learning_rate: 5e-3
  ent_coef: 0.12
  anneal_to: 0.003
  gamma: 0.99
  gae_lambda: 0.4
# The last bot is shipped, so no evaluation has to select one.
evaluation: {games: 2, against: strategist, every: 1e12}
