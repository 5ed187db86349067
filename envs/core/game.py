"""One game: its public `View`, and the `Game` that can be played and recorded."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted, whole_number
from mazemage.common.io.schema import FORMAT
from mazemage.common.locks import CopyableLock, locked
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import DEFAULT_OBSERVATION
from mazemage.envs.core.views import Views
from mazemage.envs.engine.batch import NOT_A_SNAPSHOT, EngineBatch, Snapshot
from mazemage.envs.engine.bits import members
from mazemage.envs.engine.rng import checked_seed
from mazemage.envs.engine.state import MAX_EVENTS, NOTHING, ROLL_EVENT, Status


class _Identity:
    """Stands for one line of play, so that agents can keep their state for it."""


class View:
    """What all players know of one game. This is what an agent's own code is handed."""

    def __init__(self, game_config: GameConfig, public: Array) -> None:
        self._game_config, self._public = game_config, public
        self._identity = _Identity()
        self._lock = CopyableLock()

    @property
    def _hidden(self) -> Array | None:
        return None

    @property
    def name(self) -> str:
        """The name of the game."""
        return self._game_config.spec.name

    @property
    def options(self) -> dict[str, Any]:
        """Every option in force."""
        options: dict[str, Any] = self._game_config.options.in_full()
        return options

    @property
    def player(self) -> int:
        """The seat that decides now; at the end, the one that moved last."""
        with self._lock:
            return int(self._public[0]["player"])

    @property
    def over(self) -> bool:
        """Whether the game has ended or been cut off."""
        with self._lock:
            return bool(self._public[0]["status"] != Status.RUNNING.value)

    @property
    def winners(self) -> list[int]:
        """Seats in finishing order; empty until somebody has won. With `end: all`, every seat."""
        with self._lock:
            places = self._public[0]["place"].tolist()
        return sorted((seat for seat, place in enumerate(places) if place), key=places.__getitem__)

    def legal_actions(self) -> list[int]:
        """List the action ids that may be played now."""
        with self._lock:
            return members(self._public[0]["legal"])

    def action_name(self, action: int) -> str:
        """Name an action id."""
        names = self._game_config.spec.actions
        return names[whole_number(action, "an action", 0, len(names) - 1)]

    @locked
    def state(self) -> dict[str, Any]:
        """Give all that is public, JSON-ready."""
        spec = self._game_config.spec
        game = spec.public.at(self._public)
        shared = {
            "game": self.name,
            "player": game.player,
            "turn": game.turn,
            "over": self.over,
            "winners": self.winners,
        }
        return shared | spec.describe(game, self._game_config.options)

    @locked
    def observe(self, seat: int | None = None, observation: str = DEFAULT_OBSERVATION) -> Array:
        """Give an observation for a seat, by default the one that decides."""
        seats = np.array([self.player if seat is None else self._game_config.seat(seat)])
        views = Views(self._game_config, self._public, hidden=self._hidden)
        row: Array = views.observe(observation, seats)[0]
        return row

    def render(self, mode: str = "ansi") -> Any:
        """Draw what is known, as coloured text (`ansi`) or as an image (`rgb_array`)."""
        return self._draw(mode, None)

    def _draw(self, mode: str, setup: dict[str, Any] | None) -> Any:
        if mode not in ("ansi", "rgb_array"):
            raise InputError(f'mode must be "ansi" or "rgb_array", not {quoted(mode)}.')
        renderer = self._game_config.spec.render_module("text" if mode == "ansi" else "picture")
        return renderer.draw(self.state(), self._game_config.options, setup)

    @locked
    def imagine(self, seed: int | None = None) -> "Game":
        """Draw a full game that agrees with all that is public here, to search in."""
        game_config = self._game_config.public
        game = Game(game_config, seed)
        game._batch.public[...] = self._public
        game._batch.hidden[...] = game_config.compiled.sample_hidden(self._public, game._seed)
        game._history = _History([], [], [], [], complete=False)
        return game


@dataclass
class _History:
    fixed_rolls: list[int]
    rolls: list[int]
    actions: list[int]
    events: list[tuple[int, int, int, int]]
    complete: bool = True

    def copy(self) -> "_History":
        lists = self.rolls[:], self.actions[:], self.events[:]
        return _History(self.fixed_rolls, *lists, complete=self.complete)


@dataclass(frozen=True)
class GameSnapshot:
    """A game at one moment, for `Game.restore`."""

    _batch: Snapshot
    _history: _History


class Game(View):
    """One game, played action by action. Make one with `mazemage.new_game`."""

    def __init__(
        self, game_config: GameConfig, seed: int | None, rolls: Sequence[int] = ()
    ) -> None:
        self._batch = EngineBatch(game_config.compiled, 1)
        super().__init__(game_config, self._batch.public)
        if not isinstance(rolls, Collection):
            raise InputError(f"rolls must be a list, such as [3, 1], not {quoted(rolls)}.")
        for roll in rolls:
            if isinstance(roll, bool) or roll not in game_config.spec.die:
                faces = ", ".join(map(str, sorted(set(game_config.spec.die))))
                raise InputError(f"rolls: the die has no face {quoted(roll)}, only {faces}.")
        self._history = _History([int(roll) for roll in rolls], [], [], [])
        self._batch.log["enabled"] = True
        self._fix_next_roll()
        self._batch.reset_games(np.array([checked_seed(seed)]), self._batch.slots)
        self._roll_until_decision()

    @property
    def _seed(self) -> int:
        return int(self._batch.episodes["seed"][0])

    @property
    def _hidden(self) -> Array:
        return self._batch.hidden

    def _fix_next_roll(self) -> None:
        fixed, used = self._history.fixed_rolls, len(self._history.rolls)
        self._batch.log["fixed_roll"] = fixed[used] if used < len(fixed) else 0

    def _roll_until_decision(self) -> None:
        """Move the log's events to the history, and roll until a choice is due or the game ends."""
        log, game = self._batch.log[0], self._public[0]
        columns = [log[name] for name in ("kind", "seat", "cell", "value")]
        while True:
            if log["length"] > MAX_EVENTS:
                raise InputError(f"the game logged over {MAX_EVENTS} events in one call of play.")
            events = list(zip(*(each[: log["length"]].tolist() for each in columns), strict=True))
            log["length"] = 0
            self._history.events += events
            self._history.rolls += [value for kind, _, _, value in events if kind == ROLL_EVENT]
            if game["legal"] or game["status"] != Status.RUNNING.value:
                return
            self._fix_next_roll()
            self._batch.play_first_game(NOTHING)

    @locked
    def play(self, action: int) -> None:
        """Play a legal action. Any other raises `ValueError` and changes nothing."""
        if self.over:
            raise InputError("the game is over, so no action is legal.")
        legal = self.legal_actions()
        if isinstance(action, bool) or not hasattr(action, "__index__") or action not in legal:
            raise InputError(f"action {quoted(action)} is not legal now. {legal_in_words(self)}")
        self._history.actions.append(int(action))
        self._batch.play_first_game(int(action))
        self._roll_until_decision()

    @locked
    def events(self, start: int = 0) -> list[dict[str, Any]]:
        """List what has happened, from event number `start` on. All of it is public."""
        describe, options = self._game_config.spec.describe_event, self._game_config.options
        return [
            {"seat": seat} | describe(kind, cell, value, options)
            for kind, seat, cell, value in self._history.events[start:]
        ]

    @locked
    def view(self) -> View:
        """Give a copy of what is public now, with nothing hidden behind it."""
        return View(self._game_config.public, self._public.copy())

    @locked
    def render(self, mode: str = "ansi", *, reveal: bool = False) -> Any:
        """Draw the game as coloured text or as an image. `reveal` shows all walls."""
        return self._draw(mode, setup_of(self) if reveal else None)

    @locked
    def record(self) -> dict[str, Any]:
        """Give all that `mazemage.replay` needs, JSON-ready. It holds the hidden set-up."""
        if not self._history.complete:
            raise InputError("an imagined game has no past, so it has no record.")
        record = {
            "format": FORMAT,
            "game": self.name,
            "seed": self._seed,
            "options": self.options,
            "setup": setup_of(self),
            "rolls": self._history.rolls[:],
            "actions": self._history.actions[:],
        }
        coming = self._history.fixed_rolls[len(self._history.rolls) :]
        return record | ({"staged_rolls": coming} if coming else {})

    @locked
    def snapshot(self) -> GameSnapshot:
        """Save this moment, hidden state and coming rolls included."""
        return GameSnapshot(self._batch.snapshot(), self._history.copy())

    @locked
    def restore(self, snapshot: GameSnapshot) -> None:
        """Go to a saved moment of a game with the same options. Agents meet it as a new game."""
        if not isinstance(snapshot, GameSnapshot):
            raise InputError(NOT_A_SNAPSHOT)
        self._batch.restore(snapshot._batch)
        self._history = snapshot._history.copy()
        self._identity = _Identity()

    def __copy__(self) -> "Game":
        with self._lock:
            return deepcopy(self)


def views_of(view: View) -> Views:
    """Copy what is public in one game, in the form that batched code reads."""
    with view._lock:
        return Views(view._game_config.public, view._public.copy())


def game_config_of(view: View) -> GameConfig:
    """Give a game's options. For a `Game` they include its fixed set-up, which is hidden."""
    return view._game_config


def setup_of(game: Game) -> dict[str, Any]:
    """Give a game's hidden set-up as a record holds it. An imagined game has one too."""
    with game._lock:
        return _describe_setup(game._game_config, game._batch, 0)


def legal_in_words(view: View) -> str:
    """List the legal actions for an error message."""
    choices = (f"{action} ({view.action_name(action)})" for action in view.legal_actions())
    return f"Legal are: {', '.join(choices)}."


def _describe_setup(game_config: GameConfig, batch: EngineBatch, slot: int) -> dict[str, Any]:
    spec = game_config.spec
    own = spec.describe_setup(spec.hidden.at(batch.hidden, slot), game_config.options)
    return {"first": int(batch.public[slot]["first"])} | own


def draw_slot(
    game_config: GameConfig, batch: EngineBatch, slot: int, mode: str, *, reveal: bool
) -> Any:
    """Draw one game of a batch."""
    view = View(game_config, batch.public[slot : slot + 1])
    return view._draw(mode, _describe_setup(game_config, batch, slot) if reveal else None)
