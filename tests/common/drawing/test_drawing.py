import io

import numpy as np
import pytest
from rich.console import Console
from terminal import GAMES, corridor, finished, plain, positions

import mazemage
from mazemage.common.drawing import ansi
from mazemage.common.drawing.canvas import INK, PAPER, Canvas
from mazemage.envs.labyrinth.render.symbols import symbols
from mazemage.play.terminal.narrator import Narrator

MOST_PLAYERS = {"labyrinth": 4, "magia": 6}
COLUMNS = [{"open": [0, 4]}] * 5
SECRETS = {
    "labyrinth": [{"walls": [wall], "bag": [14]} for wall in ([20, 21], [27, 28])],
    "magia": [{"columns": [*COLUMNS, {"open": rows}]} for rows in ([0, 1], [2, 3])],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_pictures_keep_one_even_size_and_follow_the_game(name):
    game = mazemage.new_game(name, 1, players=MOST_PLAYERS[name])
    frames = [each.render("rgb_array") for each in positions(game, 8)]
    assert len({frame.tobytes() for frame in frames}) == len(frames)
    frames += [game.render("rgb_array", reveal=True), finished(name).render("rgb_array")]
    ((height, width, colours),) = {frame.shape for frame in frames}
    assert (height % 2, width % 2, colours, frames[0].dtype) == (0, 0, 3, np.uint8)


@pytest.mark.parametrize("name", GAMES)
def test_a_picture_is_the_callers_to_keep_and_leaves_no_trace(name):
    game = mazemage.new_game(name, 1)
    first = game.render("rgb_array")
    before = first.copy()
    first[:] = 0
    finished(name).render("rgb_array", reveal=True)
    assert np.array_equal(game.render("rgb_array"), before)


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
@pytest.mark.parametrize("name", GAMES)
def test_hidden_walls_show_only_when_revealed(name, mode):
    one, other = (
        mazemage.new_game(name, 1, setup=setup | {"first": 0}, rolls=[3]) for setup in SECRETS[name]
    )
    assert np.array_equal(one.render(mode), other.render(mode))
    assert not np.array_equal(one.render(mode, reveal=True), other.render(mode, reveal=True))


def test_the_labyrinths_text_shows_each_kind_of_edge_without_colour():
    setup = {"first": 0, "walls": [[1, 2], [3, 9]], "bag": [3]}
    game = mazemage.new_game("labyrinth", 1, setup=setup, rolls=[3, 1])
    game.play(1)
    game.play(1)
    assert "1 │ R     ┃   ╎ ★ ╎   ╎   │" in plain(game.render())
    assert "│╌╌╌·╌╌╌·╌╌╌·═══·╌╌╌·╌╌╌│" in plain(game.render(reveal=True))


def test_a_users_board_is_drawn_with_its_own_signs():
    game = corridor(["gain 42", "spirit witch 11"], rolls=[4])
    assert "  0 ▲42 Wi■11 @Kn <◆> (∩)" in plain(game.render())
    other = corridor(["gain 41", "spirit witch 11"], rolls=[4])
    assert not np.array_equal(game.render("rgb_array"), other.render("rgb_array"))


@pytest.mark.slow
@pytest.mark.parametrize("width", [36, 60, 80])
@pytest.mark.parametrize("name", GAMES)
def test_text_fits_the_width_and_has_an_ascii_form(name, width):
    narrator = Narrator(mazemage.new_game(name, 2, players=MOST_PLAYERS[name]))
    boards = [narrator.board(width, reveal=True) for _ in positions(narrator.game, 150)]
    assert max(len(plain(line)) for board in boards for line in board) <= width
    output = io.TextIOWrapper(io.BytesIO(), "ascii")
    ansi.show("\n".join(boards[-1] + narrator.legend(width)), Console(file=output))
    assert b"?" not in output.buffer.getvalue() and b"###" in output.buffer.getvalue()


def test_the_24_symbols_all_look_different():
    looks = set()
    for name in symbols(6).values():
        canvas = Canvas(1, 1, 24)
        canvas.icon(name, (0.5, 0.5), 0.5, PAPER, INK)
        looks.add(canvas.picture().tobytes())
    assert len(looks) == 24
