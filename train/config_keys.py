"""The other ways to write a config's keys: dotted, outside their section, or as in SB3.

A key whose meaning is plain is moved to its place. Any other is refused with the key to use.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain
from typing import Any

from mazemage.common.errors import plain_name, quoted
from mazemage.common.io.documents import Source
from mazemage.common.io.text import untyped

KeyPath = tuple[str, ...]

_ALIASES = {
    "n_timesteps": "steps",
    "total_timesteps": "steps",
    "timesteps": "steps",
    "n_envs": "envs",
    "num_envs": "envs",
    "opponent": "opponents",
    "policy": "network.kind",
    "net_arch": "network.hidden",
    "n_eval_episodes": "evaluation.games",
    "eval_episodes": "evaluation.games",
    "against": "evaluation.against",
}
_KIND_OF_POLICY = {"mlppolicy": "mlp", "cnnpolicy": "conv"}
_NO_WRAPPERS = "The trainer takes no wrappers: use a stock MaskablePPO on mazemage.sb3_vec_env."
_HINTS = {
    "policy": 'Use "network.kind", with "network.memory" for a recurrent policy.',
    "policy_kwargs": 'Use "network", as in network: {hidden: [64, 64], activation: tanh}.',
    "activation_fn": 'Use "network.activation": relu or tanh.',
    "features_extractor_class": 'Call mazemage.register_network, and set "network.kind".',
    "features_extractor_kwargs": 'Use "network.args".',
    "lstm_hidden_size": 'Use "network.memory".',
    "frame_stack": 'Frames are not stacked. Use "network.memory" for a recurrent policy.',
    "eval_freq": 'Use "evaluation.every", which counts steps over all envs.',
    "save_freq": 'Use "checkpoint_every", which counts steps over all envs.',
    "env": 'Use "game" and "options".',
    "env_id": 'Use "game" and "options".',
    "env_kwargs": 'Use "options" for the game\'s, and "observation", "reward" and "opponents".',
    "env_wrapper": _NO_WRAPPERS,
    "vec_env_wrapper": _NO_WRAPPERS,
    "normalize": f"Observations are scaled already. {_NO_WRAPPERS}",
    "use_sde": "gSDE is for continuous actions. Remove it.",
    "sde_sample_freq": "gSDE is for continuous actions. Remove it.",
    "callback": "A config cannot import code. Pass it as train(config, out, callbacks=[...]).",
    "tensorboard_log": 'The log is always in the run\'s folder, under "tensorboard". Remove it.',
    "verbose": "The command always shows progress; from Python, pass a listener to train.",
    "rollout_buffer_class": "The trainer has its own rollout buffer. Remove it.",
    "rollout_buffer_kwargs": "The trainer has its own rollout buffer. Remove it.",
}
_ALWAYS_OFF = ("normalize", "use_sde")
_POLICY_KWARGS = "policy_kwargs"
_ENV_ID = re.compile(r".+-v\d+")


def _path(key: object) -> KeyPath:
    return tuple(plain_name(part) for part in str(key).split("."))


def _spelling(data: Mapping[Any, Any], name: str) -> Any:
    """Give the key that spells `name` in any letter case, or else `name`."""
    return next((key for key in data if plain_name(key) == name), name)


def _parent(data: dict[Any, Any], path: KeyPath) -> dict[Any, Any]:
    """Give the mapping that holds a path's last part, and make those on the way."""
    for part in path[:-1]:
        key = _spelling(data, part)
        if not isinstance(data.get(key), dict):
            data[key] = {}
        data = data[key]
    return data


@dataclass(frozen=True)
class KeyReader:
    """Puts the keys of one config in their places."""

    top_level: Collection[str]
    sections: Mapping[str, Collection[str]]
    """The keys that may also stand outside their section, by section."""
    settings: Mapping[str, Collection[str]]
    """The keys of each algorithm's section."""
    algorithm: str
    """The one that trains. Its keys, too, may stand outside their section."""
    source: Source

    def _is_open(self, section: str) -> bool:
        """Tell whether a section may hold keys that belong elsewhere, as SB3's arguments do."""
        return section == _POLICY_KWARGS or section in self.settings

    def _is_known(self, path: KeyPath) -> bool:
        if path[0] in self.settings:
            return len(path) == 1 or path[1] in self.settings[path[0]]
        return path[0] in self.top_level

    def place_of(self, key: str) -> KeyPath:
        """Give where a key belongs. An unknown key stays where it is."""
        path = _path(key)
        if self._is_known(path):
            return path
        if len(path) > 1 and self._is_open(path[0]):
            if path[1] == "lr" and path[0] in self.settings:
                return path[0], "learning_rate"
            inner = self.place_of(".".join(path[1:]))
            moves = path[0] in (_POLICY_KWARGS, self.algorithm) and self._is_known(inner)
            return inner if moves else path
        sections = {**self.sections, self.algorithm: self.settings[self.algorithm]}
        for section, keys in sections.items():
            if path[0] in keys:
                return section, *path
        if path == ("lr",):
            return self.algorithm, "learning_rate"
        return (*_path(_ALIASES[path[0]]), *path[1:]) if path[0] in _ALIASES else path

    def _read(self, key: str, value: Any) -> tuple[KeyPath, Any] | None:
        """Give a key's place and value, or None if it only says what always holds."""
        path, place = _path(key), self.place_of(key)
        name = path[-1] if len(path) == 2 and self._is_open(path[0]) else path[0]
        if name == "policy" and place == ("network", "kind"):
            if kind := _KIND_OF_POLICY.get(plain_name(value)):
                return place, kind
        elif place != path or self._is_known(path):
            return place, value
        if name in _ALWAYS_OFF and untyped(value) is False:
            return None
        hint = _HINTS.get(name) or _HINTS.get(path[0])
        if _ENV_ID.fullmatch(key):
            hint = 'Give "game" in place of an env id, with the other keys beside it.'
        if hint:
            raise self.source.error(path, f"{quoted(key)} is not read. {hint}", "unknown_key")
        if len(path) == 1 and (nearest := self._nearest(name)):
            cause = f"unknown key {quoted(key)}. Did you mean {quoted(nearest)}?"
            raise self.source.error(path, cause, "unknown_key")
        return place, value

    def _nearest(self, name: str) -> str | None:
        """Give the key that a mistyped top-level one is most like, in any section."""
        inner = chain(self.settings[self.algorithm], *self.sections.values())
        known = [*self.top_level, *self.settings, *inner, *_ALIASES]
        near = get_close_matches(name, known, n=1, cutoff=0.6)
        return ".".join(self.place_of(near[0])) if near else None

    def rearrange(self, data: dict[Any, Any]) -> None:
        """Move each key of a config to its place. Errors still give the line that it stood on."""
        entries: list[tuple[dict[Any, Any], Any, tuple[Any, ...]]] = []
        for key, value in data.items():
            if self._is_open(plain_name(key)) and isinstance(value, dict):
                entries += [(value, inner, (key, inner)) for inner in value]
            else:
                entries.append((data, key, (key,)))
        for holder, key, keys in entries:
            written, name = tuple(map(plain_name, keys)), ".".join(map(str, keys))
            read = self._read(name, holder[key])
            if read and read[0] == written:
                continue
            del holder[key]
            if read:
                self._insert(data, *read, written)
        if data.get(key := _spelling(data, _POLICY_KWARGS)) == {}:
            del data[key]

    def _insert(self, data: dict[Any, Any], place: KeyPath, value: Any, written: KeyPath) -> None:
        found: Any = data
        for part in place:
            found = found.get(_spelling(found, part)) if isinstance(found, dict) else found
        if found is not None:
            cause = f"{quoted('.'.join(written))} sets {quoted('.'.join(place))}"
            raise self.source.error(written, f"{cause}, which is given twice. Keep one.")
        parent, lines = _parent(data, place), self.source.lines
        parent[_spelling(parent, place[-1])] = value
        for at in [at for at in lines if at[: len(written)] == written]:
            lines[*place, *at[len(written) :]] = lines[at]
            lines.setdefault(place[:1], lines[at])

    def override(self, data: dict[Any, Any], key: str, value: Any) -> None:
        """Set a key, over whatever the config says there."""
        if read := self._read(key, value):
            place, lines = read[0], self.source.lines
            for at in [at for at in lines if at[: len(place)] == place]:
                del lines[at]
            parent = _parent(data, place)
            for spelling in [each for each in parent if plain_name(each) == place[-1]]:
                del parent[spelling]
            parent[place[-1]] = read[1]
