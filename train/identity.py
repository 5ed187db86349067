"""What a run depends on beside its config: users' code, and the agents that it names."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from mazemage.agents.neural.registry import find_network_kind
from mazemage.common.errors import InputError
from mazemage.common.identity import Contents
from mazemage.common.io.disk import PathLike, shown
from mazemage.envs.core.rewards import custom_reward
from mazemage.train.agent_names import agent_named
from mazemage.train.algorithms import is_registered
from mazemage.train.config import Config

Digests = dict[str, str]
"""By a name such as `the reward "mine"`."""
_DIGEST_BEFORE_TRAINING: dict[str, str] = {}
"""A user's object may count or cache as it is used. That is not an edit."""


def parts_of(config: Config, agents: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Name and give each."""
    if reward := custom_reward(config.reward):
        yield f'the reward "{config.reward}"', reward.function
    if (kind := find_network_kind(config.network.kind)) and kind.extractor:
        yield f'the network "{config.network.kind}"', kind.extractor
    if is_registered(config.algorithm):
        yield f'the algorithm "{config.algorithm}"', config.algorithm_class
    for name in config.agent_names():
        with suppress(InputError):  # A run that has begun does without its `init`.
            agent = agent_named(name, config.game, agents)
            # The first revision of a script is told by its name in the config.
            if agent.made_of() != (agent.name, 1):
                yield f'the agent "{name}"', agent


@contextmanager
def digests_of(configs: Iterable[Config], agents: Mapping[str, Any]) -> Iterator[Digests]:
    """Give the digest of each part of these runs, for as long as they train."""
    parts = dict(part for config in configs for part in parts_of(config, agents))
    found = {name: Contents(part).digest for name, part in parts.items()}
    digests = {name: _DIGEST_BEFORE_TRAINING.get(each, each) for name, each in found.items()}
    try:
        yield digests
    finally:
        for name, part in parts.items():
            _DIGEST_BEFORE_TRAINING[Contents(part).digest] = digests[name]


def check_unchanged(then: Digests, now: Digests, where: PathLike) -> None:
    """Refuse to continue what was trained with other code or other agents."""
    if changed := [name for name in now if then.get(name, now[name]) != now[name]]:
        raise InputError(
            f"{shown(where)} was trained with another version of {' and '.join(changed)}. "
            "Choose another --out or, if the change cannot matter, add --assume-unchanged."
        )
