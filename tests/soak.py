"""Play random games over all options, and check every invariant after every decision.

It is too long for the test suite. Run it with: python tests/soak.py
"""

import random
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

sys.path.insert(0, str(Path(__file__).with_name("support")))

from draws import OPTIONS
from invariants import play_checked

from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.state import Status

GAMES_PER_CONFIG = 2500


def draw_game_config(game, chance):
    options = OPTIONS[game](chance)
    # Random players seldom win, so most settings are cut off sooner than the default.
    usual = GameConfig(game, options).options.max_turns
    turns = round(usual ** chance.triangular(0, 1.15, 0.5))
    return GameConfig(game, options | {"max_turns": min(usual, turns)})


def main(
    games: Annotated[int, typer.Option(min=1, help="How many of each game.")] = 1_000_000,
    seed: int = 0,
):
    """Play random games over all options, and check every invariant after every decision."""
    for game in OPTIONS:
        chance, started = random.Random(seed), time.process_time()
        sizes = [min(GAMES_PER_CONFIG, games - done) for done in range(0, games, GAMES_PER_CONFIG)]
        decisions = won = 0
        for size in sizes:
            batch = play_checked(draw_game_config(game, chance), size, chance.getrandbits(32))
            decisions += int(batch.public["clock"].sum())
            won += int((batch.public["status"] == Status.FINISHED).sum())
        print(
            f"{game}: {games:,} games in {len(sizes)} settings, {won:,} finished and the rest cut "
            f"off, {decisions:,} decisions, no invariant broken "
            f"({time.process_time() - started:.0f} s of CPU)",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
