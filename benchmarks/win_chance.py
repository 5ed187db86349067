"""How well the browser coach's chance to win the Labyrinth matches what then happens.

One agent plays every seat. Each decision is sampled with a fixed probability, and the chance shown
to the player to move is set against whether that player won. Decisions of one game share a winner,
so the 95% intervals treat each game as one cluster.
"""

import argparse
import json
from typing import Any

import numpy as np

import mazemage
from mazemage.common.arrays import Array
from mazemage.play.web.games import presenter

SAMPLED = 0.03
BINS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


def sample(agent_name: str, players: int, seeds: range) -> Array:
    """Give a row for each sampled decision: its game's seed, the chance shown, and 1 for a win."""
    agent = mazemage.load_agent(agent_name, "labyrinth", seed=0)
    win_chance, rng = presenter("labyrinth").win_chance, np.random.default_rng(0)
    assert win_chance is not None
    rows: list[tuple[int, float, bool]] = []
    for seed in seeds:
        game, shown = mazemage.new_game("labyrinth", seed, players=players), []
        while not game.over:
            if rng.random() < SAMPLED:
                shown.append((game.player, win_chance(game.view())))
            game.play(agent.choose(game))
        rows += [(seed, chance, game.winners[:1] == [seat]) for seat, chance in shown]
    return np.array(rows, np.float64)


def summary(rows: Array) -> dict[str, Any]:
    """Compare the mean chance shown with the share of wins."""
    seeds, shown, won = rows.T
    _, games = np.unique(seeds, return_inverse=True)
    residuals = np.bincount(games, won - won.mean())
    return {
        "decisions": len(rows),
        "shown": round(shown.mean(), 3),
        "won": round(won.mean(), 3),
        "ci95": round(1.96 * np.sqrt((residuals**2).sum()) / len(rows), 3),
    }


def main() -> None:
    """Print the figures as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="planner")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args()
    rows = sample(
        given.agent, given.players, range(given.first_seed, given.first_seed + given.games)
    )
    _, shown, won = rows.T
    places = np.digitize(shown, BINS[1:-1])
    bins = {
        f"{BINS[place]:.0%} to {BINS[place + 1]:.0%}": summary(rows[places == place])
        for place in np.unique(places)
    }
    scores = {
        "brier": round(np.mean((shown - won) ** 2), 3),
        "brier_of_even_odds": round(np.mean((1 / given.players - won) ** 2), 3),
    }
    print(json.dumps(vars(given) | {"bins": bins} | scores, indent=2))


if __name__ == "__main__":
    main()
