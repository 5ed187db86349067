# The task LabyrinthDuelLocal: a convolutional network with a memory.
game: labyrinth
options: {players: 2, walls: 19, tokens_to_win: 5, max_turns: 200}
observation: local
opponents: planner
steps: 2_000_000
envs: 256
network: {kind: conv, memory: 4, hidden: [48], optimizer: muon}
ppo:
  batch_size: 512
  learning_rate: 1e-2
  ent_coef: 0.05
  gamma: 0.95
  gae_lambda: 0.8
  vf_coef: 12.5
pqn:
  batch_size: 512
  learning_rate: 1e-2
  gamma: 0.95
  q_lambda: 0.3
  exploration_final_eps: 0.1
precision: float32
evaluation: {against: planner, every: 500_000}
