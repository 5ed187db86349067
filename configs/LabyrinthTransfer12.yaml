# The task LabyrinthTransfer12: convolutions and learnt distances.
game: labyrinth
options: {players: 1, size: 12, walls: 120, tokens_to_win: 12, max_turns: 1200}
variants:
  - options: {size: 6, walls: 24, tokens_to_win: 12, max_turns: 200}
observation: map
steps: 1_000_000
envs: 256
network: {kind: conv, layers: 2, distances: 3, hidden: [48], optimizer: muon}
ppo:
  batch_size: 512
  learning_rate: 1e-2
  ent_coef: 0.05
  anneal_to: 0.01
  gamma: 0.993
  gae_lambda: 0.8
  vf_coef: 100
pqn:
  batch_size: 512
  learning_rate: 1e-2
  gamma: 0.97
  q_lambda: 0.8
  exploration_final_eps: 0.1
precision: float32
evaluation: {games: 20}
