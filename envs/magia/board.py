"""A Magia board as its file holds it, and the checks that need no options."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Field, PrivateAttr, ValidationInfo, model_validator

from mazemage.common.errors import (
    FaultError,
    InputError,
    Place,
    known_name,
    plain_name,
    quoted,
    suggestion,
)
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT, Format, Schema, Title
from mazemage.common.io.text import plain_number
from mazemage.envs.magia.constants import (
    FIRST_TRACK_CELL,
    HEROES,
    MAX_AMOUNT,
    MAX_SIDE,
    MAX_TARGETS,
    MAX_TRACK_CELLS,
    POWERS,
    SPIRITS,
    START,
    Sign,
)

MAIN, BLACK_SQUARE = "main", "black_square"
EXILING = (Sign.BLACK, Sign.SPIRIT, Sign.SKULL)
"""The signs that can send a pawn to the Black Square."""
_USUAL_ORDER = (MAIN, *POWERS, "shortcut", "pyramid", BLACK_SQUARE)
_TRACK_NAME = re.compile(r"[^\W\d_]\w{0,39}")
_TWO_WORDS = re.compile(r"\b(lose|death|night|black) +(all|demon|square)\b", re.IGNORECASE)
_FORMS = {
    Sign.GAIN: "N",
    Sign.ENVELOPE: "N",
    Sign.BLACK: "N",
    Sign.SPIRIT: "SPIRIT N",
    Sign.PORTRAIT: "HERO",
    Sign.POWER: "POWER",
    Sign.LINE: "A B",
    Sign.ARROW: "TRACK",
}
_NAMED = {"SPIRIT": SPIRITS, "HERO": HEROES, "POWER": POWERS}
CellName = Annotated[str, AfterValidator(plain_name)]
RowNumber = Annotated[int, Field(ge=0, le=MAX_SIDE - 1)]
Gains = Annotated[
    list[Annotated[int, Field(ge=0, le=MAX_AMOUNT)]], Field(min_length=1, max_length=MAX_SIDE)
]


class Column(Schema):
    """The walls of one column of the labyrinth."""

    open: list[RowNumber] = Field(min_length=1, max_length=MAX_SIDE)
    """The rows that are open to the right."""
    wall_below: RowNumber | None = None
    """The row that has a wall beneath it."""


def check_columns(columns: list[Column], rows: int, count: int, entry_row: int) -> None:
    """Refuse walls that do not fit the labyrinth, or that could shut a pawn in."""
    if len(columns) != count:
        cause = f"the labyrinth has {count} columns, not {len(columns)}."
        raise FaultError(cause, "columns", kind="column_count", limit=count)
    entries = [entry_row]
    for at, column in enumerate(columns):
        wall = column.wall_below
        if max(column.open) >= rows or (wall is not None and wall >= rows - 1):
            cause = f"rows go from 0 to {rows - 1}, and no wall can be beneath the last."
            raise FaultError(cause, "columns", at, kind="wall_row", limit=rows - 1)
        if len(set(column.open)) < len(column.open):
            raise FaultError(
                "an open row is given twice. Keep one.", "columns", at, kind="row_twice"
            )
        above = rows if wall is None else wall
        for row in entries:
            if not any((each <= above) == (row <= above) for each in column.open):
                cause = f"a pawn that enters at row {row} is walled off from every opening."
                fix = "Open a row on its side of the wall."
                raise FaultError(f"{cause} {fix}", "columns", at, kind="no_opening")
        sides = {row <= above for row in entries}
        entries = [row for row in column.open if (row <= above) in sides]


class Labyrinth(Schema):
    """The opening labyrinth."""

    gains: list[Gains] = Field(min_length=1, max_length=MAX_SIDE)
    """The triangles on each cell, row by row from the top."""
    entry_row: RowNumber
    """The row of column 0 that is one step from the start."""
    then: CellName
    """Where every opening of the last column leads."""
    columns: list[Column] | None = Field(None, max_length=MAX_SIDE)
    """The walls under `walls: visible`."""

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        rows, count = len(self.gains), len(self.gains[0])
        for row, gains in enumerate(self.gains):
            if len(gains) != count:
                cause = f"each row needs {count} cells, as the first has."
                raise FaultError(cause, "gains", row, kind="uneven_rows", limit=count)
        if self.entry_row >= rows:
            cause = f"rows go from 0 to {rows - 1}."
            raise FaultError(cause, "entry_row", kind="entry_row", limit=rows - 1)
        if self.columns is not None:
            check_columns(self.columns, rows, count, self.entry_row)
        return self


class Track(Schema):
    """A run of cells."""

    then: CellName
    """The cell that follows the last one."""
    cells: list[str] = Field(min_length=1, max_length=MAX_TRACK_CELLS)
    """Each cell's sign."""


class Cell(NamedTuple):
    """One cell, with its sign read."""

    name: str
    sign: Sign
    words: tuple[Any, ...]
    """What follows the sign's name: numbers as int, names as we spell them."""
    place: Place
    """Where it stands in the board's file."""

    @property
    def track(self) -> str:
        """The name of its track; `start` and `labyrinth` for the cells before the tracks."""
        return self.name.partition(".")[0]

    @property
    def text(self) -> str:
        """The sign as a clean file spells it."""
        return " ".join(map(str, (self.sign.name.lower(), *self.words)))


def _track_name(given: object) -> str:
    name = plain_name(given)
    if not _TRACK_NAME.fullmatch(name) or name in ("start", "labyrinth"):
        form = 'up to 40 letters and digits, a letter first, and not "start" or "labyrinth"'
        raise FaultError(f"a track's name is {form}.", "tracks", str(given), kind="track_name")
    return name


class Board(Schema):
    """A whole board."""

    format: Format = FORMAT
    name: Title = "board"
    labyrinth: Labyrinth
    tracks: dict[str, Track] = Field(max_length=MAX_TRACK_CELLS)
    _source: Source | None = PrivateAttr(None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._contents == other._contents

    def __hash__(self) -> int:
        return hash(self._contents)

    @cached_property
    def _contents(self) -> str:
        return self.model_dump_json()

    @classmethod
    def check(cls, data: Any, source: Source | None = None, *, files: bool = True) -> Self:
        """Check a board, and remember its file's lines for `refuse`."""
        board = super().check(data, source, files=files)
        board._source = source
        return board

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Spell the tracks' names our way, and put them in a fixed order."""
        if isinstance(tracks := data.get("tracks"), dict):
            named = {_track_name(name): track for name, track in tracks.items()}
            if len(named) < len(tracks):
                raise FaultError("a track is given twice. Keep one.", "tracks", kind="key_twice")
            # Observations number cells in this order, and tools that sort keys must not change it.
            order = [name for name in _USUAL_ORDER if name in named] + sorted(named)
            data["tracks"] = {name: named[name] for name in order}
        return data

    @property
    def rows(self) -> int:
        """How many rows the labyrinth has."""
        return len(self.labyrinth.gains)

    @property
    def columns(self) -> int:
        """How many columns the labyrinth has."""
        return len(self.labyrinth.gains[0])

    @cached_property
    def cells(self) -> dict[int, Cell]:
        """Every cell, by the engine's number for it."""
        cells = {START: Cell("start", Sign.BLANK, (), ("labyrinth",))}
        for row, gains in enumerate(self.labyrinth.gains):
            for column, gain in enumerate(gains):
                sign, words = (Sign.GAIN, (gain,)) if gain else (Sign.BLANK, ())
                name, place = f"labyrinth.{row}.{column}", ("labyrinth", "gains", row)
                cells[column * MAX_SIDE + row] = Cell(name, sign, words, place)
        signs = [
            (name, *each) for name in self.tracks for each in enumerate(self.tracks[name].cells)
        ]
        for number, (track, index, text) in enumerate(signs, FIRST_TRACK_CELL):
            at: Place = ("tracks", track, "cells", index)
            try:
                sign, words = self._read_sign(text)
            except InputError as error:
                raise FaultError(str(error), *at, kind="bad_sign") from None
            except FaultError as fault:
                fault.place = at
                raise
            cells[number] = Cell(f"{track}.{index}", sign, words, at)
        return cells

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The engine's number for each cell's name."""
        return {cell.name: number for number, cell in self.cells.items()}

    def _read_sign(self, text: str) -> tuple[Sign, tuple[Any, ...]]:
        first, *words = _TWO_WORDS.sub(r"\1_\2", text).split() or [""]
        sign = Sign[known_name(first, [each.name.lower() for each in Sign], "sign").upper()]
        form = _FORMS.get(sign, "").split()
        if len(words) != len(form):
            wanted = " ".join([sign.name.lower(), *form])
            raise FaultError(f'{quoted(text)} should have the form "{wanted}".', kind="sign_form")
        read: tuple[Any, ...] = tuple(map(self._read_word, words, form))
        if sign == Sign.LINE and not 0 <= read[1] - read[0] < MAX_TARGETS:
            cause = f"a line runs forward over 1 to {MAX_TARGETS} cells, the limit."
            raise FaultError(cause, kind="line_length", limit=MAX_TARGETS)
        return sign, read

    def _read_word(self, word: str, form: str) -> str | int:
        if form == "TRACK" or form in _NAMED:
            return known_name(word, _NAMED.get(form, self.tracks), form.lower())
        least, most = (1, MAX_AMOUNT) if form == "N" else (0, len(self.tracks[MAIN].cells) - 1)
        number = plain_number(word)
        if not isinstance(number, int) or not least <= number <= most:
            cause = f"{quoted(word)} should be a whole number from {least} to {most}."
            raise FaultError(cause, kind="sign_amount" if form == "N" else "line_end", limit=most)
        return number

    def number_after(self, then: str, *place: str) -> int:
        """Give the number of the cell that a `then` names."""
        number = self.numbers.get(then, 0)
        if number < FIRST_TRACK_CELL:
            names = [name for name, each in self.numbers.items() if each >= FIRST_TRACK_CELL]
            cause = f"{quoted(then)} is not a cell of any track. {suggestion(then, names)}"
            raise FaultError(cause, *place, "then", kind="bad_then")
        return number

    def refuse(self, kind: str, message: str, place: Place) -> ValueError:
        """Make the error for a fault that shows only with the options, naming the file's line."""
        if self._source:
            return self._source.error(place, message, kind)
        return FaultError(message, "board", *place, kind=kind)

    def model_post_init(self, context: Any, /) -> None:
        """Check the tracks against each other, and spell their signs our way."""
        if MAIN not in self.tracks:
            raise FaultError(f'a track named "{MAIN}" is needed.', "tracks", kind="no_main")
        if sum(len(track.cells) for track in self.tracks.values()) > MAX_TRACK_CELLS:
            cause = f"the tracks are over the limit of {MAX_TRACK_CELLS} cells."
            raise FaultError(cause, "tracks", kind="many_cells", limit=MAX_TRACK_CELLS)
        self.number_after(self.labyrinth.then, "labyrinth")
        for name, track in self.tracks.items():
            self.number_after(track.then, "tracks", name)
        self._check_signs()
        for name, track in self.tracks.items():
            first = self.numbers[f"{name}.0"]
            signs = [self.cells[first + at].text for at in range(len(track.cells))]
            self.tracks[name] = track.model_copy(update={"cells": signs})

    def _check_signs(self) -> None:
        tunnels = [cell for cell in self.cells.values() if cell.sign == Sign.TUNNEL]
        on_main = [cell for cell in tunnels if cell.track == MAIN]
        if len(on_main) > MAX_TARGETS:
            cause = f"the main path is over the limit of {MAX_TARGETS} tunnels."
            raise FaultError(
                cause, *on_main[MAX_TARGETS].place, kind="many_tunnels", limit=MAX_TARGETS
            )
        for cell in tunnels:
            if cell.track not in (MAIN, BLACK_SQUARE):
                cause = f'tunnels belong on "{MAIN}" or "{BLACK_SQUARE}".'
                raise FaultError(cause, *cell.place, kind="stray_tunnel")
            if not on_main:
                cause = f'the Black Square has no way out: add a tunnel to "{MAIN}" for this one.'
                raise FaultError(cause, *cell.place, kind="no_main_tunnel")
        for cell in self.cells.values():
            if cell.sign in EXILING and BLACK_SQUARE not in self.tracks:
                cause = f'this sign leads to the Black Square. Add a track "{BLACK_SQUARE}".'
                raise FaultError(cause, *cell.place, kind="no_black_square")


@cache
def standard_board() -> Board:
    """Give the board that ships with mazemage."""
    return Board.read(Path(__file__).with_name("standard.yaml"))
