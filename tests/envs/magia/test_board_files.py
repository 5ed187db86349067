import json
from importlib.resources import files

import gymnasium as gym
import pytest
import yaml
from invariants import play_checked
from staging import ONE_CELL, SAMPLES, board, line_of, play_at_random, refusal

from mazemage import new_game, replay
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.magia.board import standard_board
from mazemage.envs.magia.options import MagiaOptions
from mazemage.envs.magia.playable import why_unplayable

BOARD = SAMPLES / "board.yaml"
STANDARD = files("mazemage.envs.magia").joinpath("standard.yaml")


def edited(tmp_path, old, new):
    text = BOARD.read_text()
    assert old in text
    (file := tmp_path / "board.yaml").write_text(text.replace(old, new))
    return file


@pytest.mark.parametrize("arrows", ["stop", "pass"])
def test_the_standard_board_passes_the_checks_that_users_boards_must(arrows):
    assert why_unplayable(MagiaOptions.check({"arrows": arrows}).routes, 8, 4) is None
    lengths = {name: len(track.cells) for name, track in standard_board().tracks.items()}
    assert (lengths["main"], sum(lengths.values())) == (96, 145)


def test_a_record_holds_the_board_so_that_the_file_may_go(tmp_path):
    file = tmp_path / "моё поле.yaml"
    file.write_bytes(BOARD.read_bytes())
    game = play_at_random(new_game("magia", 0, board=file, preset="short"), 0)
    file.unlink()
    assert game.winners
    assert replay(json.loads(json.dumps(game.record()))).state() == game.state()


def test_a_board_goes_wherever_options_go(cli):
    envs = gym.make_vec("mazemage/Magia-v0", num_envs=2, board=str(BOARD))
    assert envs.reset(seed=0)[1]["action_mask"].any()
    done = cli("eval", "greedy", "--game", "magia", "--games", 4, "--set", f"board={BOARD}")
    assert done.code == 0
    assert "Tiny loop" in done.out + done.err


def test_the_order_of_tracks_in_a_file_changes_no_observation():
    data = yaml.safe_load(BOARD.read_text())
    turned = data | {"tracks": dict(reversed(data["tracks"].items()))}
    one, other = (play_at_random(new_game("magia", 0, board=each), 0, 9) for each in (data, turned))
    assert (one.observe(0, "map") == other.observe(0, "map")).all()


def test_signs_and_names_may_be_spelt_loosely(tmp_path):
    text = STANDARD.read_text().replace("_", " ").upper().replace("STANDARD", "standard")
    (file := tmp_path / "loud.yaml").write_text(text)
    assert new_game("magia", board=file).options["board"] == "standard"


@pytest.mark.parametrize(
    ("old", "new", "at", "cause"),
    [
        ("skull", "skul", "skul", 'unknown sign "skul". Did you mean "skull"?'),
        ("death_demon", "deth_demon", "deth", 'Did you mean "death_demon"?'),
        (
            "arrow pocket",
            "arrow pockit",
            "pockit",
            'unknown track "pockit". Did you mean "pocket"?',
        ),
        ("gain 3", "gain", "gain,", 'the form "gain N"'),
        ("gain 3", "gain -3", "gain -3", "from 1 to 99"),
        ("gain 3", "gain 100", "gain 100", "from 1 to 99"),
        ("then: main.7", "then: main.16", "main.16", '"main.16" is not a cell of any track'),
        ("then: main.7", "then: labyrinth.0.0", "labyrinth.0.0", "not a cell of any track"),
        ("1\n  then: main.0", "1\n  then: mian.0", "mian", 'Did you mean "main.0"?'),
        ("    then: main.7\n", "", "  pocket:", '"then" is missing'),
        ("arrow pocket", "blank", "power ankh", 'no "power ankh" cell is within reach'),
        ("power lamp", "blank", "tracks:", "set powers=3"),
        ("protect,", "blank,", "tracks:", 'no "protect" cell is within reach'),
        ("arrow pyramid", "blank", "diamond", 'no "diamond" cell is within reach'),
        ("then: main.7", "then: pocket.0", "power ankh", "the diamond is out of reach"),
        ("blank, tunnel, blank", "blank", "black_square:", "the Black Square has no way out"),
        (" tunnel, ", " blank, ", "black_square:", "the Black Square has no way out"),
        ("black_square", "ring", "  ring", "tunnels belong on"),
        ("  black_square", "  # black_square", "spirit", 'Add a track "black_square"'),
        ("gain 2,", "tunnel, " * 7, "portrait", "limit of 8 tunnels"),
        ("line 9 12", "line 0 8", "line 0", "1 to 8 cells"),
        ("line 9 12", "line 12 9", "line 12", "runs forward"),
        ("line 9 12", "line 12 16", "line 12", "from 0 to 15"),
        ("line 9 12", "line 7 9", "line 7", "leads back to itself"),
        ("gain 2,", "gain 2," + "portrait monk," * 7, "monk", "could let the monk roll again"),
        ("gain 2,", "blank," * 380, "tracks:", "limit of 400 cells"),
        ("[0, 5]", "[0, 0, 0, 0, 0, 0, 0, 0, 5]", "[0, 0, 0", "the limit is 8 items"),
        ("[2, 0]", "[2]", "[2]", "each row needs 2 cells"),
        ("entry_row: 1", "entry_row: 3", "entry_row", "rows go from 0 to 2"),
        ("[0, 2], wall", "[0], wall", "[0], wall", "walled off from every opening"),
        ("wall_below: 0", "wall_below: 2", "wall_below", "beneath the last"),
        ("    - open: [0, 1]\n", "", "columns", "has 2 columns, not 1"),
        ("  pocket:", "  labyrinth.0:", "labyrinth.0", "a track's name is"),
        ("  pocket:", "  Pyramid:", "  pyramid", "given twice"),
        ("  main:", "  first:", "tracks:", 'a track named "main" is needed'),
        ("format: 1", "tiles: 3\nformat: 2", "format", "Upgrade mazemage"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, at, cause):
    file = edited(tmp_path, old, new)
    message = refusal(new_game, "magia", board=file)
    assert f"{file}, line {line_of(file.read_text(), at)}: " in message
    assert cause in message


def test_a_talisman_out_of_reach_is_no_fault_where_it_is_not_required(tmp_path):
    file = edited(tmp_path, "power lamp", "blank")
    assert play_at_random(new_game("magia", 0, board=file, preset="short"), 0).winners


def test_the_labyrinth_must_suit_the_walls_option():
    bare = {key: value for key, value in ONE_CELL.items() if key != "columns"}
    assert 'Add "columns"' in refusal(new_game, "magia", board=board([], bare), walls="visible")
    assert "two rows or more" in refusal(new_game, "magia", board=board([]))


def ring(cells):
    return {"main": {"then": "main.0", "cells": [*cells, "diamond"]}}


FORKS = {
    f"t{at}": {"then": f"t{2 * at % 200}.0", "cells": [f"arrow t{(2 * at + 1) % 200}"]}
    for at in range(199)
}
EXTREMES = {
    "one cell": ring([]),
    "longest ring": ring(["envelope 99"] * 399),
    "chain of lines": ring([f"line {at + 1} {at + 8}" for at in range(390)] + ["blank"] * 9),
    "most rolls again": ring((["portrait knight"] * 5 + ["gain 99"]) * 66),
    "forks everywhere": ring(["arrow t0"])
    | FORKS
    | {"t199": {"then": "main.0", "cells": ["blank"]}},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXTREMES)
def test_an_extreme_but_legal_board_loads_and_every_game_on_it_ends(name):
    labyrinth = {"gains": [[0] * 8] * 8, "entry_row": 7, "then": "main.0"}
    chosen = {"labyrinth": labyrinth, "tracks": EXTREMES[name]}
    options = {"board": chosen, "preset": "normal", "protections": 0, "powers": 0, "max_turns": 90}
    assert play_checked(GameConfig("magia", options), 20, 0).views.over.all()
    assert play_at_random(new_game("magia", 0, **options), 0).observe(0).max() <= 1
