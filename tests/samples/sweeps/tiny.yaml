game: labyrinth
options: {tokens_to_win: 1, max_turns: 60}
steps: 128
envs: 8
network: {hidden: [2]}
ppo: {n_steps: 8}
precision: float32
evaluation: {every: 64, games: 8, against: random}
