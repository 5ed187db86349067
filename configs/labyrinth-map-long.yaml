# The Labyrinth's `ppo`: one network on the raw map, for every size, player count and wall count.
game: labyrinth
seed: 1
steps: 18_000_000
observation: map
variants:
  - {options: {walls: 19}, weight: 38}
  - {options: {walls: 24}, weight: 8}
  # No opponent ends a stall here, so the learner has to.
  - {options: {players: 1, walls: 24, tokens_to_win: 12, max_turns: 200}, weight: 16}
  - {draw: {players: 1..4, walls: 0..25, stop_early: [false, true]}, draws: 12, weight: 8}
  - {options: {size: 4}, draw: {players: 1..3, walls: 5..9}, draws: 4, weight: 3}
  - {options: {size: 9}, draw: {players: 1..2, walls: 49..64}, draws: 4, weight: 4}
  - {options: {size: 12}, draw: {players: 1..2, walls: 92..121}, draws: 4, weight: 3}
envs: 1024
# Against `greedy` games are long and the learner has to find the walls by itself.
opponents: {planner: 6, cautious: 1, greedy: 1}
network: {kind: conv, layers: 6, distances: 3, hidden: [48], optimizer: muon}
ppo:
  batch_size: 2048
  learning_rate: 1e-2
  ent_coef: 0.03
  anneal_to: 0.02
  gamma: 0.98
  gae_lambda: 0.8
  vf_coef: 12.5
precision: float32
evaluation: {games: 2000, against: planner, every: 6_000_000}
