"""Times Rejax's compiled PPO, in its own environment. `training.py rejax` starts this.

It is given our sizes as JSON, and answers each line, a number of rollouts, with their seconds.
"""

import json
import sys
import time

import jax
from gymnax.environments import environment, spaces
from jax import numpy as jnp
from rejax import PPO


class FreeEnv(environment.Environment):
    """Costs next to nothing: an observation is a fixed row, shifted by the last action."""

    def __init__(self, observation_size, actions):
        self.row, self.actions = jnp.linspace(0, 1, observation_size), actions

    def reset_env(self, key, params):
        """Start an episode."""
        return self.row, environment.EnvState(time=0)

    def step_env(self, key, state, action, params):
        """Reward action 0. An episode has 100 steps."""
        state = environment.EnvState(time=state.time + 1)
        return self.row + 0.1 * action, state, jnp.float32(action == 0), state.time == 100, {}

    def action_space(self, params):
        """Give as many actions as our env has."""
        return spaces.Discrete(self.actions)

    def observation_space(self, params):
        """Give as many values as our env has."""
        return spaces.Box(0, 2, self.row.shape)


def main():
    """Answer requests until standard input closes."""
    sizes = json.loads(sys.argv[1])
    ppo = PPO.create(env=FreeEnv(*sizes.pop("env")), **sizes)
    state = ppo.init_state(jax.random.PRNGKey(0))

    @jax.jit
    def train(state, rollouts):
        return jax.lax.fori_loop(0, rollouts, lambda _, now: ppo.train_iteration(now), state)

    for line in sys.stdin:
        start = time.perf_counter()
        state = jax.block_until_ready(train(state, int(line)))
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
