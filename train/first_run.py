"""Compiling what a run will need in a second process, while this one imports torch."""

from contextlib import AbstractContextManager, nullcontext

from mazemage.agents.registry import agents_of, baselines
from mazemage.envs.core.agent import CompiledAgent
from mazemage.envs.engine.compile_ahead import compiling_ahead
from mazemage.train.config import Config


def compiling_for(config: Config) -> AbstractContextManager[None]:
    """Compile ahead the rules, the observation and the baselines, in the order of their use."""
    game_config, quick = config.game_config, baselines(config.game)
    game = game_config.compiled
    if config.threads == 1 or not game.play.missing_file():
        return nullcontext()
    names = [
        name for name in (*config.opponents, *(config.evaluation.against or quick)) if name in quick
    ]
    agents = (agents_of(config.game)[name].make(name, config.game) for name in names)
    policies = [
        each.policy_for(game_config).function for each in agents if isinstance(each, CompiledAgent)
    ]
    observer = game_config.spec.observer(config.observation)
    return compiling_ahead([game.reset, game.play, observer, game.score, *policies])
