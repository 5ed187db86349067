"""Play Magia on a board of your own, in a Gymnasium env."""

from pathlib import Path

import gymnasium as gym

import mazemage  # noqa: F401 - registers the ids

board = Path(__file__).with_suffix(".yaml")
env = gym.make("mazemage/Magia-v0", board=board, preset="short", render_mode="ansi")
env.action_space.seed(0)

observation, info = env.reset(seed=0)
terminated = truncated = False
while not (terminated or truncated):
    action = env.action_space.sample(mask=info["action_mask"])
    observation, reward, terminated, truncated, info = env.step(action)

print(env.render())
print(f"outcome against the strategist: {info['outcome']:+.0f}")
