"""A custom Labyrinth agent that explores when known walls block its way.

Run this file, or: mazemage eval own_heuristic:Wanderer --game labyrinth
"""

from collections import Counter

import mazemage

MOVES = {0: -6, 1: 1, 2: 6, 3: -1}  # up, right, down, left, as a change of cell number


class Wanderer:
    """Moves towards the target, avoiding known walls and cells already visited for this target."""

    def begin(self, view, seed):
        """Start with no memory. Each game and seat has its own instance."""
        self.visits = Counter()

    def choose(self, view):
        """Return a legal action id, using only the public state."""
        state = view.state()
        here, target = state["positions"][view.player], state["target"]
        self.visits[target, here] += 1

        def cost(action):
            there = here + MOVES.get(action, 0)
            distance = abs(there // 6 - target // 6) + abs(there % 6 - target % 6)
            walled = sorted([here, there]) in state["known_walls"]
            return distance + 2 * self.visits[target, there] + 100 * walled

        return min(view.legal_actions(), key=cost)


if __name__ == "__main__":
    mine, opponent = mazemage.load_agent(Wanderer), mazemage.load_agent("greedy", game="labyrinth")
    wins = 0
    for seed in range(20):
        game, seat = mazemage.new_game("labyrinth", seed=seed), seed % 2
        while not game.over:
            game.play((mine if game.player == seat else opponent).choose(game))
        wins += game.winners == [seat]
    print(f"won {wins} of 20 games against greedy")
