import pytest
from staging import magia, pawn, refusal

from mazemage import new_game

HEROES = ["knight", "princess", "monk", "hunter", "robber", "master"]
FIVE = ("protections", "powers", "arrows", "apex", "triangles")


def test_the_defaults():
    assert new_game("magia").options == {
        "players": 2, "heroes": HEROES[:2], "preset": "rules", "protections": 8, "powers": 4,
        "arrows": "stop", "apex": "exact", "triangles": 0, "end": "first", "walls": "hidden",
        "board": "standard", "max_turns": 10_000,
    }  # fmt: skip


def test_actions_keep_their_ids():
    names = [*map(new_game("magia").action_name, range(23))]
    assert names[:7] == ["up", "right", "down", "straight", "turn", "decline", "portrait"]
    assert names[7::7] == ["spirit ghost", "spirit leshy", "target 6"]
    assert names[15:] == [f"target {number}" for number in range(8)]


def test_heroes_start_on_the_start_with_their_portraits_and_triangles():
    assert pawn(magia([], [1], players=2, triangles=9), 1) == {
        "hero": "princess", "cell": "start", "triangles": 9, "protections": [], "powers": [],
        "portrait": True, "skip": 0, "heading": None, "turned_back": False,
    }  # fmt: skip


@pytest.mark.parametrize("players", range(1, 7))
def test_players_sets_the_heroes_and_the_turns_allowed(players):
    options = new_game("magia", players=players).options
    assert (options["heroes"], options["max_turns"]) == (HEROES[:players], 5000 * players)


@pytest.mark.parametrize("heroes", [["master", "Monk", "knight"], "master, Monk knight"])
def test_heroes_sets_the_seats(heroes):
    pawns = new_game("magia", heroes=heroes).state()["pawns"]
    assert [each["hero"] for each in pawns] == ["master", "monk", "knight"]


@pytest.mark.parametrize(
    ("preset", "values"),
    [
        ("rules", [8, 4, "stop", "exact", 0]),
        ("normal", [8, 4, "pass", "exact", 0]),
        ("short", [4, 2, "pass", "stop", 5]),
    ],
)
def test_a_preset_sets_five_options_and_one_given_beside_it_wins(preset, values):
    assert [new_game("magia", preset=preset).options[key] for key in FIVE] == values
    options = new_game("magia", protections=0, preset=preset).options
    assert [options[key] for key in FIVE] == [0, *values[1:]]


def test_pawns_share_a_cell():
    game = magia([], [3, 3], players=2)
    assert [each["cell"] for each in game.state()["pawns"]] == ["main.1", "main.1"]


def race(rolls, **options):
    return magia(["blank", "diamond"], rolls, players=3, protections=0, powers=0, **options)


def test_the_first_mage_ends_the_game():
    game = race([2, 3], max_turns=99)
    assert (game.over, game.winners, game.state()["turn"]) == (True, [1], 2)


def test_under_end_all_mages_leave_the_turn_order_and_place_as_they_finish():
    game = race([1, 3, 2, 1, 1, 1], end="all", max_turns=99)
    assert [each["seat"] for each in game.events() if each["kind"] == "roll"] == [0, 1, 2, 0, 2, 0]
    assert (game.over, game.winners, game.state()["turn"]) == (True, [1, 2, 0], 6)


def test_a_game_cut_off_keeps_the_places_already_won():
    assert race([1, 3, 2], end="all").winners == [1]
    assert race([1, 2, 2], end="all").winners == []


def test_events_tell_a_turn():
    assert magia(["envelope 2"], [2], triangles=3).events() == [
        {"seat": 0, "kind": "roll", "roll": 2},
        {"seat": 0, "kind": "step", "cell": "labyrinth.0.0"},
        {"seat": 0, "kind": "step", "cell": "main.0"},
        {"seat": 0, "kind": "land", "cell": "main.0", "sign": "envelope 2"},
        {"seat": 0, "kind": "triangles", "cell": "main.0", "change": -2},
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 0}, "players"),
        ({"players": 7}, "less than or equal to 6"),
        ({"players": True}, "a number is needed"),
        ({"heroes": ["monk", "monk"]}, "none twice"),
        ({"heroes": []}, "one hero for each player"),
        ({"heroes": ["monk"], "players": 2}, "one hero for each player"),
        ({"heroes": "knigt"}, 'Did you mean "knight"'),
        ({"heroes": ["knigt"]}, 'Did you mean "knight"'),
        ({"preset": "shrt"}, 'Did you mean "short"'),
        ({"protections": 9}, "less than or equal to 8"),
        ({"powers": -1}, "greater than or equal to 0"),
        ({"triangles": float("nan")}, "finite number"),
        ({"triangles": 10**5000}, "triangles"),
        ({"max_turns": 0}, "max_turns"),
        ({"max_turns": 1e12}, "less than or equal to 1000000"),
        ({"walls": 19}, "'hidden' or 'visible'"),
        ({"rolls": [7]}, 'no face "7"'),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value)),
)
def test_a_bad_option_is_refused_with_its_cause(options, cause):
    assert cause in refusal(new_game, "magia", **options)
