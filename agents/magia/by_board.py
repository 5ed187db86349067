"""Magia's shipped bot: a network on `map`, and one on `features` for other boards."""

from functools import cached_property

from mazemage.agents.neural.bot import Bot, shipped
from mazemage.common.arrays import Array
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.views import AgentInput
from mazemage.envs.magia.board import standard_board


class BotByBoard(Bot):
    """`map` names cells but not their signs, so its network knows only the standard board."""

    def __init__(self, name: str, game: str) -> None:
        bot = shipped(name, game)
        super().__init__(name, bot.manifest, bot.network, GameConfig(game, bot.options))
        self._shipped_name = name

    @cached_property
    def _for_other_boards(self) -> Bot:
        bot = shipped(f"{self._shipped_name}-features", "magia")
        bot.name = self.name
        return bot

    def for_game(self, game_config: GameConfig) -> Bot:
        """Give the bot for this game's board."""
        board, standard = getattr(game_config.options, "board", None), standard_board()
        if game_config.spec.name != self.game or board is standard or board == standard:
            return self
        other = self._for_other_boards
        if other.deterministic != self.deterministic:
            # A copy, since this agent's own copies share it.
            other = self._for_other_boards = other.with_seed(other.seed)
            other.deterministic = self.deterministic
        return other

    def check(self, game_config: GameConfig) -> None:
        """Refuse another game."""
        Bot.check(self.for_game(game_config), game_config)

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        return Bot.decide(self.for_game(inputs.game_config), inputs)

    def policy_and_value(self, inputs: AgentInput) -> tuple[Array, Array]:
        """Give action probabilities, and the value in the reward that it was trained on."""
        return Bot.policy_and_value(self.for_game(inputs.game_config), inputs)
