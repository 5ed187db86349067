"""A config's `network`: the kind of network and its sizes."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    model_serializer,
    model_validator,
)

from mazemage.agents.neural.registry import find_network_kind, network_kinds
from mazemage.common.errors import FaultError, plain_name, printable, quoted, suggestion
from mazemage.common.io.schema import Schema
from mazemage.envs.core.agent import MAX_MEMORY

Width = Annotated[int, Field(ge=1, le=4096)]
FREE_AMONG_SEEDS = ("seed", "init", "threads", "device", "checkpoint_every")
"""The keys in which the configs of one method's seeds may differ."""
_MOST_UNITS = 1024
_SHARED_KEYS = ("kind", "hidden", "activation")
# True of every kind, so a sweep may vary `kind` in a config that says so.
_SHARED_VALUES = (("memory", 0), ("optimizer", "adam"))


def _unknown(kind: str, plugin: object) -> FaultError:
    if plugin:
        cause = f"the network {quoted(kind)} needs the plugin {quoted(plugin)}, which is not loaded"
        fix = f"Add --plugin {printable(plugin)}, or from Python import it first."
        return FaultError(f"{cause} or no longer registers it. {fix}", "kind")
    hint = suggestion(kind, network_kinds())
    fix = "For a network of your own, add --plugin and the module that registers it."
    return FaultError(f"{quoted(kind)} is not a choice. {hint} {fix}", "kind")


def _as_stored(args: Any) -> Any:
    """Give the arguments as a file will, so that a network is made alike in training and play."""
    try:
        return json.loads(json.dumps(args, allow_nan=False))
    except (TypeError, ValueError) as error:
        fix = "A bot's file keeps them, so give numbers, text, lists and mappings only."
        raise FaultError(f"{printable(error)}. {fix}", "args") from None


class Architecture(Schema):
    """The shape of a network."""

    kind: str = "mlp"
    """One of [the kinds](networks.md#the-kinds): `mlp`, `gru`, `conv`, `maze` or your own."""
    hidden: list[Width] = Field([128, 128], min_length=1, max_length=8)
    """The layers of the policy, and of the value network beside it."""
    activation: Literal["relu", "tanh"] = "relu"
    """What follows each hidden layer."""
    memory: int = Field(0, ge=0, le=MAX_MEMORY)
    """Makes the network recurrent, with this many units. [Each kind](networks.md#the-kinds) places
    them differently. A built-in kind takes up to 1,024."""
    rounds: int = Field(10, ge=1, le=36)
    """How many rounds of messages `maze` passes."""
    channels: int = Field(16, ge=1, le=256)
    """How many values `conv` keeps for each cell."""
    layers: int = Field(8, ge=1, le=64)
    """How many convolutions `conv` has."""
    distances: int = Field(0, ge=0, le=8)
    """How many [shortest distances](networks.md#distances) `conv` computes, under costs that it
    learns."""
    optimizer: Literal["adam", "muon"] = "adam"
    """`adam` or [`muon`](networks.md#the-kinds)."""
    args: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for a class of your own."""
    plugin: str | None = None
    """Filled in for you: the module that registers that class. It is named when it is missing,
    and never imported."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Check the keys against the kind."""
        name = plain_name(data.get("kind", "mlp"))
        if not (kind := find_network_kind(name)):
            raise _unknown(data["kind"], data.get("plugin"))
        keys = (*_SHARED_KEYS, *kind.keys)
        for key in data:
            if key not in keys and (key, data[key]) not in _SHARED_VALUES:
                cause = f"a {quoted(name)} network has no such setting"
                if kind.extractor and key == "memory":
                    cause += f", as {kind.extractor.__qualname__} has no `remember` method"
                raise FaultError(f"{cause}. It takes: {', '.join(keys)}.", key)
        if kind.needs_memory and not data.get("memory"):
            raise FaultError(f'a {quoted(name)} network is recurrent. Give it a "memory".', "kind")
        if kind.extractor:
            data |= {"plugin": kind.plugin, "args": _as_stored(data.get("args", {}))}
        return data | {"kind": name}

    @model_validator(mode="after")
    def _check_units(self) -> Self:
        if self.memory > _MOST_UNITS and not (
            (kind := find_network_kind(self.kind)) and kind.extractor
        ):
            raise FaultError(
                f"should be at most {_MOST_UNITS:,} for {quoted(self.kind)}.", "memory"
            )
        return self

    @property
    def built_in(self) -> str | None:
        """The structure that the network is given rather than learns, if that is known."""
        if self.kind == "conv":
            return "grid, shortest paths" if self.distances else "grid"
        return {"mlp": "nothing", "gru": "nothing", "maze": "grid, shortest paths"}.get(self.kind)

    @model_serializer(mode="wrap")
    def _only_own_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        kind = find_network_kind(self.kind)
        keys = (*_SHARED_KEYS, *(kind.keys if kind else ()))
        return {key: value for key, value in dump(self).items() if key in keys}


class Heads(Schema):
    """What a run's algorithm decides about its network."""

    action_values: bool = False
    """Whether the outputs are action values, or logits."""
    layer_norm: bool = False
    """Whether LayerNorm follows each of the heads' hidden layers."""
