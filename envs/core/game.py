"""One game: its public `View`, and the `Game` that can be played and recorded."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from mazemage.envs.core import loops
from mazemage.envs.core.batch import Batch, Snapshot, checked_seed
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.flow import NOTHING, ROLL_EVENT, Status
from mazemage.envs.core.loops import address_of
from mazemage.envs.core.machine import members
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, Setting
from mazemage.envs.core.views import Views
from mazemage.envs.files.errors import InputError, quoted, whole_number
from mazemage.envs.files.schema import FORMAT


class _Identity:
    """Stands for one line of play, so that agents can keep a memory of it."""


class View:
    """What all players know of one game. This is what an agent's own code is handed."""

    def __init__(self, setting: Setting, public: Array) -> None:
        self._setting = setting
        self._views = Views(setting, public)
        self._identity = _Identity()

    @property
    def _flow(self) -> Any:
        return self._views.public[0]["flow"]

    def _truth(self) -> Array:
        raise InputError("an unfair agent needs the game itself, not a view of it.")

    @property
    def name(self) -> str:
        """The name of the game."""
        return self._setting.spec.name

    @property
    def options(self) -> dict[str, Any]:
        """Every option in force."""
        options: dict[str, Any] = self._setting.options.in_full()
        return options

    @property
    def player(self) -> int:
        """The seat that decides now; at the end, the one that moved last."""
        return int(self._flow["player"])

    @property
    def over(self) -> bool:
        """Whether the game has ended or been cut off."""
        return bool(self._flow["status"] != Status.RUNNING.value)

    @property
    def winners(self) -> list[int]:
        """Seats in finishing order; empty until somebody has won."""
        places = self._flow["place"].tolist()
        return sorted((seat for seat, place in enumerate(places) if place), key=places.__getitem__)

    def legal_actions(self) -> list[int]:
        """List the action ids that may be played now."""
        return members(self._flow["legal"])

    def action_name(self, action: int) -> str:
        """Name an action id."""
        names = self._setting.spec.actions
        return names[whole_number(action, "an action", 0, len(names) - 1)]

    def state(self) -> dict[str, Any]:
        """Give all that is public, JSON-ready."""
        shared = {
            "game": self.name,
            "player": self.player,
            "turn": int(self._flow["turn"]),
            "over": self.over,
            "winners": self.winners,
        }
        return shared | self._setting.spec.describe(self._views.public[0], self._setting.options)

    def observe(self, seat: int | None = None, observation: str = DEFAULT_OBSERVATION) -> Array:
        """Give an observation for a seat, by default the one that decides."""
        seats = np.array([self.player if seat is None else self._setting.seat(seat)])
        row: Array = self._views.observe(observation, seats)[0]
        return row

    def render(self, mode: str = "ansi") -> Any:
        """Draw what is known, as coloured text (`ansi`) or as an image (`rgb_array`)."""
        return self._draw(mode, None)

    def _draw(self, mode: str, setup: dict[str, Any] | None) -> Any:
        if mode not in ("ansi", "rgb_array"):
            raise InputError(f'mode must be "ansi" or "rgb_array", not {quoted(mode)}.')
        artist = self._setting.spec.module("text" if mode == "ansi" else "picture")
        return artist.draw(self.state(), self._setting.options, setup)

    def imagine(self, seed: int | None = None) -> "Game":
        """Draw a full game that agrees with all that is public here, to search in."""
        game = Game(self._setting.public, seed)
        batch = game._batch
        batch.public[...] = self._views.public
        batch.hidden[...] = np.zeros_like(batch.hidden)
        rows = map(address_of, (batch.setting.rules, batch.public, batch.hidden))
        loops.imagine_game(batch.setting.spec.hooks["imagine"].address, *rows, game._seed)  # type: ignore[call-arg]
        game._past = _Past([], [], [], [], whole=False)
        return game


@dataclass
class _Past:
    staged_rolls: list[int]
    rolls: list[int]
    actions: list[int]
    events: list[tuple[int, int, int, int]]
    whole: bool = True

    def copy(self) -> "_Past":
        lists = self.rolls[:], self.actions[:], self.events[:]
        return _Past(self.staged_rolls, *lists, whole=self.whole)


@dataclass(frozen=True)
class GameSnapshot:
    """A game at one moment, for `Game.restore`."""

    _batch: Snapshot
    _past: _Past


class Game(View):
    """One game, played action by action. Make one with `mazemage.new_game`."""

    def __init__(self, setting: Setting, seed: int | None, rolls: Sequence[int] = ()) -> None:
        self._batch = Batch(setting, 1)
        super().__init__(setting, self._batch.public)
        if not isinstance(rolls, Collection):
            raise InputError(f"rolls must be a list, such as [3, 1], not {quoted(rolls)}.")
        for roll in rolls:
            if isinstance(roll, bool) or roll not in setting.spec.die:
                faces = ", ".join(map(str, sorted(set(setting.spec.die))))
                raise InputError(f"rolls: the die has no face {quoted(roll)}, only {faces}.")
        self._past = _Past([int(roll) for roll in rolls], [], [], [])
        self._batch.journal["kept"] = True
        self._stage_roll()
        self._batch.deal(np.array([checked_seed(seed)]))
        self._go_on()

    @property
    def _seed(self) -> int:
        return int(self._batch.tables["seed"][0])

    def _truth(self) -> Array:
        return self._batch.hidden.copy()

    def _stage_roll(self) -> None:
        staged, used = self._past.staged_rolls, len(self._past.rolls)
        self._batch.journal["staged_roll"] = staged[used] if used < len(staged) else 0

    def _go_on(self) -> None:
        """Read the journal, and roll until somebody has a choice or the game is over."""
        journal, flow = self._batch.journal[0], self._flow
        columns = [journal[name] for name in ("kind", "seat", "cell", "value")]
        while True:
            events = list(
                zip(*(each[: journal["length"]].tolist() for each in columns), strict=True)
            )
            journal["length"] = 0
            self._past.events += events
            self._past.rolls += [value for kind, _, _, value in events if kind == ROLL_EVENT]
            if flow["legal"] or flow["status"] != Status.RUNNING.value:
                return
            self._stage_roll()
            loops.play_unchecked(self._batch.desk, NOTHING)

    def play(self, action: int) -> None:
        """Play a legal action. Any other raises `ValueError` and changes nothing."""
        if self.over:
            raise InputError("the game is over, so no action is legal.")
        legal = self.legal_actions()
        if isinstance(action, bool) or not hasattr(action, "__index__") or action not in legal:
            choices = ", ".join(f"{each} ({self.action_name(each)})" for each in legal)
            raise InputError(f"action {quoted(action)} is not legal now. Legal are: {choices}.")
        self._past.actions.append(int(action))
        loops.play_unchecked(self._batch.desk, int(action))
        self._go_on()

    def events(self, start: int = 0) -> list[dict[str, Any]]:
        """Tell what has happened, from event number `start` on. All of it is public."""
        describe, options = self._setting.spec.describe_event, self._setting.options
        return [
            {"seat": seat} | describe(kind, cell, value, options)
            for kind, seat, cell, value in self._past.events[start:]
        ]

    def view(self) -> View:
        """Give a copy of what is public now, with nothing hidden behind it."""
        return View(self._setting.public, self._batch.public.copy())

    def render(self, mode: str = "ansi", *, reveal: bool = False) -> Any:
        """Draw the game as coloured text or as an image. `reveal` shows all walls."""
        return self._draw(mode, setup_of(self._batch, 0) if reveal else None)

    def record(self) -> dict[str, Any]:
        """Give all that `mazemage.replay` needs, JSON-ready. It holds the hidden set-up."""
        if not self._past.whole:
            raise InputError("an imagined game has no past, so it has no record.")
        record = {
            "format": FORMAT,
            "game": self.name,
            "seed": self._seed,
            "options": self.options,
            "setup": setup_of(self._batch, 0),
            "rolls": self._past.rolls[:],
            "actions": self._past.actions[:],
        }
        coming = self._past.staged_rolls[len(self._past.rolls) :]
        return record | ({"staged_rolls": coming} if coming else {})

    def snapshot(self) -> GameSnapshot:
        """Save this moment, hidden state and coming rolls included."""
        return GameSnapshot(self._batch.snapshot(), self._past.copy())

    def restore(self, snapshot: GameSnapshot) -> None:
        """Go to a saved moment of a game with the same options. Agents meet it as a new game."""
        self._batch.restore(snapshot._batch)
        self._past = snapshot._past.copy()
        self._identity = _Identity()

    def __copy__(self) -> "Game":
        return deepcopy(self)


def setup_of(batch: Batch, slot: int) -> dict[str, Any]:
    """Give the hidden set-up of one game of a batch, as a record holds it."""
    own = batch.setting.spec.describe_setup(batch.hidden[slot], batch.setting.options)
    return {"first": int(batch.public[slot]["flow"]["first"])} | own


def draw_slot(batch: Batch, slot: int, mode: str, *, reveal: bool) -> Any:
    """Draw one game of a batch."""
    view = View(batch.setting, batch.public[slot : slot + 1])
    return view._draw(mode, setup_of(batch, slot) if reveal else None)
