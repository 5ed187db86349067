"""Where each cell of a Magia board is drawn. This is geometry alone, worked out from the board.

A cell's place is the centre of a unit square, and no two squares overlap. x grows to the right and
y downwards. The main path zigzags up from the bottom, with each pocket in a lane above its arrow
and the pyramid on top. At the left stand the labyrinth, the Black Square and a free panel.

Links run in the gutters between the rows, and in the margins at both sides. Links to different
cells may cross, but never run along each other: each takes a line of its own.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, groupby, pairwise
from math import ceil, inf, isclose, sqrt
from typing import Literal, NamedTuple

from mazemage.envs.magia.board import BLACK_SQUARE, MAIN, Board, Cell
from mazemage.envs.magia.constants import Sign

Point = tuple[float, float]
_ROW_PITCH = 1.5  # from one row of cells to the next, which leaves a gutter for links
_MARGIN = 0.8  # from the rows' ends to the nearest link that runs beside them
_LINK_PITCH = 0.4  # between links that run side by side
_OFFSETS = (0, 0.26, -0.26, 0.13, -0.13, 0.39, -0.39)  # of the links at one side of a cell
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
        self.lines: defaultdict[Hashable, list[tuple[int, Hashable, float, float]]]
        """What runs in each gutter or margin: its line there, its goal, and from where to where."""
        self.lines = defaultdict(list)
        self._stack_rows()
        # The first pass counts the lines, and the second has room for them.
        for _ in range(2):
            self._place_rows()
            self._place_left_side()
            self.lines.clear()
            self.links = self._links()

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

    def _line(self, channel: Hashable, goal: Hashable, *ends: float) -> int:
        """Take a channel's first line that no link with another goal has between these ends."""
        low, high, links = min(ends), max(ends), self.lines[channel]
        taken = {line for line, other, a, b in links if other != goal and a <= high and low <= b}
        line = next(each for each in count() if each not in taken)
        links.append((line, goal, low, high))
        return line

    def room(self, channel: Hashable, least: int = 0) -> float:
        """Give how far a channel's last line is from its first."""
        return _LINK_PITCH * max([least, *(line for line, *_ in self.lines[channel])])

    def _place_rows(self) -> None:
        self.y = [0.0]
        for level, row in enumerate(self.rows):
            self.y.append(self.y[level] - _ROW_PITCH - self.room(level + 1))
            for cell in row:
                self.level[cell], self.places[cell] = level, (self.x[cell], self.y[level])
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
        side, around = ceil(len(ring) / 4), self.room("ring")
        right = -_MARGIN - self.room("left", 1) - 0.4
        self.left = right - max(_PANEL_WIDTH, columns + 2, side + 2 + 2 * around)
        first = right - columns - 0.1
        for row in range(rows):
            for column in range(columns):
                self.places[f"labyrinth.{row}.{column}"] = first + column, row - rows + 1
        self.places["start"] = first - 1.35, self.board.labyrinth.entry_row - rows + 1
        self.maze = _bounds([(first, 1 - rows), (first + columns - 1, 0)])
        x, y = (self.left + right - side) / 2, self.maze.top - 1.4 - around - side
        # Anticlockwise from the top left corner: down, then right, then both turned half round.
        self.ring = [(x, y + at) for at in range(side)] + [(x + at, y + side) for at in range(side)]
        self.ring += [(2 * x + side - a, 2 * y + side - b) for a, b in self.ring]
        self.places.update(zip(ring, self.ring, strict=False))
        bottom = y - 1 - around if ring else self.maze.top - 0.6
        top = min(bottom - _PANEL_HEIGHT, *(y - 0.7 for _, y in self.places.values()))
        self.panel = Box(self.left, top, right, bottom)

    def _offset(self, side: Hashable, goal: Hashable) -> float:
        return _OFFSETS[self._line(side, goal, 0) % len(_OFFSETS)]

    def _to_gutter(self, cell: str, gutter: int, goal: str, toward: float) -> list[Point]:
        """Route into the gutter below a level, on a line that is free as far as `toward`."""
        x, y = self.places[cell]
        line = self.y[gutter] + _ROW_PITCH / 2 + _LINK_PITCH * self._line(gutter, goal, x, toward)
        beside = x + self._offset((gutter, x), goal)
        return [(x, y), (beside, y), (beside, line)]

    def _from_ring(self, cell: str, goal: str) -> list[Point]:
        """Route out of the Black Square and round it, to where the way right is free."""
        (x, y), (left, top, right, bottom) = self.places[cell], _bounds(self.ring)
        offset, away = self._offset(cell, goal), 0.3 + _LINK_PITCH * self._line("ring", goal, 0)
        if x + 1 > right:
            return [(x, y), (x, y + offset)]
        if y - 1 < top or y + 1 > bottom:
            beyond = top - away if y - 1 < top else bottom + away
            return [(x, y), (x + offset, y), (x + offset, beyond)]
        return [(x, y), (x, y + offset), (left - away, y + offset), (left - away, bottom + away)]

    def _to_margin(self, cell: str, side: str, goal: str, level: float) -> list[Point]:
        """Route to where the way to a margin is free, on the side that faces another level."""
        if cell not in self.level:
            return self._from_ring(cell, goal)
        own, far = self.level[cell], -inf if side == "left" else inf
        ends_row = not any((self.x[other] - self.x[cell]) * far > 0 for other in self.rows[own])
        if ends_row and self._line((cell, side), goal, 0) == 0:
            return [self.places[cell]]
        return self._to_gutter(cell, own + (level > own), goal, far)

    def _by_margin(self, start: str, end: str) -> list[Point]:
        # The Black Square has no level, so its links keep their line all along the margin.
        first, last = self.level.get(start, -inf), self.level.get(end, -inf)
        is_left = self.x.get(start, -inf) + self.x.get(end, -inf) < self.row_length
        side = "left" if is_left else "right"
        span = (-inf, inf) if -inf in (first, last) else (first, last)
        beyond = _MARGIN + _LINK_PITCH * self._line(side, end, *span)
        x = -beyond if is_left else self.row_length - 1 + beyond
        out, back = self._to_margin(start, side, end, last), self._to_margin(end, side, end, first)
        return [*out, (x, out[-1][1]), (x, back[-1][1]), *back[::-1]]

    def _route(self, start: str, end: str, kind: str) -> list[Point]:
        here, there = self.places[start], self.places[end]
        if kind == "step" and self.level.get(start) == self.level.get(end):
            return [here, there]
        if start not in self.level and end not in self.level:
            closes = kind == "join" and end == f"{BLACK_SQUARE}.0"
            left, top, right, bottom = _bounds(self.ring)
            centre = [((left + right) / 2, (top + bottom) / 2)]
            return [
                here,
                *(self.ring[len(self.cells[BLACK_SQUARE]) :] if closes else centre),
                there,
            ]
        low, high = sorted((self.level.get(start, -2), self.level.get(end, -2)))
        if kind == "step" or high - low > 1:
            return self._by_margin(start, end)
        out = self._to_gutter(start, high, end, there[0])
        beside = there[0] + self._offset((high, there[0]), (end,) if start == end else end)
        return [*out, (beside, out[-1][1]), (beside, there[1]), there]

    def _links(self) -> list[Link]:
        pairs: list[tuple[Literal["step", "turn", "join"], str, str]] = []
        pairs.append(("step", "start", f"labyrinth.{self.board.labyrinth.entry_row}.0"))
        pairs += [("step", *pair) for cells in self.cells.values() for pair in pairwise(cells)]
        pairs += [("join", cells[-1], self.then[name]) for name, cells in self.cells.items()]
        pairs += [("turn", *pair) for pair in self.turns.items()]
        links = [Link(kind, a, b, tuple(self._route(a, b, kind))) for kind, a, b in pairs]
        end, outside = self.cell_named_by(self.board.labyrinth.then), self.maze.right + 0.45
        back = self._to_margin(end, "left", end, 0)
        for row in range(self.board.rows):
            start = f"labyrinth.{row}.{self.board.columns - 1}"
            here = self.places[start]
            points = here, (outside, here[1]), (outside, back[-1][1]), *back[::-1]
            links.append(Link("join", start, end, points))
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

    right = builder.row_length - 1 + _MARGIN + builder.room("right", 1)
    width, height = shifted((right + _BORDER, _ROW_PITCH / 2 + builder.room(0) + _BORDER))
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
            for link in builder.links
        ),
        {"labyrinth": shifted_box(builder.maze), "panel": shifted_box(builder.panel)},
        {name: shifted_box(_bounds(points)) for name, points in tracks.items()},
        builder.pyramid,
        [(spirit, shifted_box(box)) for spirit, box in _domains(board, builder.places)],
    )
