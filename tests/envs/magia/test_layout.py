from itertools import combinations, pairwise
from pathlib import Path

import pytest
from terminal import random_board
from tiny_boards import ring, track

from mazemage.envs.magia.board import Board, standard_board
from mazemage.envs.magia.render.layout import layout_of
from mazemage.envs.magia.render.picture_board import empty_board

ROOT = Path(__file__).parents[3]
STANDARD, EXAMPLE = ROOT / "envs/magia/standard.yaml", ROOT / "examples/own_board.yaml"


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


def shared_stretches(layout):
    """Pairs of links to different cells that run along each other outside the cells."""
    stretches = [[], []]
    for link in layout.links:
        for a, b in pairwise(link.points):
            for axis in (0, 1):
                if a[axis] == b[axis] and abs(a[1 - axis] - b[1 - axis]) > 0.45:
                    stretches[axis].append((a[axis], *sorted((a[1 - axis], b[1 - axis])), link))
    return [
        (one[3][:3], other[3][:3])
        for each in stretches
        for one, other in combinations(each, 2)
        if abs(one[0] - other[0]) < 0.12
        and min(one[2], other[2]) - max(one[1], other[1]) > 0.05
        and one[3].end != other[3].end
    ]


def crossed_cells(layout):
    return [
        (start, end, name)
        for _, start, end, points in layout.links
        for (x0, y0), (x1, y1) in pairwise(points)
        for name, (x, y) in layout.places.items()
        if min(x0, x1) - 0.45 < x < max(x0, x1) + 0.45
        and min(y0, y1) - 0.45 < y < max(y0, y1) + 0.45
        and name not in (start, end)
        and (x0 == x1 or y0 == y1)
    ]


@pytest.mark.parametrize(
    "board", [STANDARD, EXAMPLE, *range(1, 60)], ids=lambda each: str(each)[-14:]
)
def test_every_road_can_be_followed(board):
    is_seed = isinstance(board, int)
    layout = layout_of(Board.check(random_board(board)) if is_seed else Board.read(board))
    assert shared_stretches(layout) == crossed_cells(layout) == []


@pytest.mark.parametrize("seed", range(1, 9))
def test_any_board_is_drawn_at_a_bounded_size(seed):
    height, width, _ = empty_board(Board.check(random_board(seed))).picture().shape
    assert max(height, width) <= 1802
    assert height % 2 == width % 2 == 0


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
