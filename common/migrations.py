"""All that knows the files of earlier releases. Each function gives what today's code writes."""

import importlib
import json
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import plain_name

# Configs and bots

_LATER_PPO_KEYS = {
    "clip_range_vf": None,
    "normalize_advantage": True,
    "target_kl": None,
    "stats_window_size": 100,
}
_SCRIPTS = (
    *("random", "greedy", "goldfish", "forgetful", "attentive", "explorer", "cautious", "planner"),
    *("forecaster", "search", "oracle", "strategist", "optimal"),
)


def _without_rounds(network: Any) -> Any:
    """`mlp` was stored with `rounds`, which it never read."""
    if isinstance(network, dict) and network.get("kind") == "mlp":
        return {key: value for key, value in network.items() if key != "rounds"}
    return network


def upgrade_config(config: dict[Any, Any]) -> dict[Any, Any]:
    """Upgrade a config that was stored before `algorithm` existed. Any other stays as it is."""
    if "format" in config and "network" in config and "algorithm" not in config:
        return config | {"network": _without_rounds(config["network"])}
    return config


def config_to_resume(stored: Any, now: Mapping[str, Any]) -> Any:
    """Before `init` existed, `exploit` copied its one opponent's weights without recording it."""
    if isinstance(stored, dict) and "init" not in stored and [now["init"]] == [*now["opponents"]]:
        return stored | {"init": now["init"]}
    return stored


def upgrade_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    """Upgrade the manifest of a bot or a checkpoint."""
    if "heads" in manifest or "network" not in manifest:
        return manifest
    config: Any = manifest.get("config")
    if config:
        # With the keys that were added since, it is pooled with seeds that are trained today.
        config = {"init": None, "imitate": None} | upgrade_config(config) | {"algorithm": "ppo"}
        config["ppo"] = _LATER_PPO_KEYS | config.get("ppo", {})
        config["variants"] = [{"draw": {}, "draws": 32} | v for v in config.get("variants", [])]
        # The steps of the bot that it started from, or imitated, were not recorded.
        teacher = (config["imitate"] or {}).get("agent", "random").partition("(")[0]
        is_known = not config["init"] and plain_name(teacher) in _SCRIPTS
        manifest = manifest | {"config": config, "inherited_steps": 0 if is_known else None}
    return manifest | {"network": _without_rounds(manifest["network"])}


# Checkpoints

_GAME_KEYS = {
    ".public.flow.tallies": ".public.counters",
    ".public.flow.": ".public.",
    ".hidden.luck.setup.counter": ".hidden.setup_rng.counter",
    ".hidden.luck.dice": ".hidden.dice_rngs.counter",
    ".tables.chance.": ".tables.rng.",
    ".tables.cast": ".tables.seat_agents",
    ".tables.rivals": ".tables.opponents",
    ".tables.fresh": ".tables.just_reset",
    ".reports.rival": ".reports.opponent",
    ".tables.": ".episodes.",
    ".reports.": ".results.",
    ".minds": ".agent_states",
}
_GENERATOR_BYTES = 8


def _game_key(key: str) -> str:
    for old, new in _GAME_KEYS.items():
        key = key.replace(old, new)
    return key


def _moments_as_algorithm_state(tensors: Mapping[str, Array]) -> Array:
    """Describe the keys `optimiser.WEIGHT.MOMENT` as the nested state that `ppo` stores."""
    weights: dict[str, list[Any]] = {}
    for key in tensors:
        if key.startswith("optimiser."):
            weight, _, moment = key.removeprefix("optimiser.").rpartition(".")
            stored = {"tensor": key, "dtype": "float32", "on_cpu": True}
            weights.setdefault(weight, []).append([moment, stored])
    state = {"pairs": [[weight, {"pairs": pairs}] for weight, pairs in weights.items()]}
    return np.frombuffer(json.dumps(state).encode(), np.uint8)


def upgrade_checkpoint(
    training: dict[str, Any], tensors: dict[str, Array], fresh: Mapping[str, Array]
) -> tuple[dict[str, Any], dict[str, Array]]:
    """Upgrade a checkpoint's `training` and tensors. `fresh` is the state of a new run's envs."""
    if "algorithm" not in tensors:
        training["opponents"]["snapshots_added"] = training["opponents"]["selves_added"]
        tensors = {_game_key(k) if k.startswith("games.") else k: v for k, v in tensors.items()}
        tensors["algorithm"] = _moments_as_algorithm_state(tensors)
        # The first release kept no returns and no counters.
        unknown = {"monitor.returns": np.nan, "monitor.lengths": 1}
        for key, array in fresh.items():
            if key.startswith("monitor.") or key.endswith(".results.counters"):
                tensors.setdefault(key, np.full_like(array, unknown.get(key, 0)))
    for key, array in fresh.items():
        if key.endswith(".agent_states") and tensors[key].shape != array.shape:
            # A built-in opponent has another memory by now, so all begin with empty ones.
            generators, tensors[key] = tensors[key][..., :_GENERATOR_BYTES], np.zeros_like(array)
            tensors[key][..., :_GENERATOR_BYTES] = generators
    return training, tensors


# Sweeps and arenas


def arena_plan(plan: dict[str, Any]) -> dict[str, Any]:
    """Fill in the keys that the releases' `progress.json` lack."""
    if plan.get("game") == "labyrinth":
        plan = plan | {"options": {"size": 6} | plan["options"]}
    return {"deterministic": None, "revisions": {}, "identities": {}} | plan


def counted_in_all_games(counters: tuple[str, ...], sides: list[dict[str, Any]]) -> list[str]:
    """List the counts that every game of an arena has. The first release did not count tokens."""
    return [
        name
        for name in ("turns", *counters)
        if all(name in side and side[name].games == side["turns"].games for side in sides)
    ]


# Stable-Baselines3 zips

_PICKLED_MODULES = {
    "mazemage.train.ppo": "mazemage.train.algorithms.sb3.model",
    "mazemage.train.policy": "mazemage.train.algorithms.sb3.policy",
    "mazemage.train.buffer": "sb3_contrib.common.maskable.buffers",
    "mazemage.agents.trained": "mazemage.agents.neural",
    "mazemage.agents.trained.networks": "mazemage.agents.neural.networks",
    "mazemage.agents.trained.maze_network": "mazemage.agents.labyrinth.maze_encoder",
}


def _load_first_release_state(module: Any, state: dict[str, Any]) -> None:
    if "spans" in state:
        state["spans"] = {
            key.replace("rivals", "opponents"): v for key, v in state["spans"].items()
        }
    super(type(module), module).__setstate__({"optimizer_name": "adam"} | state)


def upgrade_pickled_conv(encoder: Any, board_class: Any) -> None:
    """Give a `Board` to a `conv` encoder from a callback's zip, which held those tables itself."""
    if hasattr(encoder, "boards"):
        return
    nn, board = importlib.import_module("torch.nn"), object.__new__(board_class)
    nn.Module.__init__(board)
    for name in ("plane_indexes", "side_indexes", "number_indexes", "signs", "inside", "beside"):
        board.register_buffer(name, getattr(encoder, name), persistent=False)
    board.register_buffer("offsets", encoder.distances, persistent=False)
    for name in ("planes", "cells", "marks", "plain_sides"):
        setattr(board, name, getattr(encoder, name))
    board.facts, board.goals = len(encoder.side_indexes) // (4 * encoder.cells), ()
    encoder.boards, encoder.units = nn.ModuleList([board]), encoder.memory_size // (4 * board.cells)


def _pickled_class(path: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    is_encoder = name in ("Encoder", "GruEncoder")
    module = "mazemage.agents.neural.encoders" if is_encoder else _PICKLED_MODULES[path]
    found = getattr(importlib.import_module(module), name.replace("InPlace", "MaskableRollout"))
    if name in ("Network", "MazeEncoder"):
        return type(name, (found,), {"__setstate__": _load_first_release_state})
    return found


class _PickledModules:
    """Lets `MaskablePPO.load` import the paths that a callback's zip pickled its classes under."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if name in _PICKLED_MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = lambda name: _pickled_class(module.__name__, name)


sys.meta_path.append(_PickledModules())
