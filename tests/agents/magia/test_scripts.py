import numpy as np
import pytest
from tiny_boards import ALONE, ring, track

from mazemage import load_agent, new_game
from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game_config import GameConfig

BLACK_SQUARE = track("black_square.0", "blank, blank, blank, tunnel, blank, blank, blank, blank")


def blanks(count):
    return ", ".join(["blank"] * count)


def choices(agent, signs, rolls, moves=(), pocket=None, **options):
    """Name what an agent may choose on a ring where a first roll of 2 ends on the first sign."""
    tracks = {"pocket": track("main.0", pocket)} if pocket else {}
    board = ring(f"{signs}, tunnel, diamond", black_square=BLACK_SQUARE, **tracks)
    game = new_game("magia", seed=0, rolls=[2, *rolls], board=board, **ALONE | options)
    for move in moves:
        game.play({game.action_name(each): each for each in game.legal_actions()}[move])
    return {game.action_name(load_agent(agent, "magia", seed).choose(game)) for seed in range(40)}


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("gain 5", "gain 2"),
        ("blank", "envelope 2"),
        ("blank", "black 3"),
        ("protect", "gain 7"),
        ("power ankh", "protect"),
        ("diamond", "power ankh"),
    ],
)
def test_greedy_takes_what_pays_best_on_this_roll(better, worse):
    assert choices("greedy", f"arrow pocket, {worse}", [1], pocket=better) == {"turn"}
    assert choices("greedy", f"arrow pocket, {better}", [1], pocket=worse) == {"straight"}


def test_greedy_takes_the_best_cell_of_a_line():
    assert choices("greedy", "line 1 3, gain 1, gain 6, gain 2", []) == {"target 1"}


def test_greedy_sees_no_further_than_this_roll_and_breaks_ties_at_random():
    assert choices("greedy", f"tunnel, {blanks(20)}", []) == {"decline", "target 1"}


def test_the_strategist_heads_for_a_power_that_it_lacks_where_greedy_takes_triangles():
    signs, pocket = f"arrow pocket, gain 5, {blanks(20)}", "blank" + ", power ankh" * 6
    assert choices("strategist", signs, [1], pocket=pocket, powers=1) == {"turn"}
    assert choices("greedy", signs, [1], pocket=pocket, powers=1) == {"straight"}


def test_the_strategist_takes_the_tunnel_towards_what_it_lacks():
    signs = f"tunnel, {blanks(20)}, tunnel, power ankh, power ankh, power ankh, {blanks(20)}"
    assert choices("strategist", signs, [], powers=1) == {"target 1"}
    assert choices("strategist", signs, [], apex="stop") == {"target 2"}


def test_the_strategist_uses_a_line_to_reach_a_protection():
    signs = f"line 1 3, gain 7, protect, blank, {blanks(20)}"
    assert choices("strategist", signs, [], protections=1) == {"target 1"}


def test_the_strategist_protects_against_the_spirit_ahead_and_gives_up_the_one_behind():
    witches = "spirit witch 1, spirit witch 2, spirit witch 3"
    signs = f"protect, protect, skull, {witches}, {blanks(30)}, spirit ghost 1, {blanks(9)}"
    assert choices("strategist", signs, []) == {"spirit witch"}
    moves = ["spirit witch", "spirit ghost"]
    assert choices("strategist", signs, [1, 1], moves) == {"spirit ghost"}


def test_the_strategist_saves_the_portrait_for_when_it_matters_and_greedy_does_not():
    # The Black Square's tunnel comes out next to the diamond: a short cut, or a long way round.
    far = f"black 5, {blanks(60)}"
    assert choices("strategist", far, [], apex="stop") == {"decline"}
    assert choices("greedy", far, [], apex="stop") == {"portrait"}
    near = f"black 5, diamond, {blanks(60)}"
    assert choices("strategist", near, [], apex="stop") == {"portrait"}


@pytest.mark.parametrize("preset", ["short", "normal", "rules"])
@pytest.mark.parametrize("pair", [("greedy", "random"), ("strategist", "greedy")])
def test_each_baseline_beats_the_one_before(preset, pair):
    games = 2000
    agents = [load_agent(name, "magia") for name in pair]
    batch = Batch(GameConfig("magia", {"preset": preset}), games, agents)
    seats = np.arange(games) % 2
    batch.episodes["seat_agents"][:, :2] = np.column_stack([seats, 1 - seats])
    batch.reset(np.arange(games))
    assert (batch.public["place"][np.arange(games), seats] == 1).mean() > 0.6
