"""Play one three-player game of Magia with random actions, through PettingZoo."""

import mazemage

env = mazemage.aec_env("magia", players=3, preset="short")
env.reset(seed=1)
for number, agent in enumerate(env.agents):
    env.action_space(agent).seed(number)

for agent in env.agent_iter():
    obs, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(f"{agent}: {reward:+.1f}")
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(obs["action_mask"]))
