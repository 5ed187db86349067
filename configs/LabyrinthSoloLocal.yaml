# The task LabyrinthSoloLocal: convolutions and learnt distances, with a memory.
game: labyrinth
options: {players: 1, walls: 24, tokens_to_win: 12, max_turns: 200}
observation: local
steps: 2_000_000
envs: 512
network: {kind: conv, memory: 3, layers: 2, distances: 3, hidden: [48], optimizer: muon}
ppo:
  batch_size: 1024
  learning_rate: 1e-2
  ent_coef: 0.05
  anneal_to: 0.01
  gamma: 0.98
  gae_lambda: 0.8
  vf_coef: 100
pqn:
  batch_size: 512
  learning_rate: 1e-2
  gamma: 0.9
  q_lambda: 0.5
  exploration_final_eps: 0.1
precision: float32
evaluation: {games: 400}
