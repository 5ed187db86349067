"""Magia's options and its fixed set-ups."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_serializer, model_validator

from mazemage.common.errors import FaultError, InputError, known_name, plain_name
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import read_if_path
from mazemage.envs.core.options import MaxTurns, Options, Setup
from mazemage.envs.magia.board import Board, Column, standard_board
from mazemage.envs.magia.constants import HEROES, MAX_SIDE, POWER_COUNT, SPIRIT_COUNT
from mazemage.envs.magia.playable import why_unplayable
from mazemage.envs.magia.routes import Routes, routes_of

Hero = Literal["knight", "princess", "monk", "hunter", "robber", "master"]
STANDARD = "standard"
PRESETS: dict[str, dict[str, Any]] = {
    "rules": {"protections": 8, "powers": 4, "arrows": "stop", "apex": "exact", "triangles": 0},
    "normal": {"protections": 8, "powers": 4, "arrows": "pass", "apex": "exact", "triangles": 0},
    "short": {"protections": 4, "powers": 2, "arrows": "pass", "apex": "stop", "triangles": 5},
}
_TURNS_A_PLAYER = 5000
_USUAL_PLAYERS = 2


def _heroes_in(text: str) -> list[str]:
    try:
        return [known_name(name, HEROES, "hero") for name in text.replace(",", " ").split()]
    except InputError as error:
        raise FaultError(str(error), "heroes") from None


class MagiaOptions(Options):
    """The options of Magia."""

    players: int = Field(_USUAL_PLAYERS, ge=1, le=len(HEROES))
    """How many heroes play. One is solitaire."""
    heroes: list[Hero] = Field(default_factory=list, max_length=len(HEROES))
    """Distinct heroes, one a seat. By default they come in their usual order."""
    preset: Literal["rules", "normal", "short"] = "rules"
    """Sets the next five. An option given beside it wins."""
    protections: int = Field(SPIRIT_COUNT, ge=0, le=SPIRIT_COUNT)
    """How many protections the diamond requires."""
    powers: int = Field(POWER_COUNT, ge=0, le=POWER_COUNT)
    """How many powers the diamond requires."""
    arrows: Literal["stop", "pass"] = "stop"
    """`stop`: a pawn may turn only on a roll's first step. `pass`: on any step."""
    apex: Literal["exact", "stop"] = "exact"
    """`exact`: the roll must end on the diamond. `stop`: a ready hero stops on reaching it."""
    triangles: int = Field(0, ge=0, le=10_000)
    """Held at the start."""
    end: Literal["first", "all"] = "first"
    """`first`: the first Mage wins. `all`: play goes on until every hero is one."""
    walls: Literal["hidden", "visible"] = "hidden"
    """`hidden`: walls are drawn for each game and found on the way. `visible`: the board's own."""
    board: Board = Field(default_factory=standard_board)
    """A board file, or `standard`."""
    max_turns: MaxTurns = _TURNS_A_PLAYER * _USUAL_PLAYERS
    """After so many turns, skipped ones too, the game is cut off. By default 5000 a player."""

    @classmethod
    def implied(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        """Give what the preset and the number of players set."""
        implied = {"board": STANDARD} | PRESETS.get(str(data.get("preset", "rules")), {})
        players = data.get("players", _USUAL_PLAYERS)
        if players in range(1, len(HEROES) + 1):
            seats = int(players)
            implied |= {"heroes": list(HEROES[:seats]), "max_turns": _TURNS_A_PLAYER * seats}
        return implied

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Apply the preset, and read the board's file."""
        if isinstance(data.get("heroes"), str):
            data["heroes"] = _heroes_in(data["heroes"])
        if isinstance(data.get("heroes"), list) and 1 <= len(data["heroes"]) <= len(HEROES):
            data.setdefault("players", len(data["heroes"]))
        data = cls.implied(data) | data
        if isinstance(data["board"], str) and plain_name(data["board"]) == STANDARD:
            return data | {"board": standard_board()}
        return data | {"board": read_if_path(Board, data["board"], info, "board")}

    def changed(self, changes: Mapping[str, Any], source: Source | None = None) -> Self:
        """Apply changes. New heroes bring their own number of players."""
        names = set(map(plain_name, changes))
        recount = {"players": None} if "heroes" in names and "players" not in names else {}
        return super().changed({**recount, **changes}, source)

    @field_serializer("board")
    def _name_or_contents(self, board: Board) -> Any:
        if board == standard_board():
            return STANDARD
        return board.model_dump(mode="json", exclude_none=True)

    @property
    def routes(self) -> Routes:
        """The board's paths under these options."""
        return routes_of(self.board, turn_on_any_step=self.arrows == "pass")

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if len(self.heroes) != self.players or len(set(self.heroes)) < self.players:
            cause = f"name one hero for each player (players={self.players}), and none twice."
            raise FaultError(cause, "heroes")
        if self.walls == "visible" and self.board.labyrinth.columns is None:
            cause = 'visible walls are the board\'s own. Add "columns" to its labyrinth.'
            raise self.board.refuse("no_columns", cause, ("labyrinth",))
        if self.walls == "hidden" and self.board.rows == 1:
            cause = "hidden walls need two rows or more. Add a row, or set walls=visible."
            raise self.board.refuse("one_row", cause, ("labyrinth", "gains"))
        if self.board != standard_board() and (
            fault := why_unplayable(self.routes, self.protections, self.powers)
        ):
            raise self.board.refuse(*fault)
        return self


class MagiaSetup(Setup):
    """The parts of a set-up that can be given, for Magia."""

    columns: list[Column] | None = Field(None, max_length=MAX_SIDE)
    """The labyrinth's walls, as a board file gives them."""
