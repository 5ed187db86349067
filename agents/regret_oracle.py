"""What a solved game offers for judging decisions."""

from typing import Protocol

from mazemage.common.arrays import Array
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import Views


class RegretOracle(Protocol):
    """Knows the best play of a solved game, and what any other choice costs."""

    kinds: tuple[str, ...]
    """Names for the kinds of decision."""
    solitaire: GameConfig
    """The one-player game that regret is measured in."""

    def is_ready(self) -> bool:
        """Tell whether the solution is at hand. If not, the first question takes a while."""

    def optimum(self) -> float:
        """Give the least expected turns in `solitaire`: infinity if it may be lost for good."""

    def turns_after(self, views: Views) -> Array:
        """Give the mover's expected turns after each action; infinity for an illegal one."""

    def losses(self, views: Views, actions: Array) -> tuple[Array, Array]:
        """Give the expected turns that each action loses, and its place in `kinds`."""
