"""Each sign, on a board whose first roll of 2 stops on main.0."""

import pytest
from staging import POWERS, legal, magia, pawn, play

SPIRITS = ["ghost", "sorcerer", "death_demon", "witch", "vampire", "night_demon", "dragon", "leshy"]
EVERY_SPIRIT = [f"spirit {name}" for name in SPIRITS]
EXILED = "black_square.0"


def holds(game, **expected):
    assert {key: pawn(game)[key] for key in expected} == expected


def test_only_the_last_cell_of_a_walk_acts():
    game = magia(["gain 1", "skull", "tunnel", "gain 8", "gain 2"], [5])
    holds(game, cell="main.3", triangles=8, portrait=True)


def test_lose_all_takes_every_triangle_and_the_portrait_cannot_save_them():
    game = magia(["lose_all"], [2], triangles=7)
    assert game.over
    holds(game, triangles=0, portrait=True)


@pytest.mark.parametrize("sign", ["envelope 3", "black 3", "spirit witch 3"])
@pytest.mark.parametrize("triangles", [3, 5])
def test_whoever_can_pay_must(sign, triangles):
    game = magia([sign], [2], triangles=triangles)
    assert game.over
    holds(game, cell="main.0", triangles=triangles - 3, skip=0, portrait=True)


def test_an_envelope_unpaid_keeps_the_triangles_and_skips_so_many_turns():
    holds(magia(["envelope 3"], [2], triangles=2), triangles=2, skip=3)
    holds(magia(["envelope 3"], [2, 1], max_turns=4), cell="main.0", skip=0)
    holds(magia(["envelope 3"], [2, 1], max_turns=5), cell="main.1")


def test_rivals_move_while_a_hero_skips():
    game = magia(["envelope 2"], [2, 3, 1, 1, 6], players=2, max_turns=7)
    assert [each["cell"] for each in game.state()["pawns"]] == ["main.6", "main.3"]


@pytest.mark.parametrize("sign", ["black 3", "spirit witch 3", "skull"])
def test_who_cannot_pay_keeps_the_triangles_and_goes_to_the_black_square(sign):
    game = magia([sign], [2], triangles=2)
    assert (game.state()["decision"], legal(game)) == ("exile", ["decline", "portrait"])
    holds(play(game, "decline"), cell=EXILED, triangles=2, portrait=True)


def test_the_portrait_cancels_one_trip_a_game():
    game = play(magia(["black 3", "black 3"], [2, 1], triangles=2), "portrait")
    assert {"seat": 0, "kind": "portrait", "cell": "main.0", "against": "exile"} in game.events()
    assert game.over
    holds(game, cell=EXILED, triangles=2, portrait=False)
    holds(play(magia(["black 3"], [2], triangles=2), "portrait"), cell="main.0", triangles=2)


def test_a_protection_works_against_its_own_spirit_alone():
    def after(choice):
        return play(magia(["protect", "spirit witch 3"], [2, 1], triangles=4), choice)

    holds(after("spirit witch"), triangles=4)
    holds(after("spirit ghost"), triangles=1)


@pytest.mark.parametrize(
    ("held", "choice", "triangles"), [(4, "witch", 7), (3, "witch", 4), (4, "ghost", 1)]
)
def test_a_spirit_pays_a_protected_hero_with_all_four_powers_however_few_are_required(
    held, choice, triangles
):
    cells = ["protect", *POWERS[:held], "spirit witch 3"]
    game = magia(cells, [2] + [1] * (held + 1), triangles=4, powers=2)
    holds(play(game, f"spirit {choice}"), triangles=triangles)


def test_a_hero_rolls_again_in_the_same_turn_on_their_own_portrait_alone():
    cells = ["portrait monk", "portrait monk", "gain 4"]
    holds(magia(cells, [2, 1, 1], max_turns=1, heroes=["monk"]), cell="main.2", triangles=4)
    holds(magia(cells, [2, 1, 1], max_turns=1, heroes=["knight"]), cell="main.0")


def test_protect_offers_those_not_held_even_past_the_number_required():
    game = magia(["protect"] * 9, [2] + [1] * 8, protections=2)
    for taken, choice in enumerate(EVERY_SPIRIT[:-1]):
        assert legal(game) == EVERY_SPIRIT[taken:]
        play(game, choice)
    assert game.over, "the eighth is forced, and the ninth cell does nothing"
    holds(game, cell="main.8", protections=SPIRITS)


def test_a_skull_takes_a_protection_of_choice_or_the_portrait():
    def at_the_skull():
        game = magia(["protect", "protect", "skull"], [2, 1, 1])
        return play(game, "spirit witch", "spirit ghost")

    assert legal(at_the_skull()) == ["portrait", "spirit ghost", "spirit witch"]
    holds(play(at_the_skull(), "spirit witch"), protections=["ghost"], cell="main.2")
    holds(play(at_the_skull(), "portrait"), protections=["ghost", "witch"], portrait=False)


def test_the_game_itself_gives_up_an_only_protection_once_the_portrait_is_spent():
    game = play(magia(["protect", "skull", "skull"], [2, 1, 1]), "spirit witch", "portrait")
    assert game.over
    holds(game, protections=[], cell="main.2")


def test_a_power_is_taken_once():
    holds(magia(["power lamp", "power lamp", "power ankh"], [2, 1, 1]), powers=["ankh", "lamp"])


def test_a_main_tunnel_offers_the_others_by_their_place_and_does_not_act_again():
    def at_the_second():
        return magia(["tunnel", "blank", "tunnel"], [4])

    assert legal(at_the_second()) == ["decline", "target 0", "target 2"]
    assert at_the_second().state()["targets"] == {"target 0": "main.0", "target 2": "main.36"}
    for choice, cell in (("decline", "main.2"), ("target 0", "main.0"), ("target 2", "main.36")):
        game = play(at_the_second(), choice)
        assert game.over
        holds(game, cell=cell)


def test_the_black_square_is_walked_until_a_tunnel_which_must_be_taken():
    game = play(magia(["black 3", "tunnel"], [2, 4, 1]), "decline")
    assert (game.state()["turn"], game.state()["decision"]) == (2, "escape")
    assert legal(game) == ["target 0", "target 1"]
    assert play(game, "target 0").over
    holds(game, cell="main.1")


def test_a_line_offers_its_cells_whose_signs_then_act():
    def on_the_circle():
        return magia(["line 2 4", "blank", "gain 5", "blank", "tunnel"], [2])

    assert legal(on_the_circle()) == ["decline", "target 0", "target 1", "target 2"]
    holds(play(on_the_circle(), "decline"), cell="main.0")
    holds(play(on_the_circle(), "target 0"), cell="main.2", triangles=5)
    holds(play(on_the_circle(), "target 2", "target 1"), cell="main.36")


SIDE = {"side": {"then": "main.9", "cells": ["gain 1", "gain 2"]}}


@pytest.mark.parametrize("arrows", ["stop", "pass"])
@pytest.mark.parametrize(
    ("roll", "choice", "cell"),
    [(2, "turn", "side.1"), (3, "turn", "main.9"), (2, "straight", "main.2")],
)
def test_a_roll_from_an_arrow_may_turn(arrows, roll, choice, cell):
    game = magia(["arrow side"], [2, roll], SIDE, arrows=arrows)
    assert (legal(game), game.state()["steps_left"]) == (["straight", "turn"], roll)
    holds(play(game, choice), cell=cell)


def test_an_arrow_on_the_way_offers_a_turn_only_under_arrows_pass():
    holds(magia(["blank", "arrow side"], [5], SIDE, arrows="stop"), cell="main.3")
    game = magia(["blank", "arrow side"], [5], SIDE, arrows="pass")
    holds(game, cell="main.1")
    holds(play(game, "turn"), cell="side.1", triangles=2)


@pytest.mark.parametrize(
    ("protections", "powers", "wins"), [(1, 1, True), (0, 0, True), (2, 1, False), (1, 2, False)]
)
def test_the_diamond_makes_a_mage_of_who_holds_what_is_required(protections, powers, wins):
    cells = ["protect", "power lamp", "diamond"]
    game = play(magia(cells, [2, 1, 1, 1], protections=protections, powers=powers), "spirit witch")
    assert game.winners == [0] * wins
    assert (game.state()["turn"], pawn(game)["cell"]) == ((3, "main.2") if wins else (4, "main.3"))


@pytest.mark.parametrize(
    ("apex", "powers", "cell"),
    [("exact", 0, "main.4"), ("stop", 0, "main.1"), ("stop", 1, "main.4")],
)
def test_apex_stop_halts_a_ready_hero_on_the_diamond(apex, powers, cell):
    game = magia(["blank", "diamond"], [6], apex=apex, protections=0, powers=powers)
    assert (pawn(game)["cell"], game.winners) == (cell, [0] * (cell == "main.1"))
