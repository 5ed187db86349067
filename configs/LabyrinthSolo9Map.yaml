# The task LabyrinthSolo9Map: convolutions and learnt distances.
game: labyrinth
options: {players: 1, size: 9, walls: 63, tokens_to_win: 12, max_turns: 600}
observation: map
steps: 1_000_000
envs: 256
network: {kind: conv, layers: 2, distances: 3, hidden: [48], optimizer: muon}
ppo:
  batch_size: 512
  learning_rate: 1e-2
  ent_coef: 0.05
  anneal_to: 0.01
  gamma: 0.98
  gae_lambda: 0.9
  vf_coef: 100
pqn:
  batch_size: 512
  learning_rate: 1e-2
  gamma: 0.97
  q_lambda: 0.8
  exploration_final_eps: 0.1
precision: float32
evaluation: {games: 60}
