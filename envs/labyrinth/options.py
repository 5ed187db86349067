"""The Labyrinth's options, its maze files and its fixed set-ups."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from mazemage.common.drawing.words import counted
from mazemage.common.errors import FaultError, plain_name, printable, quoted, suggestion
from mazemage.common.graphs import closure
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import FORMAT, Format, Schema, Title, read_if_path
from mazemage.envs.core.options import MaxTurns, Options, Setup
from mazemage.envs.engine.bits import members
from mazemage.envs.labyrinth.grid import (
    MAX_CELLS,
    MAX_EDGES,
    MAX_PLAYERS,
    MAX_SIZE,
    MIN_SIZE,
    STANDARD_SIZE,
    edge_cells,
    most_walls,
    symbol_cells,
)

_EASY_SHARE = 0.76
_TOKENS_TO_WIN, _MAX_TURNS = 5, 500


def wall_counts(size: int) -> dict[str, int]:
    """Give the named numbers of walls on a board."""
    return {"easy": round(_EASY_SHARE * most_walls(size)), "hard": most_walls(size) - 1}


def most_tokens_to_win(size: int, players: int) -> int:
    """Give the most tokens that one player must come to hold before they run out."""
    return (len(symbol_cells(size)) - 1) // players + 1


def edge_bits(size: int, edges: Sequence[Sequence[int]]) -> int:
    """Turn pairs of cells into a set of edges."""
    return sum(1 << edge_cells(size).index((min(pair), max(pair))) for pair in edges)


def edge_list(size: int, bits: int) -> list[list[int]]:
    """Turn a set of edges into sorted pairs of cells."""
    return sorted(list(edge_cells(size)[edge]) for edge in members(bits))


def _checked_walls(size: int, edges: list[list[int]]) -> list[list[int]]:
    open_to = {cell: set[int]() for cell in range(size * size)}
    for near, far in edge_cells(size):
        open_to[near].add(far)
        open_to[far].add(near)
    for at, pair in enumerate(edges):
        if tuple(sorted(pair)) not in edge_cells(size):
            cause = (
                f"{printable(pair)} is not two neighbouring cells, such as [0, 1] or [0, {size}]"
            )
            raise FaultError(f"{cause}, on a board of size {size}.", at)
        near, far = pair
        if far not in open_to[near]:
            raise FaultError(f"the wall {pair} is given twice. Keep one.", at, kind="wall_twice")
        open_to[near].remove(far)
        open_to[far].remove(near)
        side = closure([near], open_to)
        if cut_off := min(sorted(side), sorted(open_to.keys() - side), key=len):
            cells = ("cells " if len(cut_off) > 1 else "cell ") + ", ".join(map(str, cut_off))
            cause = f"with {pair}, {cells} would be walled off. Remove a wall."
            raise FaultError(cause, at, kind="walled_off")
    return sorted(map(sorted, edges))


def _checked_bag(size: int, cells: list[int]) -> list[int]:
    for at, cell in enumerate(cells):
        if cell not in symbol_cells(size):
            cause = f"cell {printable(cell)} has no symbol. Use: {list(symbol_cells(size))}."
            raise FaultError(cause, at)
        if cell in cells[:at]:
            raise FaultError(f"the token of cell {cell} is given twice. Keep one.", at)
    return cells


def _checked_size(size: Any) -> int:
    if size not in range(MIN_SIZE, MAX_SIZE + 1):
        cause = f"should be a whole number from {MIN_SIZE} to {MAX_SIZE}, not {quoted(size)}."
        raise FaultError(cause, "size", kind="bad_size")
    return int(size)


Size = Annotated[int, Field(ge=MIN_SIZE, le=MAX_SIZE)]
Walls = Annotated[list[list[int]], Field(max_length=MAX_EDGES)]
Bag = Annotated[list[int], Field(max_length=MAX_CELLS)]


class Maze(Schema):
    """A fixed maze, as its file holds it."""

    format: Format = FORMAT
    name: Title = "maze"
    size: Size | None = None
    """The board's size, if it is not the standard one."""
    walls: Walls
    """Each wall as the two cells that it parts."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Check the size first, since the walls depend on it."""
        if data.get("size") is not None:
            _checked_size(data["size"])
        return data

    @field_validator("walls")
    @classmethod
    def _walls_fit(cls, walls: list[list[int]], info: ValidationInfo) -> list[list[int]]:
        return _checked_walls(info.data.get("size") or STANDARD_SIZE, walls)


def _defaults(size: int, players: int) -> dict[str, int]:
    return {
        "walls": wall_counts(size)["easy"],
        "tokens_to_win": min(_TOKENS_TO_WIN, most_tokens_to_win(size, players)),
        "max_turns": max(_MAX_TURNS, 100 * ceil(_MAX_TURNS * size**3 / STANDARD_SIZE**3 / 100)),
    }


class LabyrinthOptions(Options):
    """The options of The Magic Labyrinth."""

    players: int = Field(2, ge=1, le=MAX_PLAYERS)
    """How many wizards play. One is solitaire: take the tokens in the fewest turns."""
    size: Size = STANDARD_SIZE
    """How many cells each side of the board has, from 3 to 12."""
    walls: int = Field(wall_counts(STANDARD_SIZE)["easy"], json_schema_extra={"minimum": 0})
    """How many hidden walls there are; or `easy` or `hard`, which at size 6 are 19 and 24."""
    tokens_to_win: int = Field(_TOKENS_TO_WIN, ge=1)
    """How many tokens win the game. By default it is fewer where they could run out."""
    stop_early: bool = False
    """Whether a pawn may use less than its roll."""
    max_turns: MaxTurns = _MAX_TURNS
    """After so many turns, all seats counted, the game is cut off. The default grows with size."""
    maze: Maze | None = None
    """A file of fixed walls, which are still hidden. It sets the size and the wall count."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Read the wall count's names and the maze's file."""
        counts = wall_counts(_checked_size(data.get("size", STANDARD_SIZE)))
        if isinstance(walls := data.get("walls"), str):
            if plain_name(walls) not in counts:
                hint = f'{suggestion(walls, counts)} A file of walls goes under "maze".'
                raise FaultError(f"{quoted(walls)} is not a number or a level. {hint}", "walls")
            data["walls"] = counts[plain_name(walls)]
        if "maze" in data:
            data["maze"] = read_if_path(Maze, data["maze"], info, "maze")
        return data

    @classmethod
    def implied(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        """Give the defaults that follow from the size, and what a maze sets."""
        defaults = _defaults(data["size"], data["players"])
        if maze := data.get("maze"):
            return defaults | {"size": data["size"], "walls": len(maze["walls"])}
        return defaults

    def _set(self, name: str, value: int) -> None:
        object.__setattr__(self, name, value)
        self.model_fields_set.add(name)

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.maze:
            size = self.maze.size or STANDARD_SIZE
            if "size" in self.model_fields_set and self.size != size:
                fix = f'Leave "size" out, or give a maze whose file says "size: {self.size}".'
                raise FaultError(f"the maze has size {size}, not {self.size}. {fix}", "size")
            self._set("size", size)
            self._set("walls", len(self.maze.walls))
        for name, default in _defaults(self.size, self.players).items():
            if name not in self.model_fields_set:
                self._set(name, default)
        most = most_walls(self.size)
        if not 0 <= self.walls <= most:
            cause = f"should be from 0 to {most} at size {self.size}, not {quoted(self.walls)}."
            raise FaultError(cause, "walls")
        if self.tokens_to_win > (most := most_tokens_to_win(self.size, self.players)):
            cause = f"the {len(symbol_cells(self.size))} tokens could run out."
            fix = f"With {counted(self.players, 'player')}, use up to {most}."
            raise FaultError(f"{cause} {fix}", "tokens_to_win")
        return self

    def changed(self, changes: Mapping[str, Any], source: Source | None = None) -> Self:
        """Apply changes. `hard` walls stay hard on a board of another size."""
        counts = wall_counts(self.size)
        is_hard = not self.maze and counts["easy"] != self.walls == counts["hard"]
        return super().changed({"walls": "hard", **changes} if is_hard else changes, source)

    def without_hidden(self) -> Self:
        """Give the options with the wall count of a fixed maze, but not its walls."""
        return self.model_copy(update={"maze": None})


def setup_schema(size: int) -> type[Setup]:
    """Declare the parts of a set-up that can be given, on one size of board."""

    class LabyrinthSetup(Setup):
        walls: Annotated[Walls, AfterValidator(partial(_checked_walls, size))] | None = None
        """Each wall as the two cells that it parts. This sets the wall count."""
        bag: Annotated[Bag, AfterValidator(partial(_checked_bag, size))] = Field(
            default_factory=list
        )
        """Tokens in drawing order. Those left out follow at random."""

    return LabyrinthSetup
