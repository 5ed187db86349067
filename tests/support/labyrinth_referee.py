"""The Labyrinth's rules a second time, slow and plain, sharing no code with the engine."""

# By row and column: 0 for the first, and 1 for the last.
HOMES = {
    1: [(0, 0)],
    2: [(0, 0), (1, 1)],
    3: [(0, 0), (0, 1), (1, 1)],
    4: [(0, 0), (0, 1), (1, 1), (1, 0)],
}
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


class LabyrinthReferee:
    """`decisions()` yields the legal actions' names, and is sent the one chosen."""

    def __init__(self, record):
        self.options, setup = record["options"], record["setup"]
        self.walls, self.bag = setup["walls"], list(setup["bag"])
        self.rolls = iter(record["rolls"])
        self.size = size = self.options["size"]
        corners = HOMES[self.options["players"]]
        self.homes = [(size - 1) * (size * row + column) for row, column in corners]
        self.positions, self.tokens = list(self.homes), [0] * len(self.homes)
        self.player, self.turn, self.steps_left = setup["first"], 0, 0
        self.known_walls, self.known_open, self.winners = set(), set(), []

    def state(self):
        plain = ("player", "turn", "steps_left", "positions", "tokens", "winners")
        return {key: getattr(self, key) for key in plain} | {
            "target": None if self.winners else self.bag[0],
            "known_walls": sorted(map(list, self.known_walls)),
            "known_open": sorted(map(list, self.known_open)),
        }

    def decisions(self):
        while True:
            yield from self.move()
            self.steps_left = 0
            self.turn += 1
            if self.winners or self.turn == self.options["max_turns"]:
                return
            self.player = (self.player + 1) % len(self.homes)

    def is_free(self, cell):
        opponents = [seat for seat in range(len(self.homes)) if seat != self.player]
        return all(cell not in (self.positions[seat], self.homes[seat]) for seat in opponents)

    def ways(self, here):
        row, column = divmod(here, self.size)
        for name, (down, right) in MOVES.items():
            there = here + self.size * down + right
            on_board = 0 <= row + down < self.size and 0 <= column + right < self.size
            if on_board and (self.steps_left > 1 or self.is_free(there)):
                yield name, there

    def move(self):
        path = [self.positions[self.player]]
        for self.steps_left in range(next(self.rolls), 0, -1):  # noqa: B020
            ways = dict(self.ways(path[-1]))
            early = self.options["stop_early"] and len(path) > 1 and self.is_free(path[-1])
            choice = yield [*ways, *(["stop"] if early or not ways else [])]
            if choice == "stop":
                self.positions[self.player] = [cell for cell in path if self.is_free(cell)][-1]
                return
            edge = sorted([path[-1], ways[choice]])
            if edge in self.walls:
                self.known_walls.add(tuple(edge))
                self.positions[self.player] = self.homes[self.player]
                return
            self.known_open.add(tuple(edge))
            path.append(ways[choice])
            self.positions[self.player] = path[-1]
            if path[-1] == self.bag[0]:
                self.take_tokens()
                return

    def take_tokens(self):
        while not self.winners and self.bag[0] in self.positions:
            taker = self.positions.index(self.bag.pop(0))
            self.tokens[taker] += 1
            if self.tokens[taker] == self.options["tokens_to_win"]:
                self.winners = [taker]
