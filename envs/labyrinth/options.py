"""The Labyrinth's options, its maze files and its fixed set-ups."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from mazemage.common.drawing.words import counted
from mazemage.common.errors import FaultError, plain_name, printable, quoted, suggestion
from mazemage.common.io.schema import FORMAT, Format, Schema, Title, read_if_path
from mazemage.envs.core.options import MaxTurns, Options, Setup
from mazemage.envs.engine.bits import members
from mazemage.envs.labyrinth.analysis.paths import reachable_cells
from mazemage.envs.labyrinth.grid import (
    ALL_CELLS,
    EDGE_CELLS,
    EDGE_OF,
    EDGES,
    MAX_PLAYERS,
    MAX_WALLS,
    SYMBOL_CELLS,
    TOKENS,
)

WALL_COUNTS = {"easy": 19, "hard": 24}


def edge_bits(edges: Sequence[Sequence[int]]) -> int:
    """Turn pairs of cells into a set of edges."""
    return sum(1 << EDGE_OF[min(pair), max(pair)] for pair in edges)


def edge_list(bits: int) -> list[list[int]]:
    """Turn a set of edges into sorted pairs of cells."""
    return sorted(list(EDGE_CELLS[edge]) for edge in members(bits))


def _checked_walls(edges: list[list[int]]) -> list[list[int]]:
    walls = 0
    for at, pair in enumerate(edges):
        if tuple(sorted(pair)) not in EDGE_OF:
            cause = f"{printable(pair)} is not two neighbouring cells, such as [0, 1] or [0, 6]."
            raise FaultError(cause, at)
        if walls & edge_bits([pair]):
            raise FaultError(f"the wall {pair} is given twice. Keep one.", at)
        walls |= edge_bits([pair])
        side = members(reachable_cells(walls, pair[0]))
        if cut_off := min(side, sorted(set(members(ALL_CELLS)) - set(side)), key=len):
            cells = ("cells " if len(cut_off) > 1 else "cell ") + ", ".join(map(str, cut_off))
            raise FaultError(f"with {pair}, {cells} would be walled off. Remove a wall.", at)
    return edge_list(walls)


def _checked_bag(cells: list[int]) -> list[int]:
    for at, cell in enumerate(cells):
        if cell not in SYMBOL_CELLS.tolist():
            cause = f"cell {printable(cell)} has no symbol. Use: {SYMBOL_CELLS.tolist()}."
            raise FaultError(cause, at)
        if cell in cells[:at]:
            raise FaultError(f"the token of cell {cell} is given twice. Keep one.", at)
    return cells


Walls = Annotated[list[list[int]], Field(max_length=EDGES), AfterValidator(_checked_walls)]
Bag = Annotated[list[int], Field(max_length=TOKENS), AfterValidator(_checked_bag)]


class Maze(Schema):
    """A fixed maze, as its file holds it."""

    format: Format = FORMAT
    name: Title = "maze"
    walls: Walls
    """Each wall as the two cells that it parts."""


class LabyrinthOptions(Options):
    """The options of The Magic Labyrinth."""

    players: int = Field(2, ge=1, le=MAX_PLAYERS)
    """How many wizards play. One is solitaire: take the tokens in the fewest turns."""
    walls: int = Field(WALL_COUNTS["easy"], ge=0, le=MAX_WALLS)
    """How many hidden walls there are; or `easy` (19) or `hard` (24)."""
    tokens_to_win: int = Field(5, ge=1)
    """How many tokens win the game."""
    stop_early: bool = False
    """Whether a pawn may use less than its roll."""
    max_turns: MaxTurns = 500
    """After so many turns, all seats counted, the game is cut off."""
    maze: Maze | None = None
    """A file of fixed walls, which are still hidden. It sets the wall count."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Read the wall count's names and the maze's file."""
        if isinstance(walls := data.get("walls"), str):
            if plain_name(walls) not in WALL_COUNTS:
                hint = f'{suggestion(walls, WALL_COUNTS)} A file of walls goes under "maze".'
                raise FaultError(f"{quoted(walls)} is not a number or a level. {hint}", "walls")
            data["walls"] = WALL_COUNTS[plain_name(walls)]
        if "maze" in data:
            data["maze"] = read_if_path(Maze, data["maze"], info, "maze")
        return data

    @classmethod
    def implied(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        """Give the wall count that a maze sets."""
        return {"walls": len(data["maze"]["walls"])} if data.get("maze") else {}

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        most = (TOKENS - 1) // self.players + 1
        if self.tokens_to_win > most:
            fix = f"With {counted(self.players, 'player')}, use up to {most}."
            raise FaultError(f"the {TOKENS} tokens could run out. {fix}", "tokens_to_win")
        if self.maze:
            object.__setattr__(self, "walls", len(self.maze.walls))
        return self

    def without_hidden(self) -> Self:
        """Give the options with the wall count of a fixed maze, but not its walls."""
        return self.model_copy(update={"maze": None})


class LabyrinthSetup(Setup):
    """The parts of a set-up that can be given, for the Labyrinth."""

    walls: Walls | None = None
    """Each wall as the two cells that it parts. This sets the wall count."""
    bag: Bag = Field(default_factory=list)
    """Tokens in drawing order. Those left out follow at random."""
