# The path-finding `maze` network with a memory, shown no remembered wall.
game: labyrinth
seed: 1
steps: 4_000_000
observation: local
variants:
  - {options: {walls: 19}, weight: 4}
  - {options: {walls: 24}, weight: 2}
  - {options: {players: 3, stop_early: true}}
  - {options: {players: 4}}
envs: 256
opponents: [greedy, explorer]
network: {kind: maze, memory: 2, hidden: [64, 64]}
ppo: {n_steps: 32, batch_size: 1024, learning_rate: 5e-3, gae_lambda: 0.8}
evaluation: {against: explorer, every: 2_000_000}
