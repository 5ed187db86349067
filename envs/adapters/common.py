"""What the adapters share: spaces, the check for illegal actions, and drawing."""

from typing import Any

import numpy as np
from gymnasium import spaces

from mazemage.envs.core.batch import Batch, checked_seed
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.game import draw_slot
from mazemage.envs.core.spec import Setting
from mazemage.envs.files.errors import InputError, known_name, quoted
from mazemage.envs.files.schema import MAX_SEED

RENDER_MODES = ["human", "ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}
NOT_RESET = "call reset() before the first step."


def observation_space(setting: Setting, observation: str) -> spaces.Box:
    """Give the space of one observation."""
    lows = setting.spec.observation(observation).lows(setting.rules)
    return spaces.Box(lows, np.ones_like(lows), dtype=np.float32)


def action_space(setting: Setting) -> spaces.Discrete[np.int64]:
    """Give the space of one action."""
    return spaces.Discrete(len(setting.spec.actions))


def raises_on_illegal(on_illegal: str) -> bool:
    """Check the `on_illegal` argument."""
    return known_name(on_illegal, ("random", "raise"), "on_illegal") == "raise"


def action_array(actions: Any, count: int) -> Array:
    """Check that there is one whole number for each game, and give them as the engine wants."""
    given = np.asarray(actions)
    whole = given.dtype.kind in "iu" or (given.dtype.kind == "f" and not (given % 1).any())
    if given.size != count or not whole:
        raise InputError(f"{count} whole-number action(s) are needed, not {quoted(actions)}.")
    return np.array(given.reshape(count), np.int64)


def refuse_illegal(batch: Batch, actions: Array) -> None:
    """Raise before anything is played if a game that goes on is given an illegal action."""
    legal = batch.public["flow"]["legal"]
    names = batch.setting.spec.actions
    allowed = (actions >= 0) & (actions < len(names)) & (legal >> actions.clip(0, 63) & 1 == 1)
    for slot in np.flatnonzero(~allowed & (legal != 0))[:1]:
        choices = [f"{at} ({name})" for at, name in enumerate(names) if legal[slot] >> at & 1]
        where = f" in env {slot}" if batch.size > 1 else ""
        cause = f"action {actions[slot]} is not legal now{where}."
        raise InputError(f"{cause} Legal are: {', '.join(choices)}.")


def seeds_for(batch: Batch, seed: Any, *, started: bool) -> Array | None:
    """Give each game its seed: `seed + i`, or from a list. None goes on from the last games."""
    if seed is None and started:
        return None
    if isinstance(seed, list | tuple | np.ndarray):
        if len(seed) != batch.size:
            raise InputError(f"{batch.size} seeds are needed, one for each env, not {len(seed)}.")
        return np.array([checked_seed(each) for each in seed], np.int64)
    return (checked_seed(seed) + batch.slots) & MAX_SEED


class Renderer:
    """Draws the games of a batch in one of RENDER_MODES."""

    def __init__(self, mode: str | None, *, reveal: bool) -> None:
        self.mode = None if mode is None else known_name(mode, RENDER_MODES, "render_mode")
        self.reveal = reveal

    def draw(self, batch: Batch, slot: int = 0) -> Any:
        """Give text or an image; `human` prints the text instead."""
        if self.mode != "human":
            return self.mode and draw_slot(batch, slot, self.mode, reveal=self.reveal)
        print(draw_slot(batch, slot, "ansi", reveal=self.reveal))
        return None
