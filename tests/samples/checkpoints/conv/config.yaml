format: 1
game: labyrinth
options:
  max_turns: 12
  tokens_to_win: 1
variants: []
seed: 0
steps: 512
envs: 4
observation: local
reward: shaped
opponents:
  greedy: 1.0
curriculum: []
league:
  size: 1
  every: 128
  share: 0.5
  focus: 2.0
network:
  kind: conv
  hidden:
  - 4
  activation: relu
  memory: 1
  channels: 4
  layers: 2
  optimizer: muon
ppo:
  n_steps: 8
  batch_size: 64
  n_epochs: 1
  learning_rate: 0.002
  ent_coef: 0.01
  anneal_to: 0.05
  gamma: 0.98
  gae_lambda: 0.6
  clip_range: 0.2
  vf_coef: 0.5
  max_grad_norm: 0.5
  clip_range_vf: null
  normalize_advantage: true
  target_kl: null
  stats_window_size: 100
init: null
imitate:
  agent: explorer
  steps: 64
deterministic: true
evaluation:
  every: 128
  games: 4
  against:
  - greedy
checkpoint_every: 1000000
device: cpu
precision: float32
threads: 1
