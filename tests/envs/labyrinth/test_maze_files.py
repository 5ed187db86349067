import gymnasium as gym
import pytest
from staging import SAMPLES, line_of, play, refusal

from mazemage import new_game, replay

MAZE = SAMPLES / "maze.yaml"
WALLS = [[8, 14], [9, 15], [13, 14], [15, 16], [19, 20], [20, 26], [21, 22]]


@pytest.mark.parametrize("maze", [MAZE, str(MAZE), {"walls": [pair[::-1] for pair in WALLS]}])
def test_a_maze_fixes_the_walls_and_their_count(maze):
    for seed in range(3):
        game = new_game("labyrinth", seed, maze=maze, walls=24)
        assert (game.record()["setup"]["walls"], game.options["walls"]) == (WALLS, 7)


def test_the_walls_of_a_maze_are_hidden_all_the_same():
    game = new_game("labyrinth", 0, maze=MAZE, setup={"first": 0}, rolls=[4])
    assert game.state()["known_walls"] == []
    assert "maze" not in game.view().options
    assert "maze" not in game.imagine(0).options
    assert play(game, "down", "down", "right", "right").state()["known_walls"] == [[13, 14]]


def test_a_record_holds_the_maze_so_that_the_file_may_go(tmp_path):
    file = tmp_path / "мой лабиринт.yaml"
    file.write_bytes(MAZE.read_bytes())
    record = new_game("labyrinth", 0, maze=file).record()
    file.unlink()
    assert replay(record).options["maze"] == {"format": 1, "name": "Courtyard", "walls": WALLS}


def test_a_maze_goes_wherever_options_go(cli):
    assert gym.make("mazemage/MagicLabyrinth-v0", maze=MAZE).reset(seed=0)[1]["action_mask"].any()
    done = cli("eval", "greedy", "--game", "labyrinth", "--games", 4, "--set", f"maze={MAZE}")
    assert done.code == 0
    assert "Courtyard" in done.out + done.err


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ("[21, 27]", "cells 14, 15, 20, 21 would be walled off"),
        ("[5, 6]", "not two neighbouring cells"),
        ("[35, 36]", "not two neighbouring cells"),
        ("[-1, 0]", "not two neighbouring cells"),
        ("[1, 2, 3]", "not two neighbouring cells"),
        ("[14, 8]", "given twice"),
        ("[0, one]", "valid integer"),
        ("0-1", "valid list"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, wrong, cause):
    text = f"{MAZE.read_text()}  - {wrong}\n  - [2, 3]\n"
    (file := tmp_path / "maze.yaml").write_text(text)
    message = refusal(new_game, "labyrinth", maze=file)
    assert f"{file}, line {line_of(text, wrong)}: " in message
    assert cause in message


def test_a_path_given_as_walls_is_pointed_to_maze():
    assert '"maze"' in refusal(new_game, "labyrinth", walls=str(MAZE))
