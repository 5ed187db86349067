"""One game as the server holds it: who sits where, and every position so far."""

import time
from collections.abc import Iterable, Iterator, Mapping
from threading import Lock
from typing import Any, NamedTuple

from mazemage.common.errors import InputError, known_name
from mazemage.envs.core.game import View, game_config_of
from mazemage.envs.core.records import replay
from mazemage.play.record_file import ChangedError, RecordFile
from mazemage.play.web.agents import AgentCatalog, SessionAgent
from mazemage.play.web.forms import (
    Seat,
    memory_mode_in,
    notes_on,
    reseated,
    seats_by_move,
    seats_in,
)
from mazemage.play.web.games import Event, Way, presented_games, presenter
from mazemage.play.web.options_form import document_names
from mazemage.play.web.refusals import Code, RefusalError, refusing

_PAST_EVENTS = 400
_MOVES_AT_ONCE, _SECONDS_AT_ONCE = 50, 0.25


class Position(NamedTuple):
    """The game after so many moves. All of it is public."""

    view: View
    action: int | None
    """The move that led here."""
    events: list[Event]
    """What followed that move."""


class GameSession:
    """A game with its players. Moves are played under a lock; reading never waits for it."""

    def __init__(self, file: RecordFile, record: Mapping[str, Any], *, is_replay: bool) -> None:
        whole, notes = replay(record), record["notes"]
        self.id, self.file, self.is_replay = file.path.stem, file, is_replay
        self.presenter = presenter(known_name(whole.name, presented_games(), "game"))
        self.memory = memory_mode_in(notes) and self.presenter.memory_mode is not None
        self.game_config = game_config_of(whole.view())
        """The options as the players know them."""
        self.documents = document_names(self.game_config.spec, whole.options)
        players, seats = self.game_config.players, seats_in(notes)
        self.seats = seats if len(seats) == players else [Seat()] * players
        self._record = whole.record()
        self._notes = reseated(notes, notes_on(self.seats), len(self._record["actions"]))
        self._earlier = seats_by_move(self._notes, len(self._record["actions"]))
        self._notes.pop("summary", None)
        self.agents: dict[int, SessionAgent] = {}
        self._lock = Lock()
        self._game = replay(self._record, 0)
        first = Position(self._game.view(), None, self._game.events())
        self._events_read = len(first.events)
        self.positions = [first, *self._played(self._record["actions"])]

    @property
    def moves(self) -> int:
        """How many moves have been played."""
        return len(self.positions) - 1

    @property
    def over(self) -> bool:
        """Whether the game has ended, so that nothing is hidden any more."""
        return self.positions[-1].view.over

    @property
    def hides_past(self) -> bool:
        """Whether memory mode is in force."""
        return self.memory and not (self.over or self.is_replay)

    @property
    def last_person_move(self) -> int:
        """The position that the latest move by a person led to, or 0."""
        if all(seat.bot for seat in self.seats):
            return 0
        movers = ((at, self.positions[at - 1].view.player) for at in range(self.moves, 0, -1))
        return next((at for at, seat in movers if not self.seats[seat].bot), 0)

    def seats_at(self, moves: int) -> list[Seat]:
        """Give who held the seats in a position; nobody, if the record does not say."""
        return self._earlier[moves] if moves < len(self._earlier) else self.seats

    def shown_seats_at(self, moves: int) -> list[Seat]:
        """Give the same, with people in the seats of which nothing is known."""
        held = self.seats_at(moves)
        return held if len(held) == len(self.seats) else [Seat()] * len(self.seats)

    def record(self) -> dict[str, Any]:
        """Give the record, with who played. It holds the hidden set-up."""
        return self._record | {"notes": self._notes}

    def view(self, moves: int) -> View:
        """Give what was public after so many moves."""
        if not 0 <= moves <= self.moves:
            cause = f"this game has positions 0 to {self.moves}, not {moves}."
            raise RefusalError(Code.NO_SUCH_POSITION, cause)
        return self.positions[moves].view

    def check_visible(self, moves: int) -> None:
        """In memory mode, refuse a position from before a person's latest move."""
        self.view(moves)
        if self.hides_past and moves < self.last_person_move - 1:
            cause = "in memory mode, earlier positions are shown once the game is over."
            raise RefusalError(Code.MEMORY_MODE, cause)

    def played_way(self, moves: int, ways: list[Way]) -> int | None:
        """Give the index of the way that was taken from a position, once it is played out."""
        for index, way in enumerate(ways):
            following = self.positions[moves + 1 : moves + 1 + len(way["actions"])]
            if way["actions"] == [position.action for position in following]:
                return index
        return None

    def frame(self, moves: int, *, brief: bool = False) -> dict[str, Any]:
        """Describe a position for the page. `brief` spares the work of listing a bot's ways."""
        view = self.view(moves)
        ways: list[Way] | None = []
        if not view.over:
            ways = None if brief and self.seats[view.player].bot else self.presenter.ways(view)
        state, events = view.state(), self.positions[moves].events
        if self.hides_past and (memory_mode := self.presenter.memory_mode):
            state = memory_mode.state(state)
            if moves < self.last_person_move:
                events = memory_mode.past_events(events)
        played = self.played_way(moves, ways or [])
        frame = {"moves": moves, "events": events, "state": state, "ways": ways, "played": played}
        frame["seats"] = [seat.model_dump() for seat in self.shown_seats_at(moves)]
        return frame | ({"setup": self._record["setup"]} if view.over else {})

    def frame_with_past(self, moves: int) -> dict[str, Any]:
        """Describe a position, with the latest events before it."""
        frame = self.frame(moves)
        earlier = self.positions[max(0, moves - _PAST_EVENTS) : moves]
        past = [event for position in earlier for event in position.events][-_PAST_EVENTS:]
        if self.hides_past and (memory_mode := self.presenter.memory_mode):
            past = memory_mode.past_events(past)
        return frame | {"past": past}

    def frames_after(self, moves: int) -> list[dict[str, Any]]:
        """Describe the positions that follow one."""
        last = min(self.moves, moves + _MOVES_AT_ONCE)
        is_watched = all(seat.bot for seat in self.seats)
        return [self.frame(each, brief=not is_watched) for each in range(moves + 1, last + 1)]

    def save(self) -> None:
        """Store the game as it stands."""
        self._store(self._record, self.positions[-1].view)

    def _store(self, record: dict[str, Any], view: View) -> None:
        summary = {"is_replay": self.is_replay, "over": view.over, "turn": view.state()["turn"]}
        try:
            self.file.write(record | {"notes": self._notes | {"summary": summary}})
        except InputError as error:
            code = Code.STALE_MOVE if isinstance(error, ChangedError) else Code.CANNOT_WRITE
            raise RefusalError(code, str(error)) from None

    def _played(self, actions: Iterable[int]) -> Iterator[Position]:
        for action in actions:
            self._game.play(action)
            events = self._game.events(self._events_read)
            self._events_read += len(events)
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
                self._events_read = len(self._game.events())
            raise
        self._record = record
        self.positions += reached

    def _check_playable(self) -> None:
        if self.is_replay:
            raise RefusalError(Code.IS_REPLAY, "this is a replay. Take over to play on.")

    def play(self, moves: int, action: int | list[int]) -> None:
        """Play a person's move or whole way, chosen when the game had so many moves."""
        self._check_playable()
        with self._lock:
            if moves != self.moves:
                cause = f"that move is for position {moves}, and the game is at {self.moves}."
                raise RefusalError(Code.STALE_MOVE, f"{cause} Reload the page.")
            if not self.over and self.seats[self._game.player].bot:
                raise RefusalError(Code.BOTS_TURN, "it is a bot's turn.")
            with refusing(Code.GAME_OVER if self.over else Code.ILLEGAL_MOVE):
                if isinstance(action, list):
                    ways = self.frame(moves)["ways"]
                    if action not in (way["actions"] for way in ways):
                        raise InputError("those actions are none of this position's ways.")
                self._commit(action if isinstance(action, list) else [action])

    def let_bots_move(self, moves: int, catalog: AgentCatalog, *, single: bool) -> None:
        """Let bots move for a moment, unless they already have since position `moves`."""
        self._check_playable()
        self.check_visible(moves)
        with self._lock, refusing(Code.BOT_FAILED):
            if moves == self.moves:
                self._commit(self._bots_actions(catalog, 1 if single else _MOVES_AT_ONCE))

    def _bots_actions(self, catalog: AgentCatalog, most: int) -> Iterator[int]:
        deadline = time.monotonic() + _SECONDS_AT_ONCE
        for _ in range(most):
            seat = self._game.player
            if self._game.over or not (name := self.seats[seat].bot):
                return
            if seat not in self.agents:
                offered = catalog.or_stand_in(self._game.name, name)
                self.agents[seat] = catalog.make(offered, self.game_config)
            yield self.agents[seat].choose(self._game)
            if time.monotonic() > deadline:
                return
