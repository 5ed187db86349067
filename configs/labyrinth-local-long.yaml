# The Labyrinth's `memory`: it sees no remembered wall, and has to keep its own map.
game: labyrinth
seed: 1
steps: 10_000_000
observation: local
variants:
  - {options: {walls: 19}, weight: 22}
  - {options: {walls: 24}, weight: 2}
  # No opponent ends a stall here, so the learner has to.
  - {options: {players: 1, walls: 24, tokens_to_win: 12, max_turns: 200}, weight: 15}
  - {options: {players: 1}, draw: {walls: 15..25, tokens_to_win: 3..12}, draws: 6, weight: 3}
  - {draw: {players: 1..4, walls: 0..25, stop_early: [false, true]}, draws: 12, weight: 4}
  # Only here does a way round the walls take so many steps.
  - {options: {players: 1, size: 12, walls: hard, tokens_to_win: 3}, weight: 5}
envs: 1024
opponents: planner
network: {kind: conv, memory: 3, layers: 3, distances: 4, hidden: [64], optimizer: muon}
ppo:
  batch_size: 2048
  learning_rate: 1e-2
  ent_coef: 0.05
  anneal_to: 0.01
  gamma: 0.996
  gae_lambda: 0.85
  vf_coef: 80
precision: float32
# The last bot is shipped, so no evaluation has to select one.
evaluation: {games: 2, against: planner, every: 1e12}
