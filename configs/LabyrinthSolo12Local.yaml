# The task LabyrinthSolo12Local: convolutions and learnt distances, with a memory.
game: labyrinth
options: {players: 1, size: 12, walls: 120, tokens_to_win: 12, max_turns: 1200}
# In the task's own mazes a new agent finds almost no token, and learns only not to hit a wall.
variants:
  - {options: {max_turns: 100}, draw: {walls: 0..60}, draws: 4}
  - {options: {max_turns: 400}, draw: {walls: 70..110}, draws: 6, weight: 3}
observation: local
steps: 1_000_000
# Games are long. With more envs, all would be in the same part of their first few.
envs: 96
network: {kind: conv, memory: 3, layers: 2, distances: 4, hidden: [48], optimizer: muon}
ppo:
  batch_size: 512
  learning_rate: 2e-2
  ent_coef: 0.02
  anneal_to: 0.01
  gamma: 0.985
  gae_lambda: 0.9
  vf_coef: 100
pqn:
  batch_size: 512
  learning_rate: 1e-2
  gamma: 0.97
  q_lambda: 0.8
  exploration_final_eps: 0.1
precision: float32
evaluation: {games: 20}
