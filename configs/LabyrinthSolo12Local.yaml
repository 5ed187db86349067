# The task LabyrinthSolo12Local: convolutions and learnt distances, with a memory.
game: labyrinth
options: {players: 1, size: 12, walls: 120, tokens_to_win: 12, max_turns: 1200}
observation: local
steps: 1_000_000
# Games are long. With more envs, all would be in the same part of their first few.
envs: 48
network: {kind: conv, memory: 3, layers: 2, distances: 3, hidden: [48], optimizer: muon}
ppo:
  n_steps: 32
  batch_size: 512
  learning_rate: 1e-2
  ent_coef: 0.05
  anneal_to: 0.01
  gamma: 0.99
  gae_lambda: 0.9
  vf_coef: 100
pqn:
  n_steps: 32
  batch_size: 512
  learning_rate: 1e-2
  gamma: 0.9
  q_lambda: 0.5
  exploration_final_eps: 0.1
precision: float32
evaluation: {games: 20}
