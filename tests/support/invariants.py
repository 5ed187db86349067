"""What must hold after every decision, checked for a whole batch at once."""

import numpy as np

from mazemage.envs.core.batch import Batch
from mazemage.envs.engine.bits import unpacked
from mazemage.envs.engine.state import Status
from mazemage.envs.labyrinth.grid import edge_cells, homes, symbol_cells
from mazemage.envs.magia.constants import MAX_CELLS, START, Sign

count = np.bitwise_count
_ACTIONS_OF_DECISION = np.array(
    [
        0,
        0b111,
        0b11 << 3,
        0xFF << 7,
        0x1FF << 6,
        0b11 << 5,
        0xFF << 15 | 32,
        0xFF << 15,
        0xFF << 15 | 32,
    ]
)


def by_seat(array, game_config):
    """Put the seats first and copy: NumPy is slow along a short last axis."""
    return array[:, : game_config.players].T.astype(np.int64, order="C")


def within(part, whole):
    return part & ~whole == 0


def turn_invariants(game_config, before, game):
    turn_state, rules = game, game_config.rules[0]
    status, turn, places = (
        turn_state["status"],
        turn_state["turn"],
        by_seat(turn_state["place"], game_config),
    )
    running, placed = status == Status.RUNNING.value, (places > 0).sum(0)
    yield (
        "there is a legal action exactly while the game goes on",
        (turn_state["legal"] != 0) == running,
    )
    yield "the seats' turns add up", by_seat(turn_state["turns"], game_config).sum(0) == turn
    yield "time runs forward", (before["turn"] <= turn) & (turn <= rules["max_turns"])
    yield "places are 1, 2, 3...", (1 << places & ~1).sum(0) == (2 << placed) - 2
    finished = placed == rules["places"]
    yield "the last place ends the game", finished == (status == Status.FINISHED.value)
    out_of_time = ~finished & (turn == rules["max_turns"])
    yield "only max_turns cuts a game off", out_of_time == (status == Status.CUT_OFF.value)
    yield (
        "the player has a seat",
        (turn_state["player"] >= 0) & (turn_state["player"] < game_config.players),
    )
    yield "who has finished does not move", ~running | (of_player(places, game) == 0)


def of_player(seats, game):
    return seats[game["player"], np.arange(len(game))]


def labyrinth_invariants(game_config, before, game, hidden):
    cells, tokens = by_seat(game["positions"], game_config), by_seat(game["tokens"], game_config)
    size, target, in_bag = game_config.options.size, game["target"], unpacked(game["in_bag"])
    symbols, corners = list(symbol_cells(size)), np.array(homes(size, game_config.players))
    yield "pawns are on the board", (cells >= 0) & (cells < size * size)
    yield "tokens are conserved", tokens.sum(0) + in_bag.sum(1) + (target >= 0) == len(symbols)
    yield "tokens are symbols", np.delete(in_bag, symbols, axis=1) == 0
    yield "the target is a symbol", np.isin(target, [-1, *symbols])
    yield "the target is out of the bag", in_bag[np.arange(len(game)), target] == 0
    yield "no token is lost", tokens >= by_seat(before["tokens"], game_config)
    needed = game_config.options.tokens_to_win
    yield "enough tokens win", (tokens >= needed) == (by_seat(game["place"], game_config) == 1)
    moving = (game["steps_left"] > 0) & (game["steps_left"] < game["roll"])
    yield "one pawn a cell between turns", moving | ((cells[:, None] == cells).sum(0) == 1)
    at_home = cells == corners[:, None]
    yield "nobody rests in a rival's home", moving | at_home | ~np.isin(cells, corners)
    yield "nobody stands on the target", cells != target
    walls = words(hidden["walls"])
    yield "known walls are walls", within(words(game["known_walls"]), walls)
    yield "known passages are open", words(game["known_open"]) & walls == 0
    for known in ("known_walls", "known_open"):
        yield "nothing is forgotten", within(words(before[known]), words(game[known]))


def words(sets):
    return sets["words"] if sets.dtype.names else sets


def labyrinth_deal_invariants(game_config, hidden):
    size, walls = game_config.options.size, unpacked(hidden["walls"])
    symbols, edges = symbol_cells(size), edge_cells(size)
    yield "the maze has its number of walls", walls.sum(1) == game_config.options.walls
    yield "the bag holds each token once", np.sort(hidden["bag"][:, : len(symbols)]) == symbols
    reached, known = np.zeros((size * size, len(hidden)), bool), 0
    reached[0] = True
    while known < (known := reached.sum()):
        for (near, far), is_open in zip(edges, walls.T[: len(edges)] == 0, strict=True):
            joined = is_open & (reached[near] | reached[far])
            reached[near] |= joined
            reached[far] |= joined
    yield "the maze is connected", reached


def magia_invariants(game_config, before, game, hidden):
    options, signs = game_config.options, game_config.rules["board"]["sign"][0]
    names = ("cell", "triangles", "protections", "powers", "portrait", "skip", "heading")
    cells, triangles, protections, powers, portrait, skip, heading = (
        by_seat(game[name], game_config) for name in names
    )
    exists = np.zeros(MAX_CELLS, bool)
    exists[list(options.board.cells)] = True
    yield "pawns are on the board", (cells >= 0) & exists[cells]
    yield "nobody is in debt", (triangles >= 0) & (skip >= 0)
    yield "talismans exist", within(protections, 0xFF) & within(powers, 0xF)
    yield "powers are never lost", within(by_seat(before["powers"], game_config), powers)
    yield "a portrait never comes back", within(portrait, by_seat(before["portrait"], game_config))
    changed = count(protections ^ by_seat(before["protections"], game_config))
    idle = by_seat(game["turns"], game_config) == by_seat(before["turns"], game_config)
    yield "protections change only with a hero's turn", ~idle | (changed == 0)
    yield (
        "nobody returns to the labyrinth",
        (cells > START) | (by_seat(before["cell"], game_config) <= START),
    )
    yield "headings are for the labyrinth", (heading == 0) | (cells < START)
    ready = (count(protections) >= options.protections) & (count(powers) >= options.powers)
    mages = by_seat(game["place"], game_config) > 0
    yield (
        "a Mage is on the diamond, with all required",
        ~mages | ready & (signs[cells] == Sign.DIAMOND.value),
    )
    legal = game["legal"]
    yield "a decision is a real choice", count(legal) != 1
    yield "actions fit the decision", within(legal, _ACTIONS_OF_DECISION[game["decision"]])
    yield "who owes a turn does not move", (legal == 0) | (of_player(skip, game) == 0)
    for seen, side in (("seen_right", "open_right"), ("seen_below", "wall_below")):
        yield "what is seen is true", game[side] == hidden[side] & game[seen]
        yield "nothing is forgotten", within(before[seen], game[seen])


def magia_deal_invariants(game_config, hidden):
    board = game_config.options.board
    for column in range(board.columns * (game_config.options.walls == "hidden")):
        opened, wall = (hidden[name] >> 8 * column & 0xFF for name in ("open_right", "wall_below"))
        yield "a column has two openings", (count(opened) == 2) & (opened < 1 << board.rows)
        between = (count(wall) == 1) & (count(opened & 2 * wall - 1) == 1)
        yield "a wall stands between the openings", (wall == 0) | between


_OF_GAME = {
    "labyrinth": (labyrinth_deal_invariants, labyrinth_invariants),
    "magia": (magia_deal_invariants, magia_invariants),
}


def require(invariants, game_config):
    for name, holds in invariants:
        assert holds.all(), f"broken: {name}, with options {game_config.options.in_brief()}"


def check_rows(game_config, before, game, hidden):
    require(turn_invariants(game_config, before, game), game_config)
    require(_OF_GAME[game_config.spec.name][1](game_config, before, game, hidden), game_config)


def random_actions(legal, chance):
    """Pick one set bit of each number, all alike."""
    skipped = (chance.random(len(legal)) * count(legal)).astype(np.int64)
    for turn in range(skipped.max()):
        legal = legal & legal - (turn < skipped)
    return count((legal & -legal) - 1).astype(np.int64)


def play_checked(game_config, games, seed, watch=None):
    """Play random games to their ends, checking all the way. Give the batch."""
    batch, chance = Batch(game_config, games), np.random.default_rng(seed)
    batch.reset(chance.integers(2**53, size=games))
    require(_OF_GAME[game_config.spec.name][0](game_config, batch.hidden), game_config)
    slots, before = batch.slots, batch.public.copy()
    while True:
        game = batch.public.take(slots)
        check_rows(game_config, before, game, batch.hidden.take(slots))
        if watch:
            watch(batch)
        going = np.flatnonzero(game["legal"])
        if not len(going):
            return batch
        slots, before = slots[going], game.take(going)
        illegal = batch.play(random_actions(before["legal"], chance), slots)
        assert not illegal.any()
