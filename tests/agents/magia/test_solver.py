import math

import numpy as np
import pytest
from tiny_boards import ALONE, SMALL, SMALL_BOARD, ring, track

import mazemage
from mazemage.agents.magia.solver import space, table_cache
from mazemage.agents.magia.solver.choices import turns_on_tracks
from mazemage.agents.magia.solver.probe import probe_of, try_out
from mazemage.agents.magia.solver.solution import Solution
from mazemage.common.errors import InputError
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.compiler import kernel
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.magia.constants import DIE, FIRST_TRACK_CELL
from mazemage.envs.magia.state import Public

BLACK_SQUARE = track("black_square.0", "tunnel, blank, blank, blank, blank, blank")


def solve(board, cap=None, **options):
    return Solution(GameConfig("magia", ALONE | {"board": board} | options), cap)


# On a ring of six, each roll reaches each cell with chance 1/6, wherever it starts. So the diamond
# takes 6 rolls, before which any other cell is met once on average, and at all with chance 1/2.
@pytest.mark.parametrize(
    ("signs", "options", "turns"),
    [
        ("blank, blank", {}, 6),
        ("portrait knight, blank", {}, 6 - 1),
        ("portrait knight, blank", {"heroes": ["monk"]}, 6),
        ("envelope 2, blank", {}, 6 + 2),
        ("envelope 2, blank", {"triangles": 2}, 6 + 2 * (1 - 1 / 2)),
        ("line 0 0, blank", {}, 6 / 2),
        ("power ankh, blank", {"powers": 1}, 6 + 6),
        ("protect, blank", {"protections": 3}, 3 * 6 + 6),
        # Only a first roll of 1 falls short of the diamond.
        ("blank, blank", {"apex": "stop"}, 1 + 1 / 6),
        # A trip costs 6 turns. Without the portrait that makes 6 + 6; with it, 1/2 x 6 less.
        ("black 1, tunnel", {}, 6 + 6 - 6 / 2),
    ],
)
def test_a_ring_of_six_takes_the_turns_worked_out_on_paper(signs, options, turns):
    tracks = {"black_square": BLACK_SQUARE} if "tunnel" in signs else {}
    solution = solve(ring(f"diamond, {signs}, blank, blank, blank", **tracks), **options)
    assert turns - 1e-5 <= solution.expected_turns <= turns + solution.stopping_error + 1e-5


@kernel
def roll_in(probe, games):
    for at in range(len(games)):
        try_out(probe, games[at], NOTHING)


def looked_up(table, heroes):
    holdings = table.holdings[
        heroes["powers"][:, 0], heroes["portrait"][:, 0], heroes["protections"][:, 0]
    ]
    rows = holdings, heroes["cell"][:, 0] - FIRST_TRACK_CELL
    least, most = table.bounds[rows].T
    triangles = np.minimum(heroes["triangles"][:, 0], table.codes.shape[2] - 1)
    values = least + (most - least) * (table.codes[*rows, triangles] / 65535)
    return np.where(heroes["place"][:, 0], 0, values)


ALL_POWERS_BOARD = SMALL_BOARD | {
    "tracks": SMALL_BOARD["tracks"]
    | {"pocket": track("main.6", "power ankh, power circles, power lamp, power flame")}
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "powers"),
    [
        ({}, 0b0101),
        ({"arrows": "stop", "heroes": ["princess"], "powers": 2}, 0b0101),
        ({"apex": "stop", "protections": 5}, 0b0101),
        ({"board": ALL_POWERS_BOARD}, 0b1111),
    ],
)
def test_each_value_is_the_mean_of_what_the_engine_makes_of_the_six_rolls(options, powers):
    game_config = GameConfig("magia", ALONE | SMALL | options)
    solution, probe, random = Solution(game_config), probe_of(game_config), np.random.default_rng(1)
    heroes = np.zeros(400, Public.dtype)
    for field, values in {
        "cell": game_config.options.routes.track_cells,
        "protections": [*range(256), *[0, 255] * 30],
        "powers": [held & powers for held in range(16)],
        "portrait": [0, 1],
        "triangles": [*range(31), *range(5)],
    }.items():
        heroes[field][:, 0] = random.choice(values, len(heroes))
    total = np.zeros(len(heroes))
    for roll in DIE:
        after = heroes.copy()
        probe.log["fixed_roll"] = roll
        roll_in(probe, after)
        ended = after["turn"] + after["skip"][:, 0] + looked_up(solution.values.table, after)
        chosen = turns_on_tracks(probe, solution.values.table, after).min(axis=1)
        total += np.where(after["legal"], chosen, ended)
    assert looked_up(solution.values.table, heroes) == pytest.approx(total / len(DIE), abs=3e-4)


def test_holdings_that_play_alike_are_solved_once():
    assert solve(ring("diamond, gain 3")).space.positions == 2
    # Two spirits are on the board, and 0 to 6 other protections may be held. One power is enough.
    assert solve(**SMALL).space.shape[0] == (4 * 7) * 2 * 2


def test_the_first_cap_is_30_or_three_times_the_largest_amount_and_never_below_a_price():
    assert Solution(GameConfig("magia", ALONE)).space.cap == 30
    dear = ring("diamond, envelope 40, gain 9")
    assert solve(dear).space.cap == 120
    assert solve(ring("diamond, envelope 1, gain 50")).space.cap == 150
    with pytest.raises(InputError, match="the cap must be from 40"):
        solve(dear, cap=39)


def test_triangles_beyond_the_cap_are_not_counted():
    board = ring("diamond, envelope 2, blank, blank, blank, blank")
    # Able to pay n times, a hero still fails to on 1 / 2**n stops.
    for cap, payments in ((2, 1), (6, 3), (30, 5)):
        turns = solve(board, cap, triangles=10).expected_turns
        assert turns == pytest.approx(6 + 2 / 2**payments, abs=1e-3)


# The diamond lies beyond the Black Square, so a hero must first pay all triangles away: one in six
# turns. With n triangles that is 6 x (n + 1) turns, and one more to the diamond.
SPENDTHRIFT = ring(
    "black 1, blank, blank, blank, blank, blank",
    black_square=track("end.0", "blank"),
    end=track("end.0", "diamond"),
)


@pytest.mark.parametrize(("triangles", "cap"), [(20, 30), (50, 60), (200, 240)])
def test_the_cap_is_doubled_until_it_does_not_bind(triangles, cap):
    solution = solve(SPENDTHRIFT, triangles=triangles)
    assert solution.expected_turns == pytest.approx(6 * (triangles + 1) + 1, abs=0.1)
    assert solution.values.space.cap == cap


@pytest.mark.slow
def test_the_optimum_is_what_optimal_takes_where_heroes_gather_more_than_the_first_cap():
    labyrinth = ring("")["labyrinth"] | {"then": "rich.0"}
    tracks = SPENDTHRIFT["tracks"] | {"rich": track("main.0", ", ".join(["gain 10"] * 24))}
    board = {"labyrinth": labyrinth, "tracks": tracks}
    options = ALONE | {"board": board}
    (row,) = mazemage.evaluate("optimal", game="magia", options=options, games=200).rows
    regret = row["regret"]
    assert regret["optimum"] > 1.5 * solve(board, cap=30).expected_turns
    assert regret["turns"]["ci95"][0] - 10 < regret["optimum"] < regret["turns"]["ci95"][1] + 10


@pytest.mark.parametrize(("triangles", "memory"), [(1200, 2**33), (50, 2**29)])
def test_a_cap_that_cannot_be_raised_enough_gives_no_optimum(monkeypatch, triangles, memory):
    monkeypatch.setattr(space, "memory_limit", lambda: memory)
    solution = solve(SPENDTHRIFT, triangles=triangles)
    with pytest.raises(InputError, match="optimum is unknown"):
        _ = solution.expected_turns
    with pytest.raises(InputError, match="optimum is unknown"):
        solution.safe_turns_after(solution.space.solitaire, Public.zeros(0))


@pytest.mark.parametrize(
    ("options", "is_checked"),
    [({"preset": "short"}, False), ({}, False), ({"triangles": 500}, True), ({"powers": 1}, True)],
)
def test_only_the_presets_of_the_standard_board_keep_their_cap_unchecked(
    monkeypatch, options, is_checked
):
    asked = []
    monkeypatch.setattr(space.Space, "doubled", lambda self: asked.append(self))
    Solution(GameConfig("magia", {"players": 1} | options)).is_ready()
    assert bool(asked) == is_checked


def test_a_board_that_may_be_lost_for_good_has_no_finite_optimum():
    once = track("main.0", "blank, power ankh, blank")
    labyrinth = ring("")["labyrinth"] | {"then": "once.0"}
    assert math.isinf(solve(ring("diamond, blank", labyrinth, once=once), powers=1).expected_turns)


def test_lost_positions_that_play_never_reaches_do_no_harm():
    once = track("main.0", ", ".join(["power ankh"] * 6))
    labyrinth = ring("")["labyrinth"] | {"then": "once.0"}
    board = ring("diamond, blank", labyrinth, once=once)
    solution = solve(board, powers=1)
    assert solution.values.table.bounds.max() == 10_000
    assert solution.expected_turns == pytest.approx(solve(board).expected_turns, abs=1e-3)


def test_a_long_chain_of_lines_is_followed_once():
    lines = ", ".join(f"line {at + 1} {min(at + 8, 40)}" for at in range(40))
    # Any cell but the diamond leads to it. Only a first roll of 1 stays in the labyrinth.
    assert solve(ring(f"{lines}, diamond")).expected_turns == pytest.approx(1 + 1 / 6)


def test_a_part_of_the_labyrinth_that_is_walled_off_is_no_trap_for_the_plan():
    columns = [{"open": [0]}, {"open": [0], "wall_below": 0}]
    labyrinth = {"gains": [[0, 0]] * 3, "entry_row": 0, "then": "main.0", "columns": columns}
    turns = solve(ring("diamond", labyrinth)).expected_turns
    assert turns == pytest.approx(1 + 1 / 6 + 1 / 6 * (1 + 1 / 6))


def test_a_board_too_big_for_memory_is_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(space, "memory_limit", lambda: 2**31)
    monkeypatch.setattr(table_cache, "solve_tracks", pytest.fail)
    solution = Solution(GameConfig("magia", ALONE), 1000)
    with pytest.raises(InputError, match=r"GiB of memory, and there are 2\.0.*Lower the cap"):
        _ = solution.expected_turns
