"""Plays the peers against the clock, in their own environment. `compare.py` starts this.

It lists the peers in a line of JSON, then answers each line `[name, seconds]` with a timing.
"""

import json
import os
import random
import runpy
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

# The environment has no mazemage, so the timing code is read from the checkout.
timing = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "app/bench/timing.py")))
BATCH = 1024
LIBRARIES = ("pgx", "jax", "open_spiel", "pettingzoo", "minigrid")


def pgx_player(name):
    """Step a jitted batch that resets by itself. Another jitted call draws keys and actions."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)
    advance = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    key, first = jax.random.split(jax.random.PRNGKey(0))
    state = jax.jit(jax.vmap(env.init))(jax.random.split(first, BATCH))

    @jax.jit
    def draw(key, masks):
        key, for_actions, for_steps = jax.random.split(key, 3)
        actions = (jax.random.uniform(for_actions, masks.shape) + masks).argmax(axis=1)
        return key, (actions, jax.random.split(for_steps, BATCH))

    def pick(masks):
        nonlocal key
        key, drawn = jax.block_until_ready(draw(key, masks))
        return drawn

    def step(drawn):
        nonlocal state
        state = advance(state, *drawn)
        return state.legal_action_mask.block_until_ready()

    return timing.Player(state.legal_action_mask, pick, step, BATCH)


def open_spiel_player(name):
    """Play every seat through `rl_environment`, which lists the legal actions."""
    from open_spiel.python import rl_environment

    env = rl_environment.Environment(name)
    env.seed(0)
    moment = env.reset()

    def legal():
        return moment.observations["legal_actions"][moment.observations["current_player"]]

    def step(action):
        nonlocal moment
        moment = env.step([action])
        if moment.last():
            moment = env.reset()
        return legal()

    return timing.Player(legal(), random.Random(0).choice, step)


def make_peers():
    """Give each peer's name, what a step is, and its player. Ratios are to the first."""
    import gymnasium
    from pettingzoo.classic import connect_four_v3

    disc, grid = "one disc dropped", "MiniGrid-DoorKey-8x8-v0"
    return {
        "Pgx `connect_four`": (f"{disc}; jitted, {BATCH:,} envs", pgx_player("connect_four")),
        "Pgx `backgammon`": (f"one die played; jitted, {BATCH:,} envs", pgx_player("backgammon")),
        "OpenSpiel `maedn`": ("one seat's move, and the next roll", open_spiel_player("maedn")),
        "OpenSpiel `phantom_ttt`": ("one try at a square", open_spiel_player("phantom_ttt")),
        "PettingZoo `connect_four`": (disc, timing.pettingzoo_player(connect_four_v3.env())),
        grid: ("one action", timing.gymnasium_player(gymnasium.make(f"minigrid:{grid}"))),
    }


def main():
    """Answer requests until standard input closes."""
    answers, sys.stdout = sys.stdout, sys.stderr
    # Before JAX starts its threads, which inherit this.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["JAX_PLATFORMS"] = "cpu"
    peers = make_peers()
    for _, player in peers.values():
        player.play(0)
    steps = {name: step for name, (step, _) in peers.items()}
    versions = {name: version(name) for name in LIBRARIES}
    print(json.dumps({"steps": steps, "versions": versions}), file=answers, flush=True)
    for line in sys.stdin:
        name, seconds = json.loads(line)
        print(json.dumps(peers[name][1].play(seconds)), file=answers, flush=True)


if __name__ == "__main__":
    main()
