"""Seeded play through the public names, as text. Run this file to write tests/frozen again.

Do that only for a new id or agent: what a released one observes, pays or does never changes.
"""

import hashlib
import json
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np

import mazemage

FOLDER = Path(__file__).parents[1] / "frozen"
IDS = {"labyrinth": "mazemage/MagicLabyrinth-v0", "magia": "mazemage/Magia-v0"}
OBSERVATIONS = {
    "labyrinth": ["features", "map", "map_centred", "local", "forecast"],
    "magia": ["features", "map", "local"],
}
OPTIONS = {
    "labyrinth": [{}, {"players": 4, "walls": 24, "stop_early": True, "max_turns": 60}],
    "magia": [
        {"max_turns": 300},
        {"preset": "short", "players": 3, "end": "all"},
        {"preset": "short", "players": 1, "walls": "visible"},
    ],
}
SCRIPTS = {
    "labyrinth": [
        *("random", "greedy", "goldfish", "forgetful", "attentive"),
        *("explorer", "cautious", "planner", "oracle", "search", "champion"),
    ],
    "magia": ["random", "greedy", "strategist"],
}
PLAYTHROUGHS = {
    "labyrinth": ("explorer", {"players": 3, "tokens_to_win": 3}),
    "magia": ("strategist", {"preset": "short"}),
}


def digest(*arrays):
    hashed = hashlib.sha256()
    for array in arrays:
        hashed.update(np.ascontiguousarray(array).tobytes())
    return hashed.hexdigest()[:16]


def _event_line(event):
    details = " ".join(f"{key}={event[key]}" for key in event if key not in ("seat", "kind"))
    return f"    seat {event['seat']} {event['kind']} {details}".rstrip()


def playthrough(name, **changes):
    """One whole game: each choice, the events that follow it, and the state at both ends."""
    script, options = PLAYTHROUGHS[name]
    game = mazemage.new_game(name, seed=11, **options | changes)
    agent = mazemage.load_agent(script, name)
    lines = [f"setup: {json.dumps(game.record()['setup'])}", f"state: {json.dumps(game.state())}"]
    lines += map(_event_line, game.events())
    while not game.over:
        action, told = agent.choose(game), len(game.events())
        legal = ", ".join(map(game.action_name, game.legal_actions()))
        lines.append(f"seat {game.player} plays {game.action_name(action)} (of {legal})")
        game.play(action)
        lines += map(_event_line, game.events(told))
    return [*lines, f"state: {json.dumps(game.state())}"]


def _rollout(name, observation, reward, options):
    envs = gym.make_vec(IDS[name], 16, observation=observation, reward=reward, **options)
    observations, info = envs.reset(seed=5)
    seen, rewards = [observations], []
    for step in range(250):
        masks = info["action_mask"]
        picks = (step * 7 + np.arange(16) * (step // 3)) % masks.sum(axis=1)
        actions = (masks.cumsum(axis=1) <= picks[:, None]).sum(axis=1)
        observations, *results, info = envs.step(actions)
        seen += [observations, info["action_mask"]]
        rewards += results
    return f"observations {digest(*seen)} rewards {digest(*rewards)}"


def digests(name):
    """Every observation and reward of an id, against its default opponent."""
    return [
        f"{observation} {reward} {json.dumps(options)}: "
        + _rollout(name, observation, reward, options)
        for observation in OBSERVATIONS[name]
        for reward in ("outcome", "shaped")
        for options in OPTIONS[name]
    ]


def _choices(name, script, options):
    game, agent = mazemage.new_game(name, seed=3, **options), mazemage.load_agent(script, name)
    while not game.over and len(game.record()["actions"]) < 100:
        game.play(agent.choose(game))
    return " ".join(map(str, game.record()["actions"]))


def choices(name):
    """Each scripted agent's first 100 actions, in every seat of one game."""
    return [
        f"{script} {json.dumps(options)}: {_choices(name, script, options)}"
        for script in SCRIPTS[name]
        for options in OPTIONS[name]
    ]


def other_sizes():
    """The Labyrinth's observations, shaped reward and scripts on a small and a large board."""
    lines = []
    for options in ({"size": 3, "players": 3}, {"size": 9, "players": 1, "walls": "hard"}):
        for name in ("features", "map", "map_centred", "local"):
            played = _rollout("labyrinth", name, "shaped", options)
            lines.append(f"{name} shaped {json.dumps(options)}: {played}")
        for name in ("greedy", "forgetful", "explorer", "cautious", "planner", "oracle"):
            played = _choices("labyrinth", name, options)
            lines.append(f"{name} {json.dumps(options)}: {played}")
    return lines


FILES = {
    f"{name}-{make.__name__}.txt": partial(make, name)
    for name in IDS
    for make in (playthrough, digests, choices)
} | {
    "labyrinth-3-playthrough.txt": partial(playthrough, "labyrinth", size=3, tokens_to_win=2),
    "labyrinth-9-playthrough.txt": partial(playthrough, "labyrinth", size=9, tokens_to_win=2),
    "labyrinth-sizes.txt": other_sizes,
}

if __name__ == "__main__":
    for file, make in FILES.items():
        (FOLDER / file).write_text("\n".join(make()) + "\n", encoding="utf-8")
