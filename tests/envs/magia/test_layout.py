from itertools import combinations, pairwise

import pytest
from terminal import random_board
from tiny_boards import ring, track

from mazemage.envs.magia.board import Board, standard_board
from mazemage.envs.magia.render.layout import layout_of
from mazemage.envs.magia.render.picture_board import empty_board


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(80))
def test_any_board_is_laid_out_whole_and_without_overlap(seed):
    board = Board.check(random_board(seed)) if seed else standard_board()
    layout = layout_of(board)
    assert set(layout.places) == set(board.numbers)
    for (x0, y0), (x1, y1) in combinations(layout.places.values(), 2):
        assert max(abs(x0 - x1), abs(y0 - y1)) > 0.99
    left, top, right, bottom = layout.areas["panel"]
    for x, y in layout.places.values():
        assert 0.5 <= x <= layout.width - 0.5 and 0.5 <= y <= layout.height - 0.5
        assert not (left - 0.5 < x < right + 0.5 and top - 0.5 < y < bottom + 0.5)
    for _, start, end, points in layout.links:
        assert (points[0], points[-1]) == (layout.places[start], layout.places[end])
        assert all(0 <= x <= layout.width and 0 <= y <= layout.height for x, y in points)


@pytest.mark.parametrize("seed", range(1, 9))
def test_any_board_is_drawn_at_a_bounded_size(seed):
    height, width, _ = empty_board(Board.check(random_board(seed))).picture().shape
    assert max(height, width) <= 1802
    assert height % 2 == width % 2 == 0


def test_no_link_of_the_standard_board_crosses_a_cell():
    layout = layout_of(standard_board())
    for _, start, end, points in layout.links:
        others = [at for name, at in layout.places.items() if name not in (start, end)]
        for (x0, y0), (x1, y1) in pairwise(points):
            for x, y in others:
                across = min(x0, x1) - 0.45 < x < max(x0, x1) + 0.45
                assert not (across and min(y0, y1) - 0.45 < y < max(y0, y1) + 0.45), (start, end)


@pytest.mark.parametrize("length", [3, 5, 12, 41])
def test_the_black_square_is_walked_anticlockwise(length):
    black_square = track("black_square.0", "tunnel" + ", blank" * (length - 1))
    layout = layout_of(Board.check(ring("tunnel, diamond", black_square=black_square)))
    points = [layout.places[f"black_square.{at % length}"] for at in range(length + 1)]
    # With y downwards, the shoelace sum of an anticlockwise loop is negative.
    assert sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise(points)) < 0


def test_a_domain_is_a_run_of_one_spirits_cells_in_one_row():
    signs = (
        "spirit ghost 1, spirit ghost 2, spirit witch 1, blank, spirit witch 2, " + "blank, " * 10
    )
    signs += "spirit leshy 1, spirit leshy 2, tunnel"
    board = Board.check(ring(signs, black_square=track("black_square.0", "tunnel")))
    widths = [(spirit, round(box.right - box.left)) for spirit, box in layout_of(board).domains]
    assert widths == [("ghost", 2), ("witch", 1), ("witch", 1), ("leshy", 1), ("leshy", 1)]


def test_pockets_lie_beside_their_arrows_and_the_diamond_on_top():
    layout = layout_of(standard_board())
    for link in (each for each in layout.links if each.kind == "turn"):
        (x0, y0), (x1, y1) = link.points[0], link.points[-1]
        assert abs(x0 - x1) <= 4 and y0 - y1 == pytest.approx(1.5)
    assert min(layout.places, key=lambda name: layout.places[name][1]) == "pyramid.3"
