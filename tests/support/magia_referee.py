"""Magia's rules a second time, slow and plain, sharing no code with the engine."""

from importlib.resources import files

import yaml

SPIRITS = ["ghost", "sorcerer", "death_demon", "witch", "vampire", "night_demon", "dragon", "leshy"]
POWERS = ["ankh", "circles", "lamp", "flame"]
STANDARD = yaml.safe_load(files("mazemage.envs.magia").joinpath("standard.yaml").read_bytes())


def choose(names):
    return names[0] if len(names) == 1 else (yield list(names))


class Hero:
    def __init__(self, name, triangles):
        self.hero, self.triangles, self.cell = name, triangles, "start"
        self.protections, self.powers, self.portrait, self.skip = set(), set(), True, 0
        self.heading, self.turned_back = None, False

    def state(self):
        return vars(self) | {
            "protections": sorted(self.protections, key=SPIRITS.index),
            "powers": sorted(self.powers, key=POWERS.index),
        }


class MagiaReferee:
    """`decisions()` yields the legal actions' names, and is sent the one chosen."""

    def __init__(self, record):
        self.options = options = record["options"]
        board = STANDARD if options["board"] == "standard" else options["board"]
        self.labyrinth, self.tracks = board["labyrinth"], board["tracks"]
        self.columns, self.rolls = record["setup"]["columns"], iter(record["rolls"])
        self.heroes = [Hero(name, options["triangles"]) for name in options["heroes"]]
        self.player, self.turn, self.steps_left = record["setup"]["first"], 0, 0
        self.winners, self.visited = [], set()

    def state(self):
        plain = {key: getattr(self, key) for key in ("player", "turn", "steps_left", "winners")}
        return plain | {
            "pawns": [hero.state() for hero in self.heroes],
            "columns": [self.seen_of(at) for at in range(len(self.columns))],
        }

    def seen_of(self, at):
        column, rows = self.columns[at], range(len(self.labyrinth["gains"]))

        def seen(*cells):
            return self.options["walls"] == "visible" or self.visited.intersection(cells)

        sides = [row for row in rows if seen((row, at), (row, at + 1))]
        floors = [row for row in rows[:-1] if seen((row, at), (row + 1, at))]
        return {
            "open": [row for row in sides if row in column["open"]],
            "shut": [row for row in sides if row not in column["open"]],
            "wall_below": [row for row in floors if row == column.get("wall_below")],
            "clear_below": [row for row in floors if row != column.get("wall_below")],
        }

    def decisions(self):
        places = len(self.heroes) if self.options["end"] == "all" else 1
        while True:
            hero = self.heroes[self.player]
            if hero.skip:
                hero.skip -= 1
            else:
                yield from self.move(hero)
            self.turn += 1
            if len(self.winners) == places or self.turn == self.options["max_turns"]:
                return
            later = [*range(self.player + 1, len(self.heroes)), *range(self.player + 1)]
            self.player = next(seat for seat in later if seat not in self.winners)

    def sign(self, cell):
        track, *place = cell.split(".")
        if track == "labyrinth":
            return ["gain", self.labyrinth["gains"][int(place[0])][int(place[1])]]
        return self.tracks[track]["cells"][int(place[0])].split()

    def is_ready(self, hero):
        return all(
            len(vars(hero)[kind]) >= self.options[kind] for kind in ("protections", "powers")
        )

    def move(self, hero):
        roll = next(self.rolls)
        for self.steps_left in range(roll, 0, -1):
            yield from self.step(hero, first=self.steps_left == roll)
            if hero.cell.startswith("labyrinth"):
                self.visited.add(tuple(map(int, hero.cell.split(".")[1:])))
            at_apex = self.options["apex"] == "stop" and self.sign(hero.cell) == ["diamond"]
            if at_apex and self.is_ready(hero):
                break
        self.steps_left = 0
        yield from self.obey(hero)

    def step(self, hero, first):
        track, *place = hero.cell.split(".")
        if track == "start":
            hero.cell = f"labyrinth.{self.labyrinth['entry_row']}.0"
        elif track == "labyrinth":
            yield from self.step_in_labyrinth(hero, *map(int, place))
        else:
            sign, after = self.sign(hero.cell), int(place[0]) + 1
            may_turn = sign[0] == "arrow" and (first or self.options["arrows"] == "pass")
            if may_turn and (yield ["straight", "turn"]) == "turn":
                hero.cell = f"{sign[1]}.0"
            elif after < len(self.tracks[track]["cells"]):
                hero.cell = f"{track}.{after}"
            else:
                hero.cell = self.tracks[track]["then"]

    def step_in_labyrinth(self, hero, row, at):
        wall, last_row = self.columns[at].get("wall_below"), len(self.labyrinth["gains"]) - 1

        def ways():
            right = row in self.columns[at]["open"]
            if right and hero.turned_back:
                return ["right"]
            up = row > 0 and wall != row - 1 and hero.heading != "down"
            down = row < last_row and wall != row and hero.heading != "up"
            return ["up"] * up + ["right"] * right + ["down"] * down

        if not ways():
            hero.heading, hero.turned_back = {"up": "down", "down": "up"}[hero.heading], True
        way = yield from choose(ways())
        if way == "right":
            hero.heading, hero.turned_back = None, False
            leaves = at == len(self.columns) - 1
            hero.cell = self.labyrinth["then"] if leaves else f"labyrinth.{row}.{at + 1}"
        else:
            hero.heading = way
            hero.cell = f"labyrinth.{row + (1 if way == 'down' else -1)}.{at}"

    def obey(self, hero):
        match self.sign(hero.cell):
            case ["gain", amount]:
                hero.triangles += int(amount)
            case ["lose_all"]:
                hero.triangles = 0
            case ["spirit", name, amount] if name in hero.protections:
                hero.triangles += int(amount) * (len(hero.powers) == len(POWERS))
            case ["spirit" | "black" | "envelope" as kind, *_, amount]:
                yield from self.charge(hero, kind, int(amount))
            case ["portrait", name] if name == hero.hero:
                yield from self.move(hero)
            case ["protect"] if lacking := [s for s in SPIRITS if s not in hero.protections]:
                choice = yield from choose([f"spirit {name}" for name in lacking])
                hero.protections.add(choice.removeprefix("spirit "))
            case ["skull"]:
                yield from self.skull(hero) if hero.protections else self.exile(hero)
            case ["power", name]:
                hero.powers.add(name)
            case ["tunnel"]:
                yield from self.tunnel(hero)
            case ["line", first, last]:
                yield from self.line(hero, range(int(first), int(last) + 1))
            case ["diamond"] if self.is_ready(hero):
                self.winners.append(self.player)

    def charge(self, hero, kind, amount):
        if hero.triangles >= amount:
            hero.triangles -= amount
        elif kind == "envelope":
            hero.skip = amount
        else:
            yield from self.exile(hero)

    def exile(self, hero):
        if hero.portrait and (yield ["decline", "portrait"]) == "portrait":
            hero.portrait = False
        else:
            hero.cell = "black_square.0"

    def skull(self, hero):
        held = [f"spirit {name}" for name in SPIRITS if name in hero.protections]
        choice = yield from choose(["portrait"] * hero.portrait + held)
        hero.portrait &= choice != "portrait"
        hero.protections.discard(choice.removeprefix("spirit "))

    def tunnel(self, hero):
        signs = enumerate(self.tracks["main"]["cells"])
        tunnels = [f"main.{index}" for index, sign in signs if sign == "tunnel"]
        ways = {f"target {at}": cell for at, cell in enumerate(tunnels) if cell != hero.cell}
        if hero.cell in tunnels:
            ways = {"decline": hero.cell} | ways
        hero.cell = ways[(yield from choose(list(ways)))]

    def line(self, hero, indices):
        ways = {f"target {at}": f"main.{index}" for at, index in enumerate(indices)}
        if (choice := (yield ["decline", *ways])) != "decline":
            hero.cell = ways[choice]
            yield from self.obey(hero)
