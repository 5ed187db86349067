# The Labyrinth's `ppo`: one network on the raw map, for every player count and wall count.
game: labyrinth
seed: 1
steps: 30_000_000
observation: map
variants:
  - {options: {walls: 19}, weight: 16}
  - {options: {walls: 24}, weight: 6}
  - {options: {walls: 12, stop_early: true}}
  - {options: {walls: 5}}
  # No opponent ends a stall here, so the learner has to.
  - {options: {players: 1, walls: 24, tokens_to_win: 12, max_turns: 200}, weight: 8}
  - {options: {players: 3, walls: 22, stop_early: true}}
  - {options: {players: 4}, weight: 2}
envs: 1024
# Against `greedy` games are long and the learner has to find the walls by itself.
opponents: {planner: 3, cautious: 1, greedy: 2}
network: {kind: conv, layers: 12, hidden: [48], optimizer: muon}
ppo:
  batch_size: 2048
  learning_rate: 1e-2
  ent_coef: 0.05
  anneal_to: 0.02
  gamma: 0.97
  gae_lambda: 0.8
  vf_coef: 12.5
evaluation: {games: 2000, against: [planner, greedy], every: 7_500_000}
