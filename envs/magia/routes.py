"""A board as tables for the engine, and where its rolls can lead."""

from functools import lru_cache

from mazemage.envs.engine.state import NOTHING
from mazemage.envs.magia.board import BLACK_SQUARE, MAIN, Board
from mazemage.envs.magia.constants import (
    FIRST_TRACK_CELL,
    HEROES,
    LONGEST_ROLL,
    POWERS,
    SPIRITS,
    Sign,
)
from mazemage.envs.magia.signs import tabulate_signs
from mazemage.envs.magia.state import BoardTables

_STEPS = range(1, LONGEST_ROLL + 1)
_SUBJECTS = {Sign.SPIRIT: SPIRITS, Sign.PORTRAIT: HEROES, Sign.POWER: POWERS}


class Routes:
    """The paths of one board under one rule for arrows. Hazards and heroes are left out."""

    def __init__(self, board: Board, *, turn_on_any_step: bool) -> None:
        self.board = board
        self.turn_on_any_step = turn_on_any_step
        self.signs = {number: cell.sign for number, cell in board.cells.items()}
        self.track_cells = [number for number in board.cells if number >= FIRST_TRACK_CELL]
        self.main = board.numbers[f"{MAIN}.0"]
        self.main_cells = range(self.main, self.main + len(board.tracks[MAIN].cells))
        self.black_square = board.numbers.get(f"{BLACK_SQUARE}.0", NOTHING)
        self.exit = board.number_after(board.labyrinth.then)
        self.tunnels = [cell for cell in self.main_cells if self.signs[cell] == Sign.TUNNEL]
        self.next = {cell: cell + 1 for cell in self.track_cells}
        for name, track in board.tracks.items():
            last = board.numbers[f"{name}.{len(track.cells) - 1}"]
            self.next[last] = board.number_after(track.then)
        self.landings = {cell: self.landings_from(cell) for cell in self.track_cells}
        self.by_line = {
            cell: self.jumps(cell) if self.signs[cell] == Sign.LINE else []
            for cell in self.track_cells
        }

    def _turn(self, arrow: int) -> int:
        return self.board.numbers[f"{self.board.cells[arrow].words[0]}.0"]

    def landings_from(self, start: int, *, stop_at_apex: bool = False) -> list[set[int]]:
        """Give, for each roll, the cells where the walk may end."""
        ends, walking = [], {start}
        halted: set[int] = set()
        for step in _STEPS:
            arrows = [cell for cell in walking if self.signs[cell] == Sign.ARROW]
            turns = map(self._turn, arrows) if self.turn_on_any_step or step == 1 else ()
            walking = {self.next[cell] for cell in walking}.union(turns)
            halted |= {at for at in walking if stop_at_apex and self.signs[at] == Sign.DIAMOND}
            walking -= halted
            ends.append(walking | halted)
        return ends

    def jumps(self, cell: int) -> list[int]:
        """Give the cells that the tunnel or line on this cell offers."""
        if self.signs[cell] == Sign.LINE:
            first, last = self.board.cells[cell].words
            return list(range(self.main + first, self.main + last + 1))
        return self.tunnels if self.signs[cell] == Sign.TUNNEL else []

    def _subject(self, number: int) -> int:
        sign, words = self.signs[number], self.board.cells[number].words
        if sign in _SUBJECTS:
            return _SUBJECTS[sign].index(words[0])
        if sign == Sign.ARROW:
            return self._turn(number)
        if sign == Sign.LINE:
            return self.jumps(number)[0]
        return self.tunnels.index(number) if number in self.tunnels else NOTHING

    def tables(self) -> BoardTables:
        """Give the board as the engine reads it."""
        row, board = BoardTables.at(BoardTables.zeros()), self.board
        row.cells, row.rows, row.columns = max(board.cells) + 1, board.rows, board.columns
        row.entry, row.exit = board.labyrinth.entry_row, self.exit
        row.main, row.black_square = self.main, self.black_square
        row.tunnel_count = len(self.tunnels)
        row.tunnels[: len(self.tunnels)] = self.tunnels
        for number, cell in board.cells.items():
            row.sign[number], row.subject[number] = cell.sign, self._subject(number)
            amounts = [word for word in cell.words if isinstance(word, int)]
            row.amount[number] = len(self.jumps(number)) if cell.sign == Sign.LINE else sum(amounts)
        row.leap[:] = NOTHING
        for start in self.track_cells:
            row.next[start], end = self.next[start], start
            for steps in _STEPS:
                row.leap[start, steps] = end = self.next[end]
                forks = self.turn_on_any_step and self.signs[end] == Sign.ARROW
                if forks or self.signs[end] == Sign.DIAMOND:
                    break
        row.leap[row.sign == Sign.ARROW] = NOTHING
        tabulate_signs(row)
        return row


@lru_cache(maxsize=32)
def routes_of(board: Board, *, turn_on_any_step: bool) -> Routes:
    """Give a board's routes, worked out once."""
    return Routes(board, turn_on_any_step=turn_on_any_step)
