"""All the game sessions of one server: starting, opening and finding them."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cached_property
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game import Game
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.records import Record
from mazemage.play.web.agents import AgentCatalog, SessionAgent
from mazemage.play.web.forms import BotsTurn, NewGame, Seat, TakeOver, memory_mode_in, seats_in
from mazemage.play.web.game_folder import MAX_GAMES, GameFolder, new_id
from mazemage.play.web.games import presented_games, presenter
from mazemage.play.web.options_form import form_for, game_config_for
from mazemage.play.web.refusals import Code, RefusalError, refusing
from mazemage.play.web.session import GameSession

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
        self._versions: dict[str, tuple[int, int] | None] = {}
        self._lock, self._adding = Lock(), Lock()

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
        return {"games": games, "chosen": chosen, "against": self._against, "limit": MAX_GAMES}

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

    def _save(self, id: str, record: dict[str, Any]) -> None:
        if id in self._versions:
            self.folder.version(id)  # A game deleted while its bot was thinking stays deleted.
        before, self._versions[id] = self._versions.get(id), None
        try:
            self.folder.write(id, record)
            before = self.folder.version(id)
        finally:
            self._versions[id] = before

    def _current(self, id: str) -> GameSession | None:
        """Give the session in memory, unless another server has written its file since."""
        before, version = self._versions.get(id), self.folder.version(id)
        ours = (before, self._versions.get(id))
        return self._sessions.get(id) if version in ours or None in ours else None

    def _from_record(self, id: str, record: Mapping[str, Any], *, is_replay: bool) -> GameSession:
        seats, memory = seats_in(record["notes"]), memory_mode_in(record["notes"])
        return GameSession(id, record, seats, self._save, is_replay=is_replay, memory=memory)

    def session(self, id: str) -> GameSession:
        """Find a game."""
        if session := self._current(id):
            return self._keep(session)
        version = self.folder.version(id)
        record, summary = self.folder.read(id)
        with refusing(Code.DAMAGED_GAME):
            loaded = self._from_record(id, record, is_replay=summary.is_replay)
        with self._adding:
            if session := self._current(id):
                return session
            self._versions[id] = version
            return self._keep(loaded)

    def _add(self, session: GameSession) -> GameSession:
        with self._adding:
            self.folder.make_room()
            session.save()
            return self._keep(session)

    def _start(
        self, record: dict[str, Any], seats: list[Seat], *, memory: bool, seed: int | None = None
    ) -> GameSession:
        session = GameSession(new_id(), record, seats, self._save, memory=memory)
        if len(seats) != session.game_config.players:
            raise InputError(f"{session.game_config.players} seats are needed, not {len(seats)}.")
        for number, seat in enumerate(seats):
            if seat.bot:
                own_seed = None if seed is None else seed ^ number
                session.agents[number] = self.agents.make(seat.bot, session.game_config, own_seed)
        return self._add(session)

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
        return self._add(self._from_record(new_id(), record, is_replay=not resume))

    def take_over(self, session: GameSession, request: TakeOver) -> GameSession:
        """Start a new game from a position of a finished game or of a replay."""
        if not (session.over or session.is_replay):
            cause = "this game is still on, and the end of a copy would give its walls away."
            raise RefusalError(Code.GAME_RUNNING, f"{cause} Finish it, or open its record.")
        if session.view(request.moves).over:
            cause = "the game is over at that point. Step back, then take over."
            raise RefusalError(Code.GAME_OVER, cause)
        record = session.record_until(request.moves)
        return self._start(record, request.seats, memory=session.memory)

    def let_bots_move(self, session: GameSession, request: BotsTurn) -> None:
        """Let the bots of a game move."""
        game_config = session.game_config

        def make_agent(name: str) -> SessionAgent:
            offered = self.agents.or_stand_in(game_config.spec.name, name)
            return self.agents.make(offered, game_config)

        session.let_bots_move(request.moves, make_agent, single=request.single)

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
