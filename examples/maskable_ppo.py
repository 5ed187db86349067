"""Train stock MaskablePPO on the Labyrinth, then play it against `greedy`.

Usage: python maskable_ppo.py [STEPS [GAMES]]
"""

import sys

import numpy as np
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from scipy.stats import binomtest
from stable_baselines3.common.vec_env import VecMonitor

import mazemage

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 500_000
games = int(sys.argv[2]) if len(sys.argv) > 2 else 4000

env = mazemage.sb3_vec_env("labyrinth", num_envs=256, opponent="greedy", reward="shaped")
model = MaskablePPO(
    "MlpPolicy",
    env,
    n_steps=32,
    batch_size=1024,
    n_epochs=2,
    learning_rate=2e-3,
    gamma=0.98,
    gae_lambda=0.8,
    seed=0,
)
model.learn(steps)

# Evaluate with the outcome reward (+1 for a win), from each seat, on seeds not used in training.
outcomes = []
for seat in (0, 1):
    seed = 10**6 * (seat + 1)
    test = mazemage.sb3_vec_env("labyrinth", games // 2, opponent="greedy", seat=seat, seed=seed)
    outcomes += evaluate_policy(model, VecMonitor(test), games // 2, return_episode_rewards=True)[0]

wins = binomtest(np.count_nonzero(np.equal(outcomes, 1)), len(outcomes))
low, high = wins.proportion_ci(method="wilson")
print(f"won {wins.statistic:.3f} of {wins.n} games (95% interval {low:.3f} to {high:.3f})")
