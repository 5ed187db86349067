"""What a run can start from: a bot's weights (`init`) and a teacher's choices (`imitate`)."""

from collections.abc import Mapping
from typing import Any

from mazemage.agents.neural.bot import Bot
from mazemage.common.errors import InputError, prefixed, printable, quoted
from mazemage.envs.core.agent import Agent
from mazemage.train.agent_names import agent_named, bot_named
from mazemage.train.algorithms import DEFAULT_ALGORITHM
from mazemage.train.config import Config


def initial_bot(config: Config, given: Mapping[str, Any]) -> Bot | None:
    """Load the bot that `init` names, and refuse one whose weights do not fit the config."""
    if config.init is None:
        return None
    with prefixed('"init"'):
        bot = bot_named(config.init, config.game_config, given)
        _check_same_network(bot, config)
        bot.check(config.game_config)
    return bot


def _check_same_network(bot: Bot, config: Config) -> None:
    def keys(source: Any) -> dict[str, Any]:
        shape = source.network.model_dump(exclude={"plugin", "optimizer"})
        network = {f"network.{key}": value for key, value in shape.items()}
        return {"observation": source.observation} | network

    if bot.manifest.heads != config.heads:
        trained_by = quoted(bot.manifest.config.get("algorithm", DEFAULT_ALGORITHM))
        raise InputError(
            f"{quoted(config.init)} was trained by {trained_by}, whose network has other heads "
            f'than that of {quoted(config.algorithm)}. Set "algorithm" to {trained_by}.'
        )
    theirs, ours = keys(bot.manifest), keys(config)
    differences = [
        f"{key} is {printable(theirs[key])} in the bot and {printable(ours[key])} in the config"
        for key in ours
        if key in theirs and theirs[key] != ours[key]
    ]
    if differences:
        raise InputError(
            f"{quoted(config.init)} does not fit this config: {'; '.join(differences)}. "
            'Leave "observation" and "network" out, to take the bot\'s own.'
        )


def teacher_of(config: Config, given: Mapping[str, Any]) -> Agent | None:
    """Load the agent that `imitate` names, and refuse one that sees more than the learner."""
    if config.imitate is None:
        return None
    with prefixed('"imitate.agent"'):
        teacher = agent_named(config.imitate.agent, config.game, given)
    if config.fair and not teacher.fair:
        raise InputError(
            f'"imitate.agent": {quoted(config.imitate.agent)} is unfair: its choices depend on '
            "hidden state, which the learner cannot observe. Choose a fair agent."
        )
    return teacher


def ancestry(config: Config, start: Bot | None, teacher: Agent | None) -> dict[str, Any]:
    """Give the keys of a manifest that say what a run has learnt from."""
    playing = teacher and teacher.for_game(config.game_config)
    bots = [each.manifest for each in (start, playing) if isinstance(each, Bot)]
    imitated = [name for each in bots for name in each.imitated]
    imitated += [config.imitate.agent] if config.imitate else []
    steps = [each.total_steps for each in bots]
    if playing and playing.is_network and not isinstance(playing, Bot):
        steps.append(None)
    sizes = {game.spec.size for game, _ in config.training_games}
    return {
        "sizes": sorted(filter(None, sizes.union(*(each.trained_sizes for each in bots)))),
        "imitated": list(dict.fromkeys(imitated)),
        "inherited_steps": None if None in steps else sum(filter(None, steps)),
        "init_method": start and start.manifest.method,
    }
