"""A batch in which the caller plays every seat. The AEC env and the self-play env wrap it."""

import numpy as np

from mazemage.envs.core.batch import Batch
from mazemage.envs.core.compiler import Array
from mazemage.envs.core.learners import is_shaped
from mazemage.envs.core.spec import Setting
from mazemage.envs.core.views import Views


class AllSeats(Batch):
    """Games with no agents, and an account of what each seat has been paid."""

    def __init__(self, setting: Setting, size: int, reward: str) -> None:
        super().__init__(setting, size)
        self.shaped = is_shaped(reward)
        self.paid = np.zeros((size, setting.players))

    def arrays(self) -> dict[str, Array]:
        """Give the arrays that hold the games in progress. They are not copies."""
        return super().arrays() | {"paid": self.paid}

    @property
    def ended(self) -> Array:
        """Whether each game's outcome has been paid. This can be written to."""
        ended: Array = self.tables["ended"]
        return ended

    def views_of(self, slots: Array) -> Views:
        """Copy what is public in some of the games."""
        return Views(self.setting, self.public.take(slots))

    def deal(self, seeds: Array | None = None, slots: Array | None = None) -> None:
        """Start games. An outcome counts from nothing; a score, from the first decision."""
        super().deal(seeds, slots)
        slots = self.slots if slots is None else slots
        self.paid[slots] = self.views_of(slots).totals(shaped=True) if self.shaped else 0

    def pay(self) -> Array:
        """Give each seat what it has earned since it was last paid, and mark the games ended."""
        views = self.views
        totals = views.totals(shaped=self.shaped)
        rewards: Array = totals - self.paid
        self.paid[...], self.ended[...] = totals, views.over
        return rewards
