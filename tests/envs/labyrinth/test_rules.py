import pytest
from staging import legal, play, play_at_random, refusal

from mazemage import new_game


def staged(rolls, walls=(), bag=(32,), first=0, **options):
    setup = {"first": first, "walls": list(walls), "bag": list(bag)}
    return new_game("labyrinth", 0, setup=setup, rolls=rolls, **options)


def shows(game, **expected):
    state = game.state()
    assert {key: state[key] for key in expected} == expected


@pytest.mark.parametrize("homes", [[0, 35], [0, 5, 35], [0, 5, 35, 30]])
def test_pawns_start_in_their_home_corners_with_the_die_rolled(homes):
    game = staged([3], players=len(homes))
    shows(game, positions=homes, tokens=[0] * len(homes), turn=0, steps_left=3, target=32)
    shows(game, known_walls=[], known_open=[], player=0)
    assert (game.over, game.winners) == (False, [])


def test_actions_keep_their_ids():
    game = staged([1])
    assert [*map(game.action_name, range(5))] == ["up", "right", "down", "left", "stop"]


def test_play_goes_on_in_seat_order_from_the_first_seat():
    game, order = staged([1] * 5, first=2, players=4), []
    for step in ("up", "up", "down", "down"):
        order.append(game.player)
        play(game, step)
    assert order == [2, 3, 0, 1]
    shows(game, player=2, turn=4, positions=[6, 11, 29, 24])


def test_a_pawn_moves_with_each_step_and_shows_the_edges_it_crosses():
    game = play(staged([3, 2]), "right", "down")
    shows(game, positions=[7, 35], steps_left=1, player=0, turn=0, known_open=[[0, 1], [1, 7]])
    shows(play(game, "left"), positions=[6, 35], steps_left=2, player=1, turn=1)


def test_a_pawn_may_step_back_the_way_it_came():
    shows(play(staged([2]), "right", "left"), positions=[0, 35], player=1)


def test_a_step_off_the_board_is_not_legal():
    assert legal(staged([2])) == ["right", "down"]
    assert legal(staged([2], first=1)) == ["up", "left"]


def test_a_bump_sends_the_pawn_home_ends_the_turn_and_shows_the_wall_to_all():
    game = play(staged([4], walls=[[1, 2]]), "right", "right")
    shows(game, positions=[0, 35], player=1, turn=1, known_walls=[[1, 2]], known_open=[[0, 1]])


def test_walking_into_a_known_wall_is_legal():
    game = play(staged([2, 1, 2], walls=[[1, 2]]), "right", "right", "up", "right")
    assert legal(game) == ["right", "down", "left"]
    shows(play(game, "right"), positions=[0, 29], known_walls=[[1, 2]])


def test_a_step_onto_the_target_takes_it_and_ends_the_turn():
    game = play(staged([4], bag=[2, 20]), "right", "right")
    shows(game, positions=[2, 35], tokens=[1, 0], target=20, tokens_gone=[2], player=1)


def test_a_symbol_that_is_not_the_target_does_nothing():
    shows(play(staged([2], bag=[20, 2]), "right", "right"), tokens=[0, 0], target=20)


def test_whoever_stands_on_a_drawn_token_takes_it_as_often_as_that_happens():
    game = staged([2, 2, 2], bag=[7, 33, 3, 20], first=1, players=3)
    play(game, "left", "left", "left", "left", "right", "down")
    shows(game, tokens=[1, 1, 1], target=20, tokens_gone=[3, 7, 33], player=1)


def test_a_token_drawn_under_a_rival_can_win_the_game_for_that_rival():
    game = staged([2, 1, 1, 4], bag=[33, 2, 27], first=1, tokens_to_win=2)
    play(game, "left", "left", "right", "up", "right")
    assert (game.over, game.winners) == (True, [1])
    shows(game, tokens=[1, 2], turn=4, player=0)


def test_the_first_to_hold_five_tokens_wins_at_once():
    game = staged([2] + [1] * 7 + [4], bag=[2, 3, 9, 8, 7])
    play(game, "right", "right", "up", "right", "down", "down", "up", "left", "down")
    assert not game.over
    play(game, "left")
    assert (game.over, game.winners, game.legal_actions()) == (True, [0], [])
    shows(game, tokens=[5, 0], turn=9, steps_left=0, target=None)


def test_a_pawn_passes_through_a_rival_but_may_not_end_there():
    def beside_the_opponent(roll):
        game = staged([2, 1, roll], first=1, players=3)
        return play(game, "left", "left", "up", "right", "right")

    assert legal(beside_the_opponent(3)) == ["down", "left"]
    shows(play(beside_the_opponent(4), "right", "down"), positions=[9, 3, 29])


def test_a_pawn_passes_through_a_rivals_empty_home_but_may_not_end_there():
    def beside_the_home(roll):
        game = staged([4, 2, 1, roll], players=3)
        return play(game, *["right"] * 4, "down", "down", "up")

    assert legal(beside_the_home(1)) == ["down", "left"]
    shows(play(beside_the_home(2), "right", "down"), positions=[11, 17, 29])


def test_stop_is_the_one_action_of_a_pawn_hemmed_in_and_is_still_a_decision():
    game = staged([4, 1, 4, 1], first=1, players=4)
    play(game, *["left"] * 4, "up", *["up"] * 4)
    shows(game, positions=[0, 1, 29, 6], player=0, steps_left=1)
    assert legal(game) == ["stop"]
    shows(play(game, "stop"), positions=[0, 1, 29, 6], player=1)


def test_stop_leaves_the_pawn_on_the_latest_free_cell_of_its_path():
    game = staged([2, 1, 4, 1, 4], players=4)
    play(game, "right", "right", "left", *["up"] * 4, "up", "right", "right", "right")
    shows(game, positions=[5, 4, 11, 24], steps_left=1, last_free=3)
    assert legal(game) == ["stop"]
    shows(play(game, "stop"), positions=[3, 4, 11, 24], player=1)


def test_a_pawn_must_use_its_whole_roll_by_default():
    assert "stop" not in legal(play(staged([3]), "right"))


def test_stop_early_needs_one_step_and_a_free_cell():
    game = staged([1, 1, 4], first=1, players=3, stop_early=True)
    play(game, "left", "up")
    assert "stop" not in legal(game)
    assert "stop" in legal(play(game, "right"))
    shows(play(game, "stop"), positions=[1, 4, 29], player=1)
    game = play(staged([4, 3], players=3, stop_early=True), *["right"] * 4, "left")
    shows(game, positions=[4, 4, 35])
    assert "stop" not in legal(game)


def test_max_turns_counts_all_seats_and_leaves_no_winner():
    game = play(staged([1] * 3, max_turns=3), "right", "up", "left")
    assert (game.over, game.winners, game.state()["turn"]) == (True, [], 3)


def test_a_win_on_the_last_turn_counts():
    game = play(staged([2], bag=[2], tokens_to_win=1, max_turns=1), "right", "right")
    assert game.winners == [0]


def test_the_longest_race_never_empties_the_bag():
    game = play_at_random(new_game("labyrinth", 1, walls=0, tokens_to_win=12, max_turns=9999), 1)
    assert max(game.state()["tokens"]) == 12


def test_events_tell_each_roll_step_bump_and_token():
    game = staged([3, 2, 1], walls=[[29, 35]], bag=[2, 20])
    assert play(game, "right", "right", "up").events() == [
        {"seat": 0, "kind": "roll", "roll": 3},
        {"seat": 0, "kind": "step", "cell": 1, "from": 0},
        {"seat": 0, "kind": "step", "cell": 2, "from": 1},
        {"seat": 0, "kind": "token", "cell": 2, "tokens": 1},
        {"seat": 0, "kind": "target", "cell": 20},
        {"seat": 1, "kind": "roll", "roll": 2},
        {"seat": 1, "kind": "bump", "cell": 35, "toward": 29},
        {"seat": 0, "kind": "roll", "roll": 1},
    ]
    assert game.events(7) == game.events()[7:]


def test_the_defaults():
    assert new_game("labyrinth").options == {
        "players": 2, "size": 6, "walls": 19, "tokens_to_win": 5, "stop_early": False,
        "max_turns": 500,
    }  # fmt: skip


@pytest.mark.parametrize(("walls", "count"), [("easy", 19), ("Hard", 24), (0, 0), (25, 25)])
def test_walls_sets_how_many_walls_are_hidden(walls, count):
    game = new_game("labyrinth", 3, walls=walls)
    assert len(game.record()["setup"]["walls"]) == game.state()["wall_count"] == count


def test_staged_walls_set_the_wall_count():
    assert new_game("labyrinth", walls=24, setup={"walls": [[1, 0]]}).options["walls"] == 1


@pytest.mark.parametrize(("players", "most"), [(2, 12), (3, 8), (4, 6)])
def test_tokens_to_win_is_limited_so_that_somebody_must_win(players, most):
    assert (
        new_game("labyrinth", players=players, tokens_to_win=most).options["tokens_to_win"] == most
    )
    message = refusal(new_game, "labyrinth", players=players, tokens_to_win=most + 1)
    assert f"use up to {most}" in message


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"players": 0}, "greater than or equal to 1"),
        ({"players": 5}, "less than or equal to 4"),
        ({"walls": 26}, "from 0 to 25"),
        ({"walls": "eesy"}, 'Did you mean "easy"'),
        ({"tokens_to_win": 0}, "tokens_to_win"),
        ({"stop_early": "perhaps"}, "stop_early"),
        ({"stop_erly": True}, 'Did you mean "stop_early"'),
        ({"rolls": 3}, "must be a list"),
        ({"rolls": [5]}, 'no face "5"'),
        ({"setup": {"first": 2}}, "a seat from 0 to 1"),
        ({"setup": {"bag": [1]}}, "cell 1 has no symbol"),
        ({"setup": {"bag": [2, 2]}}, "given twice"),
        ({"setup": {"walls": [[0, 1], [0, 6]]}}, "cell 0 would be walled off"),
        ({"setup": {"wals": []}}, 'Did you mean "walls"'),
    ],
)
def test_a_bad_option_or_set_up_is_refused_with_its_cause(keywords, cause):
    assert cause in refusal(new_game, "labyrinth", **keywords)
