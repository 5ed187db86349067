# The Labyrinth's `memory`: it sees no remembered wall, and has to keep its own map.
game: labyrinth
seed: 1
steps: 8_000_000
observation: local
variants:
  - {options: {walls: 19}, weight: 16}
  - {options: {walls: 24}, weight: 6}
  - {options: {walls: 12, stop_early: true}}
  - {options: {walls: 5}}
  # No opponent ends a stall here, so the learner has to.
  - {options: {players: 1, walls: 24, tokens_to_win: 12, max_turns: 200}, weight: 8}
  - {options: {players: 3, walls: 22, stop_early: true}}
  - {options: {players: 4}, weight: 2}
envs: 512
# Against `greedy` games are long and the learner has to find the walls by itself.
opponents: {planner: 3, cautious: 1, greedy: 2}
network: {kind: conv, memory: 4, layers: 10, hidden: [48], optimizer: muon}
ppo:
  batch_size: 1024
  learning_rate: 1e-2
  ent_coef: 0.05
  anneal_to: 0.02
  gamma: 0.95
  gae_lambda: 0.8
  vf_coef: 12.5
evaluation: {games: 2000, against: [planner, greedy], every: 4_000_000}
