"""Play mutated and random boards. Run with NUMBA_BOUNDSCHECK=1, which is read on import."""

import os
import random
import sys
from pathlib import Path

import numpy as np
from draws import OPTIONS
from invariants import play_checked
from mutations import accepted_mutants
from staging import SAMPLES, play_at_random

from mazemage import load_agent
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import Game
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.magia.constants import MAX_CELLS

CAUGHT = 3
SCRIPTS = {"labyrinth": ("greedy", "cautious"), "magia": ("greedy", "strategist")}


def stop_at_once(unraisable):
    # An exception cannot leave a hook, and the loop around it might never end.
    print(f"caught in compiled code: {unraisable.exc_value!r}", flush=True)
    os._exit(CAUGHT)


def look(batch):
    views = Views(batch.game_config, batch.public, hidden=batch.hidden)
    for observation in batch.game_config.spec.observations:
        assert np.abs(views.observe(observation)).max() <= 1
    assert np.isfinite(batch.views.totals(shaped=True)).all()


def exercise(game_config):
    play_checked(game_config, 16, 0, look)
    game = play_at_random(Game(game_config, 0), 0, 6)
    play_at_random(game.imagine(0), 0, 30)
    agents = [load_agent(name, game=game.name) for name in SCRIPTS[game.name]]
    batch = Batch(game_config, 100, agents)
    batch.episodes["seat_agents"] = np.arange(6) % 2
    batch.reset(np.arange(100))
    assert batch.views.over.all()


def settings(folder):
    chance = random.Random(0)

    def with_board(file):
        options = OPTIONS["magia"](chance) | {"board": file, "powers": 2, "max_turns": 40}
        return GameConfig("magia", options)

    def with_maze(file):
        return GameConfig("labyrinth", {"maze": file, "max_turns": 20})

    for sample, count, read in (("board.yaml", 250, with_board), ("maze.yaml", 40, with_maze)):
        yield from accepted_mutants((SAMPLES / sample).read_text(), count, folder / sample, read)
    for game, count in (("labyrinth", 8), ("magia", 50)):
        for _ in range(count):
            yield GameConfig(game, OPTIONS[game](chance) | {"max_turns": 40})


def step_off_the_board():
    batch = Batch(GameConfig("magia"), 1)
    batch.reset(np.zeros(1, np.int64))
    batch.public["cell"] = MAX_CELLS
    batch.play([batch.views.masks().argmax()])


if __name__ == "__main__":
    sys.unraisablehook = stop_at_once
    played = [exercise(game_config) for game_config in settings(Path(sys.argv[1]))]
    print(f"played {len(played)} settings", flush=True)
    step_off_the_board()
