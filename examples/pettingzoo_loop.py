"""Play one game of Magia for three through PettingZoo, at random."""

import mazemage

env = mazemage.aec_env("magia", players=3, preset="short")
env.reset(seed=1)
for number, agent in enumerate(env.agents):
    env.action_space(agent).seed(number)

for agent in env.agent_iter():
    seen, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(f"{agent}: {reward:+.1f}")
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(seen["action_mask"]))
