"""What the adapters share: spaces, masks, rendering, and the checks on actions and seeds."""

import warnings
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import VectorEnv

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, known_name, quoted
from mazemage.common.io.schema import MAX_SEED
from mazemage.envs.core.batch import Batch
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
_ASSIGNED_GENERATOR = -1
"""Gymnasium's `np_random_seed` once the user has assigned `np_random`."""


def observation_space(game_config: GameConfig, observation: str) -> spaces.Box:
    """Give the space of one observation."""
    name = known_name(observation, game_config.spec.observations, "observation")
    lows = game_config.spec.observation(name).lows(game_config.rules)
    space = spaces.Box(lows, np.ones_like(lows), dtype=np.float32)
    setattr(space, SPACE_LABEL, (game_config.spec.name, name))
    return space


def action_space(game_config: GameConfig) -> "spaces.Discrete[np.int64]":
    """Give the space of one action."""
    return spaces.Discrete(len(game_config.spec.actions))


def raises_on_illegal(on_illegal: str) -> bool:
    """Check the `on_illegal` argument."""
    return known_name(on_illegal, ("random", "raise"), "on_illegal") == "raise"


def require_reset(started: bool) -> None:
    """Raise `ResetNeeded` unless a game is in progress."""
    if not started:
        raise ResetNeeded("no game is in progress: call reset().")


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


def view_of(batch: Batch, slot: int) -> View:
    """Copy what is public in one game."""
    return View(batch.game_config.public, batch.public[slot : slot + 1].copy())


def refuse_illegal(batch: Batch, actions: Array) -> None:
    """Raise before anything is played if a game that goes on is given an illegal action."""
    legal = batch.public["legal"]
    allowed = (actions >= 0) & (legal >> actions.clip(0, 63) & 1 == 1)
    for slot in np.flatnonzero(~allowed & (legal != 0))[:1].tolist():
        where = f" in env {slot}" if batch.size > 1 else ""
        cause = f"action {actions[slot]} is not legal now{where}."
        raise InputError(f"{cause} {legal_in_words(view_of(batch, slot))}")


def masks_of(views: Views) -> Array:
    """Give legal actions as booleans. A game that is over takes one more step, with action 0."""
    masks = views.masks()
    masks[:, 0] |= views.over
    return masks


def _game_seed(seed: Any) -> int:
    """Gymnasium allows seeds of any size: Minari's have 64 bits, and `np_random_seed` 128."""
    return checked_seed(seed & MAX_SEED if isinstance(seed, int) and seed > MAX_SEED else seed)


def seeds_for(batch: Batch, seed: Any, *, seeded: bool) -> Array | None:
    """Give each game its seed: `seed + i`, or from a list. None continues a `seeded` sequence."""
    if seed is None and seeded:
        return None
    if not isinstance(seed, list | tuple) and np.ndim(seed) == 0:
        return (_game_seed(seed) + batch.slots) & MAX_SEED
    if len(seed) != batch.size:
        raise InputError(f"{batch.size} seeds are needed, one for each env, not {len(seed)}.")
    pairs = zip(seed, batch.episodes["next_seed"], strict=True)
    chosen = [following if own is None and seeded else _game_seed(own) for own, following in pairs]
    return np.array(chosen, np.int64)


def seed_from_np_random(
    env: Env[Any, Any] | VectorEnv[Any, Any, Any], *, seeded: bool
) -> int | None:
    """Give the seed that `np_random` implies for a reset that has none, as in any Gymnasium env."""
    if env.np_random_seed == _ASSIGNED_GENERATOR:
        return int(env.np_random.integers(MAX_SEED))
    return None if seeded else env.np_random_seed


def checked_render_mode(mode: str | None) -> str | None:
    """Check the `render_mode` argument."""
    return None if mode is None else known_name(mode, RENDER_MODES, "render_mode")


def render(batch: Batch, slot: int, mode: str | None, *, reveal: bool) -> Any:
    """Give one game as text or as an image. `human` prints the text instead."""
    mode = checked_render_mode(mode)
    if mode is None:
        warnings.warn('nothing is rendered: make the env with a "render_mode".', stacklevel=4)
        return None
    if mode != "human":
        return draw_slot(batch.game_config, batch, slot, mode, reveal=reveal)
    from mazemage.common.drawing.ansi import show

    show(draw_slot(batch.game_config, batch, slot, "ansi", reveal=reveal))
    return None
