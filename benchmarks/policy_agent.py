"""Time one network as a native bot, through `policy_agent`, and as a function of one game.

Prints the table of docs/own-agents.md, in about a minute: python benchmarks/policy_agent.py
"""

import statistics
import tempfile
import time

import numpy as np
import torch

import mazemage
from mazemage.train import train

GAME, OPPONENT = "labyrinth", "explorer"
GAMES, SINGLE_GAMES, ROUNDS = 1000, 10, 7
# Small networks on raw observations, where the wrapper's share of the time is largest.
NETWORKS = {
    "MLP on `map`": {"observation": "map"},
    "GRU on `local`": {"observation": "local", "network": {"memory": 64}},
}


def batch_function(bot):
    """Write a bot's forward pass as a user would."""
    network = bot.network

    @torch.inference_mode()
    def act(observations, masks, memory=None):
        flat = torch.from_numpy(observations).flatten(1)
        kept = flat[:, :0]
        if memory is not None:
            kept = network.encoder.remember(flat, torch.from_numpy(memory))
        logits = network.actor(network.encoder(flat, kept)).numpy()
        actions = np.where(masks, logits, -np.inf).argmax(axis=1)
        return actions if memory is None else (actions, kept)

    return act


def per_game_class(bot):
    """Call the same function on one game at a time."""
    act, size = batch_function(bot), bot.network.memory_size

    class Player:
        def __init__(self):
            self.memory = np.zeros((1, size), np.float32)

        def choose(self, view):
            observations = view.observe(observation=bot.observation)[None]
            masks = np.isin(np.arange(5), view.legal_actions())[None]
            if not size:
                return act(observations, masks)[0]
            actions, memory = act(observations, masks, self.memory)
            self.memory = memory.numpy()
            return actions[0]

    return Player


def briefly_trained(keys):
    """Give a bot of this shape. Its strength does not matter here."""
    config = {"game": GAME, "steps": 1, "envs": 16, "evaluation": {"games": 2, "against": OPPONENT}}
    with tempfile.TemporaryDirectory() as folder:
        return mazemage.load_agent(train(config | keys, folder).folder)


def timed(agent, games):
    """Give an evaluation's games a CPU second, and its wins."""
    start = time.process_time()
    (row,) = mazemage.evaluate(agent, GAME, OPPONENT, games).rows
    return games / (time.process_time() - start), row["wins"]


def main():
    """Print each way's speed as a ratio to the bot's in the same round."""
    mazemage.set_threads(1)
    print("| network | `policy_agent` | range | a function of one game |")
    print("|---|--:|--:|--:|")
    for name, keys in NETWORKS.items():
        bot = briefly_trained(keys)
        own = mazemage.policy_agent(batch_function(bot), bot.observation, bot.network.memory_size)
        single = per_game_class(bot)
        batched, one_by_one = [], []
        for _ in range(1 + ROUNDS):  # The first is a warm-up.
            (native, wins), (speed, own_wins) = timed(bot, GAMES), timed(own, GAMES)
            assert wins == own_wins, "the same network must play the same games"
            batched.append(speed / native)
            one_by_one.append(timed(single, SINGLE_GAMES)[0] / native)
        ratio, slow = (statistics.median(each[1:]) for each in (batched, one_by_one))
        spread = f"{min(batched[1:]):.2f} to {max(batched[1:]):.2f}"
        print(f"| {name} | {ratio:.2f} | {spread} | {slow:.3f} |", flush=True)


if __name__ == "__main__":
    main()
