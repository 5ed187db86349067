"""What the adapters share: spaces, masks, rendering, and the checks on actions and seeds."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, known_name, quoted, whole_number
from mazemage.common.io.schema import MAX_SEED
from mazemage.common.locks import locked
from mazemage.envs.adapters.arguments import EnvArguments
from mazemage.envs.core.batch import Batch, EnvBatch
from mazemage.envs.core.game import View, draw_slot, legal_in_words
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views
from mazemage.envs.engine.rng import checked_seed

RENDER_MODES = ["human", "ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}
SPACE_LABEL = "mazemage_observation"
"""An attribute of our spaces. A model keeps its space, and two observations can share a shape."""
PLAIN_INTEGERS = (int, np.int64, np.int32)
"""The types of action that a single env takes without `action_array`."""
NO_GAME = "no game is in progress: call reset()."
_ASSIGNED_GENERATOR = -1
"""Gymnasium's `np_random_seed` once the user has assigned `np_random`."""


def observation_space(game_config: GameConfig, observation: str) -> spaces.Box:
    """Give the space of one observation."""
    name = game_config.spec.observation_name(observation)
    lows = game_config.spec.observation(name).lows(game_config.rules)
    space = spaces.Box(lows, np.ones_like(lows), dtype=np.float32)
    setattr(space, SPACE_LABEL, (game_config.spec.name, name))
    return space


def action_space(game_config: GameConfig) -> "spaces.Discrete[np.int64]":
    """Give the space of one action."""
    return spaces.Discrete(len(game_config.spec.actions))


def action_array(actions: Any, count: int) -> Array:
    """Check that there is one whole number for each game, and give them as the engine wants."""
    given = np.asarray(actions)
    kind = given.dtype.kind
    whole = kind in "iu" or (kind == "f" and np.array_equal(given, given.round()))
    if given.size != count or not whole:
        wanted = "a whole number" if count == 1 else f"{count} whole numbers, one for each env"
        found = quoted(actions) if given.size == 1 else f"{given.dtype} of shape {given.shape}"
        raise InputError(f"an action must be {wanted}, not {found}.")
    return (given.clip(-1, 2**15) if kind == "f" else given).astype(np.int64).reshape(count)


def refuse_illegal(batch: Batch, actions: Array) -> None:
    """Raise before anything is played if a game that goes on is given an illegal action."""
    legal = batch.public["legal"]
    allowed = (actions >= 0) & (legal >> actions.clip(0, 63) & 1 == 1)
    for slot in np.flatnonzero(~allowed & (legal != 0))[:1].tolist():
        where = f" in env {slot}" if batch.size > 1 else ""
        cause = f"action {actions[slot]} is not legal now{where}."
        raise InputError(f"{cause} {legal_in_words(batch.view(slot))}")


def masks_of(views: Views) -> Array:
    """Give legal actions as booleans. A game that is over takes one more step, with action 0."""
    masks = views.masks()
    masks[:, 0] |= views.over
    return masks


def _game_seed(seed: Any) -> int:
    """Gymnasium allows seeds of any size: Minari's have 64 bits, and `np_random_seed` 128."""
    return checked_seed(seed & MAX_SEED if isinstance(seed, int) and seed > MAX_SEED else seed)


def _checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else known_name(mode, RENDER_MODES, "render_mode")


class Adapter:
    """An env's games, its seeds and its rendering."""

    np_random: Any
    np_random_seed: Any

    def __init__(self, games: EnvBatch, arguments: EnvArguments) -> None:
        self._games, self._arguments, self._lock = games, arguments, games.lock
        on_illegal = known_name(arguments.on_illegal, ("random", "raise"), "on_illegal")
        self._raises = on_illegal == "raise"
        self.render_mode = _checked_render_mode(arguments.render_mode)
        self._started = self._seeded = False
        self._spec: EnvSpec | None = None
        # Not a `cached_property`, which would slow down every attribute of the env.
        self._bound: Any = None

    def __getstate__(self) -> dict[str, Any]:
        # It holds addresses, which mean nothing to a copy.
        return vars(self) | {"_bound": None}

    @property
    def spec(self) -> EnvSpec | None:
        """What `gymnasium.make` needs to make this env again."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        # Gymnasium deep-copies a spec, and an SB3 model cannot be copied.
        if spec and "opponent" in spec.kwargs:
            opponent = self._arguments.opponents.argument
            spec = replace(spec, kwargs=spec.kwargs | {"opponent": opponent})
        self._spec = spec

    def _require_reset(self) -> None:
        if not self._started:
            raise ResetNeeded(NO_GAME)

    def _seeds(self, seed: Any) -> Array | None:
        """Give each game its seed: `seed + i`, or from a list. None continues its sequence."""
        games, seeded = self._games, self._seeded
        if seed is None and seeded:
            return None
        if not isinstance(seed, list | tuple) and np.ndim(seed) == 0:
            return (_game_seed(seed) + games.slots) & MAX_SEED
        if len(seed) != games.size:
            raise InputError(f"{games.size} seeds are needed, one for each env, not {len(seed)}.")
        pairs = zip(seed, games.episodes["next_seed"], strict=True)
        chosen = [later if own is None and seeded else _game_seed(own) for own, later in pairs]
        return np.array(chosen, np.int64)

    def _seed_from_np_random(self) -> int | None:
        """Give the seed that `np_random` implies for a reset that has none, as in Gymnasium."""
        if self.np_random_seed == _ASSIGNED_GENERATOR:
            return int(self.np_random.integers(MAX_SEED))
        return None if self._seeded else int(self.np_random_seed)

    def _finish_call(self) -> None:
        self._started = self._seeded = True
        if self.render_mode == "human":
            self.render()

    @locked
    def view(self, index: int = 0) -> View:
        """Give a copy of one game's public state."""
        self._require_reset()
        return self._games.view(whole_number(index, "index", 0, self._games.size - 1))

    @locked
    def snapshot(self) -> Any:
        """Copy the whole state, with hidden walls, coming rolls and the opponents' memories."""
        self._require_reset()
        return self._games.snapshot()

    def render(self) -> Any:
        """Render the game in `render_mode`: `human` prints the text."""
        return self._render(0)

    @locked
    def _render(self, slot: int) -> Any:
        if (mode := _checked_render_mode(self.render_mode)) is None:
            warnings.warn('nothing is rendered: make the env with a "render_mode".', stacklevel=4)
            return None
        self._require_reset()
        games, reveal = self._games, self._arguments.reveal
        if mode != "human":
            return draw_slot(games.game_config, games, slot, mode, reveal=reveal)
        from mazemage.common.drawing.ansi import show

        show(draw_slot(games.game_config, games, slot, "ansi", reveal=reveal))
        return None
