"""One declaration gives a row's dtype, its types, and its behaviour without the JIT."""

import json
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numba
import numpy as np
import pytest
from frozen import FOLDER, IDS, PLAYTHROUGHS
from processes import run_python

from mazemage.envs.engine.bits import has
from mazemage.envs.engine.compiler import compiled, kernel
from mazemage.envs.engine.rows import Int8, Ints, Row, Rows, array_of

SUPPORT = Path(__file__).parents[2] / "support"


class Pawn(Row):
    cell: Int8
    walls: int


class Board(Pawn):
    tokens: Ints = array_of(np.int8, 2)
    pawns: Rows[Pawn] = array_of(Pawn, 3)


def test_a_subclass_keeps_its_bases_fields_in_place():
    assert Board.dtype.names == ("cell", "walls", "tokens", "pawns")
    assert all(Board.dtype.fields[name] == layout for name, layout in Pawn.dtype.fields.items())


def test_python_reads_and_writes_a_row_as_compiled_code_does():
    rows = Board.zeros(2)
    board = Board.at(rows, 1)
    board.cell, board.tokens[1], board.pawns[2].walls = 200, 35, 1 << 63
    assert (board.cell, 1 << board.tokens[1], board.pawns[2].walls) == (-56, 2**35, -(2**63))
    assert rows["tokens"].tolist() == [[0, 0], [0, 35]]
    with pytest.raises(AttributeError, match="wals"):
        _ = board.wals


def test_a_field_with_no_layout_is_refused():
    with pytest.raises(TypeError, match=r"Bag\.cells"):

        class Bag(Row):
            cells: Ints


@pytest.mark.slow
def test_mypy_finds_a_mistyped_field(tmp_path):
    (tmp_path / "rule.py").write_text(
        "from mazemage.envs.labyrinth.state import Public\n"
        "def rule(game: Public) -> None:\n"
        "    game.steps_lft = game.positions[game.player]\n"
    )
    # Following the public names would check torch too, which takes most of a minute.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = silent\n"
        "[mypy-mazemage.api,mazemage.study.*,mazemage.train.*,numba.*,gymnasium.*]\n"
        "follow_imports = skip\nfollow_imports_for_stubs = true\n"
    )
    command = [sys.executable, "-m", "mypy", "rule.py"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert '"Public" has no attribute "steps_lft"' in checked.stdout
    assert "Found 1 error" in checked.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "changes"),
    [*((game, {}) for game in IDS), ("labyrinth", {"size": 9, "tokens_to_win": 2})],
)
def test_without_the_jit_a_game_is_the_same_and_a_debugger_reaches_its_rules(game, changes):
    options, file = PLAYTHROUGHS[game][1] | changes, f"{game}-9" if changes else game
    code = f"""
        import json, sys, warnings
        import gymnasium, frozen, mazemage
        warnings.simplefilter("error", RuntimeWarning)
        lines, entered = frozen.playthrough({game!r}, **{changes!r}), set()
        game = mazemage.new_game({game!r}, 0, **{options!r})
        sys.settrace(lambda frame, *_: entered.add(frame.f_code.co_name))
        game.play(game.legal_actions()[0])
        sys.settrace(None)
        env = gymnasium.make(frozen.IDS[{game!r}], reward="shaped", **{options!r})
        env.reset(seed=1)
        observation = env.step(1)[0].tolist()
        print(json.dumps([lines, sorted(entered), observation]))
    """
    done = run_python(code, SUPPORT, NUMBA_DISABLE_JIT="1")
    lines, entered, observation = json.loads(done.stdout)
    assert lines == (FOLDER / f"{file}-playthrough.txt").read_text(encoding="utf-8").splitlines()
    assert {"advance", "count_decision"} <= set(entered)
    env = gym.make(IDS[game], reward="shaped", **options)
    env.reset(seed=1)
    assert observation == pytest.approx(env.step(1)[0].tolist(), abs=1e-5)


def test_calling_a_compiled_function_from_python_is_an_error_and_no_crash():
    with pytest.raises(TypeError, match="has is @compiled"):
        has(5, 0)


@kernel
def count_then_fail(calls):
    calls[0] += 1
    raise TypeError("from inside")


def test_a_kernels_own_error_does_not_make_it_run_again():
    calls = np.zeros(1)
    for expected in (1, 2):
        with pytest.raises(TypeError, match="from inside"):
            count_then_fail(calls)
        assert calls[0] == expected


def test_a_kernel_is_compiled_for_each_type_that_it_is_given():
    for dtype in (np.float64, np.int8, np.float64):
        with pytest.raises(TypeError, match="from inside"):
            count_then_fail(np.zeros(1, dtype))


@pytest.mark.parametrize("private_names_exist", [True, False])
def test_a_compiled_function_is_typed_once_for_all_integers(private_names_exist, monkeypatch):
    monkeypatch.setattr("mazemage.envs.engine.inlining._CAN_LINK_ONLY", private_names_exist)

    @compiled
    def less_one(number):
        return number - 1

    total = numba.njit(lambda: less_one(3) + less_one(np.uint8(0)) + less_one(np.int16(9)))
    assert total() == 2 - 1 + 8
    assert less_one.signatures == [(numba.int64,)]
