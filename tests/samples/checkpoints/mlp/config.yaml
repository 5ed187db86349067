format: 1
game: magia
options:
  max_turns: 60
  preset: short
variants: []
seed: 0
steps: 512
envs: 4
observation: features
reward: shaped
opponents:
  greedy: 1.0
curriculum: []
league:
  size: 2
  every: 64
  share: 0.5
  focus: 2.0
network:
  kind: mlp
  hidden:
  - 2
  activation: relu
  memory: 0
  rounds: 10
ppo:
  n_steps: 8
  batch_size: 16
  n_epochs: 1
  learning_rate: 0.002
  ent_coef: 0.01
  anneal_to: 0.05
  gamma: 0.98
  gae_lambda: 0.6
  clip_range: 0.2
  vf_coef: 0.5
  max_grad_norm: 0.5
deterministic: true
evaluation:
  every: 128
  games: 4
  against:
  - random
checkpoint_every: 1000000
device: cpu
precision: float32
threads: 1
