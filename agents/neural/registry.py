"""The kinds of network that `network.kind` can name. Importing this loads no torch."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from mazemage.agents.registry import agents_of, deferred
from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.common.plugins import note_registration, plugin_name
from mazemage.envs.ids import BUILT_IN_IDS


@dataclass(frozen=True)
class NetworkKind:
    """One value of `network.kind`."""

    make: Callable[..., Any]
    """`make(architecture, game_config, observation)` gives its encoder."""
    keys: tuple[str, ...]
    """The keys of `network` that it reads, beside those that every kind has."""
    needs_memory: bool = False
    extractor: type | None = None
    """The user's class, if it is theirs."""
    plugin: str | None = None
    """The module that registered that class."""


_flat_encoder = deferred("mazemage.agents.neural.encoders", "flat_encoder")
_kinds = {
    "mlp": NetworkKind(_flat_encoder, ("memory", "optimizer")),
    "gru": NetworkKind(_flat_encoder, ("memory", "optimizer"), needs_memory=True),
    "conv": NetworkKind(
        deferred("mazemage.agents.neural.conv.encoder", "ConvEncoder"),
        ("memory", "channels", "layers", "distances", "optimizer"),
    ),
}


def add_network_kind(name: str, kind: NetworkKind) -> None:
    """Add a kind, such as a built-in one that is made for one game."""
    _kinds[name] = kind


def network_kinds() -> dict[str, NetworkKind]:
    """Give every kind by name."""
    for game in BUILT_IN_IDS:
        agents_of(game)
    return dict(_kinds)


def find_network_kind(name: str) -> NetworkKind | None:
    """Give the kind of this name, if there is one."""
    return _kinds.get(name) or network_kinds().get(name)


def register_network(name: str, cls: type) -> None:
    """Let configs use a Stable-Baselines3 features extractor as `network: {kind: name}`.

    It is made as `cls(observation_space, **args)`, and may be
    [recurrent](networks.md#the-recurrent-form).
    Registering a name again replaces its class in the networks that are made afterwards.
    """
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

    if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"a network's name must be letters, digits, _ and -, not {quoted(name)}.")
    if not (isinstance(cls, type) and issubclass(cls, BaseFeaturesExtractor)):
        wanted = "a subclass of Stable-Baselines3's BaseFeaturesExtractor"
        raise InputError(f"the network {quoted(name)} must be {wanted}, not {quoted(cls)}.")
    if (taken := find_network_kind(plain_name(name))) and not taken.extractor:
        raise InputError(f"{quoted(name)} is a built-in network. Choose another name.")
    recurrent = hasattr(cls, "remember")
    _kinds[plain_name(name)] = kind = NetworkKind(
        partial(deferred("mazemage.agents.neural.extractors", "ExtractorEncoder"), cls),
        ("args", "plugin", "memory") if recurrent else ("args", "plugin"),
        needs_memory=recurrent,
        extractor=cls,
        plugin=plugin_name(cls),
    )
    repeat = partial(add_network_kind, plain_name(name), kind)
    note_registration(("network", plain_name(name)), repeat, cls)
