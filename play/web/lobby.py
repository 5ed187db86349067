"""All the games of one server: dealing, opening and finding them."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cached_property
from http import HTTPStatus
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game import Game
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.records import Record
from mazemage.play.web.bots import Bot, Bots
from mazemage.play.web.coach import can_review
from mazemage.play.web.forms import BotsTurn, NewGame, RefusalError, Seat, TakeOver, seats_in
from mazemage.play.web.games import presented_games
from mazemage.play.web.offers import form_for, setting_for
from mazemage.play.web.store import MAX_GAMES, Store, new_id
from mazemage.play.web.table import Table

_TABLES_IN_MEMORY = 100


class Lobby:
    """Hands out tables. The disk has them all, and memory those played lately."""

    def __init__(
        self,
        game_config: GameConfig | None = None,
        against: Sequence[Agent | None] = (),
        seed: int | None = None,
    ) -> None:
        self.store, self.bots = Store(), Bots([each for each in against if each])
        self._game_config, self._seed = game_config, seed
        self._against = [each.name if each else None for each in against]
        # Weak, so that a table that a request still holds is never loaded a second time.
        self._tables: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._lately: OrderedDict[str, Table] = OrderedDict()
        self._versions: dict[str, tuple[int, int] | None] = {}
        self._lock, self._adding = Lock(), Lock()

    @cached_property
    def menu(self) -> dict[str, Any]:
        """What the form for a new game offers."""
        games = [
            form_for(game, self._game_config) | {"bots": list(self.bots.on_offer(game).values())}
            for game in presented_games()
        ]
        chosen = self._game_config and self._game_config.spec.name
        return {"games": games, "chosen": chosen, "against": self._against, "limit": MAX_GAMES}

    def warm_up(self) -> None:
        """Load or compile the rules while the player is still reading the first screen."""
        if self._game_config:
            Game(self._game_config, 0)

    def _keep(self, table: Table) -> Table:
        with self._lock:
            self._tables[table.id] = self._lately[table.id] = table
            self._lately.move_to_end(table.id)
            if len(self._lately) > _TABLES_IN_MEMORY:
                self._lately.popitem(last=False)
        return table

    def _save(self, id: str, record: dict[str, Any]) -> None:
        if id in self._versions:
            self.store.version(id)  # A game deleted while its bot was thinking stays deleted.
        before, self._versions[id] = self._versions.get(id), None
        try:
            self.store.write(id, record)
            before = self.store.version(id)
        finally:
            self._versions[id] = before

    def _current(self, id: str) -> Table | None:
        """Give the table in memory, unless another server has written its file since."""
        before, version = self._versions.get(id), self.store.version(id)
        ours = (before, self._versions.get(id))
        return self._tables.get(id) if version in ours or None in ours else None

    def table(self, id: str) -> Table:
        """Find a game."""
        if table := self._current(id):
            return self._keep(table)
        version = self.store.version(id)
        record, summary = self.store.read(id)
        loaded = Table(
            id, record, seats_in(record["notes"]), self._save, is_replay=summary.is_replay
        )
        with self._adding:
            if table := self._current(id):
                return table
            self._versions[id] = version
            return self._keep(loaded)

    def _add(self, table: Table) -> Table:
        with self._adding:
            self.store.make_room()
            table.save()
            return self._keep(table)

    def _seated(self, record: dict[str, Any], seats: list[Seat], seed: int | None = None) -> Table:
        table = Table(new_id(), record, seats, self._save)
        if len(seats) != table.game_config.players:
            raise InputError(f"{table.game_config.players} seats are needed, not {len(seats)}.")
        for number, seat in enumerate(seats):
            if seat.bot:
                own_seed = None if seed is None else seed ^ number
                table.bots[number] = self.bots.seat(seat.bot, table.game_config, own_seed)
        return self._add(table)

    def deal(self, wish: NewGame) -> Table:
        """Start a game."""
        seed = self._seed if wish.seed is None else wish.seed
        game = Game(setting_for(wish, self._game_config), seed)
        table = self._seated(game.record(), wish.seats, seed)
        # Only once: the first game's end would give the next one's walls away.
        self._seed = None
        return table

    def rematch(self, table: Table) -> Table:
        """Deal again for the same players. A fixed maze, being a secret, is not carried over."""
        seats = [
            seat.model_copy(update={"bot": self._playing_for(table, seat.bot)})
            if seat.bot
            else seat
            for seat in table.seats
        ]
        return self._seated(Game(table.game_config, None).record(), seats)

    def open_record(self, data: Mapping[str, Any], *, resume: bool = False) -> Table:
        """Store a record, to be stepped through or played on."""
        record = Record.check(data, Source("record"))
        seats = seats_in(record.notes)
        return self._add(
            Table(new_id(), record.model_dump(), seats, self._save, is_replay=not resume)
        )

    def take_over(self, table: Table, wish: TakeOver) -> Table:
        """Start a new game from a position of a finished game or of a replay."""
        if not (table.over or table.is_replay):
            cause = "this game is still on, and the end of a copy would give its walls away."
            raise RefusalError(HTTPStatus.CONFLICT, f"{cause} Finish it, or open its record.")
        if table.view(wish.moves).over:
            raise InputError("the game is over at that point. Step back, then take over.")
        return self._seated(table.record_until(wish.moves), wish.seats)

    def _playing_for(self, table: Table, name: str) -> str:
        """Name a seat's bot; or a middling one, where this server was not given the user's own."""
        offers = self.bots.on_offer(table.game_config.spec.name)
        levels = [each for each, offer in offers.items() if offer["level"]]
        return name if name in offers else levels[len(levels) // 2]

    def let_bots_move(self, table: Table, wish: BotsTurn) -> None:
        """Let the bots of a table move."""

        def seat_bot(name: str) -> Bot:
            return self.bots.seat(self._playing_for(table, name), table.game_config)

        table.let_bots_move(wish.moves, seat_bot, single=wish.single)

    def describe(self, table: Table) -> dict[str, Any]:
        """Give all that the page needs to show a game."""
        game_config = table.game_config
        named = {
            seat.bot for seat in table.seats if seat.bot and not (table.is_replay or table.over)
        }
        stand_ins = [other for name in named if (other := self._playing_for(table, name)) != name]
        return {
            "id": table.id,
            "game": game_config.spec.name,
            "options": game_config.options.in_full(),
            "seats": [seat.model_dump() for seat in table.seats],
            "stand_in": stand_ins[0] if stand_ins else None,
            "is_replay": table.is_replay,
            "can_review": can_review(game_config),
            "scene": table.presenter.scene(game_config.options),
            "frame": table.frame_with_past(table.moves),
        }
