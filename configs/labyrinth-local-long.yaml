# The Labyrinth's `memory`: it sees no remembered wall, and has to keep its own map.
game: labyrinth
seed: 1
steps: 7_000_000
observation: local
variants:
  - {options: {walls: 19}, weight: 16}
  - {options: {walls: 24}, weight: 4}
  # No opponent ends a stall here, so the learner has to.
  - {options: {players: 1, walls: 24, tokens_to_win: 12, max_turns: 200}, weight: 10}
  - {options: {players: 1, walls: 25, tokens_to_win: 24}, weight: 2}
  - {draw: {players: 1..4, walls: 0..25, stop_early: [false, true]}, draws: 12, weight: 4}
envs: 512
# Against `greedy` games are long and the learner has to find the walls by itself.
opponents: {planner: 6, cautious: 1, greedy: 1}
network: {kind: conv, memory: 4, layers: 4, distances: 3, hidden: [48], optimizer: muon}
ppo:
  batch_size: 1024
  learning_rate: 1e-2
  ent_coef: 0.03
  anneal_to: 0.02
  gamma: 0.98
  gae_lambda: 0.8
  vf_coef: 12.5
precision: float32
evaluation: {games: 2000, against: planner, every: 3_500_000}
