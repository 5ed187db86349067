"""All the game sessions of one server: starting, opening and finding them."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cached_property
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from mazemage.common.errors import InputError, known_name
from mazemage.common.io.documents import Source
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game import Game
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.records import Record, replay
from mazemage.play.record_file import RecordFile
from mazemage.play.web.agents import AgentCatalog
from mazemage.play.web.forms import SEATING_NOTES, NewGame, Seat, TakeOver, notes_on, reseated
from mazemage.play.web.game_folder import GameFolder
from mazemage.play.web.games import presented_games, presenter
from mazemage.play.web.options_form import fields_of, form_for, game_config_for
from mazemage.play.web.refusals import Code, RefusalError
from mazemage.play.web.session import GameSession

MAX_MOVES = 50_000
"""In a record that is opened."""
_SESSIONS_IN_MEMORY = 100


class SessionManager:
    """Hands out game sessions. The disk has them all, and memory those played lately."""

    def __init__(
        self,
        game_config: GameConfig | None = None,
        against: Sequence[Agent | None] = (),
        seed: int | None = None,
    ) -> None:
        self.folder, self.agents = GameFolder(), AgentCatalog([each for each in against if each])
        self._game_config, self._seed = game_config, seed
        self._against = [each.name if each else None for each in against]
        # Weak, so that a session that a request still holds is never loaded a second time.
        self._sessions: WeakValueDictionary[str, GameSession] = WeakValueDictionary()
        self._recent: OrderedDict[str, GameSession] = OrderedDict()
        self._lock, self._loading = Lock(), Lock()

    @cached_property
    def menu(self) -> dict[str, Any]:
        """What the form for a new game offers."""
        games = [
            form_for(game, self._game_config)
            | {
                "bots": list(self.agents.on_offer(game).values()),
                "stand_in": self.agents.stand_in(game),
            }
            for game in presented_games()
        ]
        chosen = self._game_config and self._game_config.spec.name
        return {"games": games, "chosen": chosen, "against": self._against, "limit": None}

    def menu_at(self, game: str, size: int) -> dict[str, Any]:
        """Give what a game's part of the menu has instead on one size of board."""
        name = known_name(game, presented_games(), "game")
        alone = GameConfig(name, {"size": size, "players": 1})
        defaults = alone.options.in_full() | {"players": GameConfig(name).players}
        fields = fields_of(alone.spec, {"size": size})
        return {
            "fields": [field | {"default": defaults.get(field["name"])} for field in fields],
            "bots": list(self.agents.able_to_play(GameConfig(name, {"size": size}))),
        }

    def warm_up(self) -> None:
        """Load or compile the rules while the player is still reading the first screen."""
        if self._game_config:
            Game(self._game_config, 0)

    def _keep(self, session: GameSession) -> GameSession:
        with self._lock:
            self._sessions[session.id] = self._recent[session.id] = session
            self._recent.move_to_end(session.id)
            if len(self._recent) > _SESSIONS_IN_MEMORY:
                self._recent.popitem(last=False)
        return session

    def _current(self, id: str) -> GameSession | None:
        """Give the session in memory, unless another program has written its file since."""
        session = self._sessions.get(id)
        return session if session and session.file.is_current() else None

    def session(self, id: str) -> GameSession:
        """Find a game."""
        if session := self._current(id):
            return self._keep(session)
        file = RecordFile(self.folder.path_of(id))
        record, summary = self.folder.read(id)
        try:
            loaded = GameSession(file, record, is_replay=summary.is_replay)
        except InputError as error:
            self.folder.unplayable[id] = file
            raise RefusalError(Code.DAMAGED_GAME, str(error)) from None
        with self._loading:
            return self._keep(self._current(id) or loaded)

    def _start(
        self, record: dict[str, Any], seats: list[Seat], *, memory: bool, seed: int | None = None
    ) -> GameSession:
        seating = notes_on(seats, memory=memory)
        notes = reseated(record.get("notes", {}), seating, len(record["actions"]))
        session = GameSession(self.folder.new_file(), record | {"notes": notes}, is_replay=False)
        if len(seats) != session.game_config.players:
            raise InputError(f"{session.game_config.players} seats are needed, not {len(seats)}.")
        for number, seat in enumerate(seats):
            if seat.bot:
                own_seed = None if seed is None else seed ^ number
                session.agents[number] = self.agents.make(seat.bot, session.game_config, own_seed)
        session.save()
        return self._keep(session)

    def create(self, request: NewGame) -> GameSession:
        """Start a game."""
        seed = self._seed if request.seed is None else request.seed
        game = Game(game_config_for(request, self._game_config), seed)
        if request.memory and not presenter(game.name).memory_mode:
            raise InputError(f'{game.name} has no memory mode. Leave out "memory".')
        session = self._start(game.record(), request.seats, memory=request.memory, seed=seed)
        # Only once: the first game's end would give the next one's walls away.
        self._seed = None
        return session

    def rematch(self, session: GameSession) -> GameSession:
        """Start anew with the same players. A fixed maze is known by then, so it is left out."""
        game = Game(session.game_config, None)
        seats = [
            seat.model_copy(update={"bot": self.agents.or_stand_in(game.name, seat.bot)})
            if seat.bot
            else seat
            for seat in session.seats
        ]
        return self._start(game.record(), seats, memory=session.memory)

    def open_record(self, data: Mapping[str, Any], *, resume: bool = False) -> GameSession:
        """Store a record, to be stepped through or played on."""
        record = Record.check(data, Source("record")).model_dump()
        if len(record["actions"]) > MAX_MOVES:
            cause = f"the page opens records of up to {MAX_MOVES:,} moves."
            raise RefusalError(Code.RECORD_TOO_LONG, cause, max=MAX_MOVES)
        session = GameSession(self.folder.new_file(), record, is_replay=not resume)
        session.save()
        return self._keep(session)

    def take_over(self, session: GameSession, request: TakeOver) -> GameSession:
        """Start a new game from a position of a finished game or of a replay."""
        if not (session.over or session.is_replay):
            cause = "this game is still on, and the end of a copy would give its walls away."
            raise RefusalError(Code.GAME_RUNNING, f"{cause} Finish it, or open its record.")
        if session.view(request.moves).over:
            cause = "the game is over at that point. Step back, then take over."
            raise RefusalError(Code.GAME_OVER, cause)
        record = replay(session.record(), request.moves).record()
        record.pop("staged_rolls", None)
        notes = session.record()["notes"]
        record["notes"] = {key: notes[key] for key in notes.keys() & SEATING_NOTES}
        return self._start(record, request.seats, memory=session.memory)

    def describe(self, session: GameSession) -> dict[str, Any]:
        """Give all that the page needs to show a game."""
        game_config = session.game_config
        game = game_config.spec.name
        offered = self.agents.on_offer(game)
        lacks_agent = any(seat.bot and seat.bot not in offered for seat in session.seats)
        is_running = not (session.is_replay or session.over)
        return {
            "id": session.id,
            "game": game,
            "options": game_config.options.in_full(),
            "documents": session.documents,
            "memory": session.memory,
            "seats": [seat.model_dump() for seat in session.seats],
            "stand_in": self.agents.stand_in(game) if lacks_agent and is_running else None,
            "is_replay": session.is_replay,
            "can_review": session.presenter.turns_after is not None,
            "last_person_move": session.last_person_move,
            "scene": session.presenter.scene(game_config.options),
            "frame": session.frame_with_past(session.moves),
        }
