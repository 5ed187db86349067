format: 1
game: labyrinth
options:
  max_turns: 60
  tokens_to_win: 1
variants: []
seed: 0
steps: 128
envs: 8
observation: features
reward: shaped
opponents:
  cautious: 1.0
curriculum: []
league: null
network:
  kind: mlp
  hidden:
  - 2
  activation: relu
  memory: 0
  rounds: 10
  optimizer: adam
ppo:
  n_steps: 8
  batch_size: 2048
  n_epochs: 1
  learning_rate: 0.002
  ent_coef: 0.01
  anneal_to: 0.05
  gamma: 0.9
  gae_lambda: 0.6
  clip_range: 0.2
  vf_coef: 0.5
  max_grad_norm: 0.5
  clip_range_vf: null
  normalize_advantage: true
  target_kl: null
  stats_window_size: 100
init: null
imitate: null
deterministic: true
evaluation:
  every: 64
  games: 8
  against:
  - random
checkpoint_every: 1000000
device: cpu
precision: float32
threads: 1
