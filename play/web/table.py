"""One game as the server holds it: who sits where, and every position so far."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from http import HTTPStatus
from threading import Lock
from typing import Any, NamedTuple

from mazemage.common.errors import InputError, known_name
from mazemage.envs.core.game import View, views_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.records import Record, replay
from mazemage.play.web.bots import Bot
from mazemage.play.web.forms import RefusalError, Seat, notes_on
from mazemage.play.web.games import Way, presented_games, presenter

MAX_MOVES = 50_000
"""In a record that is opened."""
_EVENTS_RECALLED = 400
_MOVES_AT_ONCE, _SECONDS_AT_ONCE = 50, 0.25


class Position(NamedTuple):
    """The game after so many moves. All of it is public."""

    view: View
    action: int | None
    """The move that led here."""
    events: list[dict[str, Any]]
    """What followed that move."""


class Table:
    """A game with its players. Moves take turns at a lock; reading never waits for one."""

    def __init__(
        self,
        id: str,
        record: Mapping[str, Any],
        seats: list[Seat],
        save: Callable[[str, dict[str, Any]], None],
        *,
        is_replay: bool = False,
    ) -> None:
        if len(Record.check(record).actions) > MAX_MOVES:
            raise InputError(f"the page opens records of up to {MAX_MOVES:,} moves.")
        whole = replay(record)
        self.id, self.is_replay, self._save = id, is_replay, save
        self.presenter = presenter(known_name(whole.name, presented_games(), "game"))
        self.game_config = GameConfig(whole.name, whole.view().options)
        """The options as the players know them."""
        self.seats = (
            seats if len(seats) == self.game_config.players else [Seat()] * self.game_config.players
        )
        self.bots: dict[int, Bot] = {}
        self._lock = Lock()
        self._record = whole.record()
        self._game = replay(self._record, 0)
        first = Position(self._game.view(), None, self._game.events())
        self._events_told = len(first.events)
        self.positions = [first, *self._played(self._record["actions"])]

    @property
    def moves(self) -> int:
        """How many moves have been played."""
        return len(self.positions) - 1

    @property
    def over(self) -> bool:
        """Whether the game has ended, so that nothing is secret any more."""
        return self.positions[-1].view.over

    def record(self) -> dict[str, Any]:
        """Give the record, with who played. It holds the hidden set-up."""
        return self._record | {"notes": notes_on(self.seats)}

    def record_until(self, moves: int) -> dict[str, Any]:
        """Give the record as it was after so many moves."""
        self.view(moves)
        record = replay(self._record, moves).record()
        record.pop("staged_rolls", None)
        return record

    def view(self, moves: int) -> View:
        """Give what was public after so many moves."""
        if not 0 <= moves <= self.moves:
            cause = f"this game has positions 0 to {self.moves}, not {moves}."
            raise RefusalError(HTTPStatus.NOT_FOUND, cause)
        return self.positions[moves].view

    def frame(self, moves: int, *, brief: bool = False) -> dict[str, Any]:
        """Describe a position for the page. `brief` spares the work of listing a bot's ways."""
        view = self.view(moves)
        ways: list[Way] | None = []
        if not view.over:
            ways = None if brief and self.seats[view.player].bot else self.presenter.ways(view)
        frame = {
            "moves": moves,
            "events": self.positions[moves].events,
            "state": view.state(),
            "ways": ways,
        }
        return frame | ({"setup": self._record["setup"]} if view.over else {})

    def frame_with_past(self, moves: int) -> dict[str, Any]:
        """Describe a position, with the latest events before it."""
        frame = self.frame(moves)
        earlier = self.positions[max(0, moves - _EVENTS_RECALLED) : moves]
        past = [event for position in earlier for event in position.events]
        return frame | {"past": past[-_EVENTS_RECALLED:]}

    def frames_after(self, moves: int) -> list[dict[str, Any]]:
        """Describe the positions that follow one."""
        last = min(self.moves, moves + _MOVES_AT_ONCE)
        is_watched = all(seat.bot for seat in self.seats)
        return [self.frame(each, brief=not is_watched) for each in range(moves + 1, last + 1)]

    def save(self) -> None:
        """Store the game as it stands."""
        self._store(self._record, self.positions[-1].view)

    def _store(self, record: dict[str, Any], view: View) -> None:
        summary = {
            "is_replay": self.is_replay,
            "over": view.over,
            "turn": int(views_of(view).public[0]["turn"]),
        }
        self._save(self.id, record | {"notes": notes_on(self.seats) | {"summary": summary}})

    def _played(self, actions: Iterable[int]) -> Iterator[Position]:
        for action in actions:
            self._game.play(action)
            events = self._game.events(self._events_told)
            self._events_told += len(events)
            yield Position(self._game.view(), action, events)

    def _commit(self, actions: Iterable[int]) -> None:
        """Play and store moves, all or none. Nobody is shown one that is not yet on the disk."""
        try:
            if not (reached := list(self._played(actions))):
                return
            record = self._game.record()
            self._store(record, reached[-1].view)
        except Exception:
            if self._game.record() != self._record:
                self._game = replay(self._record)
                self._events_told = len(self._game.events())
            raise
        self._record = record
        self.positions += reached

    def _check_playable(self) -> None:
        if self.is_replay:
            raise RefusalError(HTTPStatus.CONFLICT, "this is a replay. Take over to play on.")

    def play(self, moves: int, action: int) -> None:
        """Play a person's move, made when the game had so many moves."""
        self._check_playable()
        with self._lock:
            if moves != self.moves:
                cause = f"that move is for position {moves}, and the game is at {self.moves}."
                raise RefusalError(HTTPStatus.CONFLICT, f"{cause} Reload the page.")
            if not self.over and self.seats[self._game.player].bot:
                raise RefusalError(HTTPStatus.CONFLICT, "it is a bot's turn.")
            self._commit([action])

    def let_bots_move(self, moves: int, seat_bot: Callable[[str], Bot], *, single: bool) -> None:
        """Let bots move for a moment, unless they already have since position `moves`."""
        self._check_playable()
        self.view(moves)
        with self._lock:
            if moves == self.moves:
                self._commit(self._bots_choices(seat_bot, 1 if single else _MOVES_AT_ONCE))

    def _bots_choices(self, seat_bot: Callable[[str], Bot], most: int) -> Iterator[int]:
        deadline = time.monotonic() + _SECONDS_AT_ONCE
        for _ in range(most):
            seat = self._game.player
            if self._game.over or not (name := self.seats[seat].bot):
                return
            if seat not in self.bots:
                self.bots[seat] = seat_bot(name)
            yield self.bots[seat].choose(self._game)
            if time.monotonic() > deadline:
                return
