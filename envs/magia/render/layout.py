"""Where each cell of a Magia board is drawn. This is geometry alone, worked out from the board.

A cell's place is the centre of a unit square, and no two squares overlap. x grows to the right and
y downwards. The main path zigzags up from the bottom, with each pocket in a lane above its arrow
and the pyramid on top. At the left stand the labyrinth, the Black Square and a free panel.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from math import ceil, isclose, sqrt
from typing import Literal, NamedTuple

from mazemage.envs.magia.board import BLACK_SQUARE, MAIN, Board, Cell
from mazemage.envs.magia.constants import Sign

Point = tuple[float, float]
_ROW_PITCH = 1.5  # from one row of cells to the next, which leaves a gutter for links
_BEND, _MARGIN = 0.8, 1.2  # how far beyond the rows' ends run bends, and long links
_PANEL_WIDTH, _PANEL_HEIGHT = 8.0, 6.0
_PYRAMID_HEIGHT = 2.1
_BORDER = 0.4


class Box(NamedTuple):
    """A rectangle."""

    left: float
    top: float
    right: float
    bottom: float


class Link(NamedTuple):
    """A line from one cell's centre to another's. Steps within the labyrinth have none."""

    kind: Literal["step", "turn", "join"]
    """`step` along a track, `turn` from an arrow, or `join` by a `then`."""
    start: str
    end: str
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Layout:
    """A board's geometry, all of it between (0, 0) and (width, height)."""

    width: float
    height: float
    places: dict[str, Point]
    """Each cell's centre, by its name."""
    links: tuple[Link, ...]
    areas: dict[str, Box]
    """The bounds of `labyrinth`, and of `panel`, which is left free."""
    tracks: dict[str, Box]
    """The bounds of each track."""
    pyramid: str | None
    """The track that is laid out as a pyramid, with the diamond at its apex."""
    domains: list[tuple[str, Box]]
    """Each spirit's name, with the bounds of a run of its cells that lie side by side."""

    def leads_to_pyramid(self, cell: Cell) -> bool:
        """Tell whether a cell is the light blue arrow. Every other arrow is green."""
        return cell.sign == Sign.ARROW and cell.words[0] == self.pyramid


def _bounds(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs) - 0.5, min(ys) - 0.5, max(xs) + 0.5, max(ys) + 0.5)


class _LayoutBuilder:
    """Places the cells and routes the links, with main.0 at (0, 0)."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.cells = {
            name: [f"{name}.{at}" for at in range(len(track.cells))]
            for name, track in board.tracks.items()
        }
        self.then = {name: self.cell_named_by(track.then) for name, track in board.tracks.items()}
        self.turns = {
            cell.name: f"{cell.words[0]}.0"
            for cell in board.cells.values()
            if cell.sign == Sign.ARROW
        }
        self.row_length = max(16, ceil(sqrt(1.5 * sum(map(len, self.cells.values())))))
        self.diamonds = [cell.name for cell in board.cells.values() if cell.sign == Sign.DIAMOND]
        with_diamond = [name.rpartition(".")[0] for name in self.diamonds]
        with_diamond = [name for name in with_diamond if name not in (MAIN, BLACK_SQUARE)]
        self.pyramid = next(
            (name for name in with_diamond if len(self.cells[name]) <= self.row_length), None
        )
        self.x: dict[str, int] = {}
        self.level: dict[str, int] = {}
        self.places: dict[str, Point] = {}
        self._stack_rows()
        self._place_left_side()

    def cell_named_by(self, then: str) -> str:
        return self.board.cells[self.board.number_after(then)].name

    def _zigzag(self, track: str) -> list[list[str]]:
        cells, rows = self.cells[track], []
        for row, first in enumerate(range(0, len(cells), self.row_length)):
            rows.append(cells[first : first + self.row_length])
            for at, cell in enumerate(rows[-1]):
                self.x[cell] = self.row_length - 1 - at if row % 2 else at
        return rows

    def _arrow_to(self, track: str) -> str | None:
        arrows = (arrow for arrow, end in self.turns.items() if end == f"{track}.0")
        return next((arrow for arrow in arrows if arrow in self.x), None)

    def _fit(self, track: str, lane: list[str]) -> bool:
        """Put a track in a lane, where its links are shortest, if there is room."""
        cells = self.cells[track]
        taken = {self.x[cell] + beside for cell in lane for beside in (-1, 0, 1)}
        spans = [range(x, x + len(cells)) for x in range(self.row_length - len(cells) + 1)]
        free = [way for span in spans if taken.isdisjoint(span) for way in (span, span[::-1])]
        if not free:
            return False
        arrow = self.x.get(self._arrow_to(track) or "", 0)
        then = self.x.get(self.then[track], arrow)
        best = min(free, key=lambda way: 1.1 * abs(way[0] - arrow) + abs(way[-1] - then))
        self.x.update(zip(cells, best, strict=True))
        lane += cells
        return True

    def _stack_rows(self) -> None:
        # A band is a row of the main path and the lanes above it.
        bands = [[row] for row in self._zigzag(MAIN)]
        waiting = [name for name in self.cells if name not in (MAIN, BLACK_SQUARE, self.pyramid)]
        while waiting:
            track = next(filter(self._arrow_to, waiting), waiting[0])
            waiting.remove(track)
            arrow = self._arrow_to(track)
            band = next((each for each in bands if any(arrow in row for row in each)), bands[-1])
            if not any(self._fit(track, lane) for lane in band[1:]):
                lane: list[str] = []
                band += [lane] if self._fit(track, lane) else self._zigzag(track)
        self.rows = [row for band in bands for row in band]
        if self.pyramid:
            self.rows.append([])
            self._fit(self.pyramid, self.rows[-1])
        for level, row in enumerate(self.rows):
            for cell in row:
                self.level[cell], self.places[cell] = level, (self.x[cell], -level * _ROW_PITCH)
        if self.pyramid:
            self._raise_pyramid(self.rows[-1])

    def _raise_pyramid(self, cells: list[str]) -> None:
        apex = next(at for at, cell in enumerate(cells) if cell in self.diamonds)
        for at, cell in enumerate(cells):
            slope = apex if at < apex else len(cells) - 1 - apex
            x, y = self.places[cell]
            self.places[cell] = x, y - _PYRAMID_HEIGHT * (1 - abs(at - apex) / max(slope, 1))

    def _place_left_side(self) -> None:
        rows, columns = self.board.rows, self.board.columns
        ring = self.cells.get(BLACK_SQUARE, [])
        side = ceil(len(ring) / 4)
        right = -_MARGIN - 0.4
        self.left = right - max(_PANEL_WIDTH, columns + 2, side + 1)
        first = right - columns - 0.1
        for row in range(rows):
            for column in range(columns):
                self.places[f"labyrinth.{row}.{column}"] = first + column, row - rows + 1
        self.places["start"] = first - 1.35, self.board.labyrinth.entry_row - rows + 1
        self.maze = _bounds([(first, 1 - rows), (first + columns - 1, 0)])
        x, y = (self.left + right - side) / 2, self.maze.top - 1.4 - side
        # Anticlockwise from the top left corner: down, then right, then both turned half round.
        self.ring = [(x, y + at) for at in range(side)] + [(x + at, y + side) for at in range(side)]
        self.ring += [(2 * x + side - a, 2 * y + side - b) for a, b in self.ring]
        self.places.update(zip(ring, self.ring, strict=False))
        bottom = y - 1 if ring else self.maze.top - 0.6
        top = min(bottom - _PANEL_HEIGHT, *(y - 0.7 for _, y in self.places.values()))
        self.panel = Box(self.left, top, right, bottom)

    def _to_margin(self, cell: str, margin: float) -> list[Point]:
        """Route to the margin: straight from a row's end, or else by the gutter below."""
        (x, y), level = self.places[cell], self.level[cell]
        if not any((self.x[other] - x) * margin > 0 for other in self.rows[level]):
            return [(x, y), (margin, y)]
        gutter = (0.5 - level) * _ROW_PITCH
        return [(x, y), (x, gutter), (margin, gutter)]

    def _route(self, start: str, end: str, kind: str) -> list[Point]:
        here, there = self.places[start], self.places[end]
        if start not in self.level or end not in self.level:
            closes = kind == "join" and end == f"{BLACK_SQUARE}.0" and start not in self.level
            return [here, *(self.ring[len(self.cells[BLACK_SQUARE]) :] if closes else ()), there]
        low, high = sorted((self.level[start], self.level[end]))
        if kind == "step" and low == high:
            return [here, there]
        if kind != "step" and high - low <= 1:
            gutter = (0.5 - high) * _ROW_PITCH
            return [here, (here[0], gutter), (there[0], gutter), there]
        beyond = _BEND if kind == "step" else _MARGIN
        margin = -beyond if here[0] + there[0] < self.row_length else self.row_length - 1 + beyond
        return self._to_margin(start, margin) + self._to_margin(end, margin)[::-1]

    def links(self) -> list[Link]:
        pairs: list[tuple[Literal["step", "turn", "join"], str, str]] = []
        pairs.append(("step", "start", f"labyrinth.{self.board.labyrinth.entry_row}.0"))
        for name, cells in self.cells.items():
            pairs += [("step", *pair) for pair in pairwise(cells)]
            pairs.append(("join", cells[-1], self.then[name]))
        pairs += [("turn", *pair) for pair in self.turns.items()]
        links = [Link(kind, a, b, tuple(self._route(a, b, kind))) for kind, a, b in pairs]
        end, outside = self.cell_named_by(self.board.labyrinth.then), self.maze.right + 0.45
        onward = self._to_margin(end, outside)[::-1] if end in self.level else [self.places[end]]
        for row in range(self.board.rows):
            start = f"labyrinth.{row}.{self.board.columns - 1}"
            here = self.places[start]
            links.append(Link("join", start, end, (here, (outside, here[1]), *onward)))
        return links


def _domains(board: Board, places: dict[str, Point]) -> list[tuple[str, Box]]:
    runs: list[tuple[str, list[Point]]] = []
    for cell in board.cells.values():
        if cell.sign != Sign.SPIRIT:
            continue
        spirit, (x, y) = cell.words[0], places[cell.name]
        owner, run = runs[-1] if runs else ("", [])
        if owner == spirit and run[-1][1] == y and isclose(abs(run[-1][0] - x), 1):
            run.append((x, y))
        else:
            runs.append((spirit, [(x, y)]))
    return [(spirit, _bounds(run)) for spirit, run in runs]


@lru_cache(maxsize=8)
def layout_of(board: Board) -> Layout:
    """Lay a board out."""
    builder = _LayoutBuilder(board)
    left, top = builder.left - _BORDER, builder.panel.top - _BORDER

    def shifted(point: Point) -> Point:
        return round(point[0] - left, 3), round(point[1] - top, 3)

    def shifted_box(box: Box) -> Box:
        return Box(*shifted(box[:2]), *shifted(box[2:]))

    width, height = shifted((builder.row_length - 1 + _MARGIN + _BORDER, _ROW_PITCH / 2 + _BORDER))
    tracks = {
        name: [builder.places[cell] for cell in cells] for name, cells in builder.cells.items()
    }
    if builder.ring:
        tracks[BLACK_SQUARE] = builder.ring
    return Layout(
        width,
        height,
        {name: shifted(point) for name, point in builder.places.items()},
        tuple(
            link._replace(points=tuple(point for point, _ in groupby(map(shifted, link.points))))
            for link in builder.links()
        ),
        {"labyrinth": shifted_box(builder.maze), "panel": shifted_box(builder.panel)},
        {name: shifted_box(_bounds(points)) for name, points in tracks.items()},
        builder.pyramid,
        [(spirit, shifted_box(box)) for spirit, box in _domains(board, builder.places)],
    )
