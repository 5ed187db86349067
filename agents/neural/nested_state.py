"""Tensors and plain data, nested in any way, to and from the arrays of a file. Nothing is pickled.

One array holds the structure as JSON, in which a mapping stands for a value that is not plain.
"""

import inspect
import json
from base64 import b64decode, b64encode
from collections import deque, namedtuple
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted

_STATELESS = (type, torch.device, torch.dtype)
_INLINE_BYTES = 2**16
"""Smaller arrays go into the JSON, since a file's header has no room for millions of names."""
_SEQUENCES = (list, tuple, deque)


def as_array(tensor: Tensor) -> Array:
    """Give a tensor in a type that a file can hold, which `as_tensor` undoes."""
    tensor = tensor.detach().cpu().to_dense()
    if tensor.is_complex():
        return torch.view_as_real(tensor.resolve_conj()).numpy()
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy()


def as_tensor(array: Array, dtype: torch.dtype) -> Tensor:
    """Copy what `as_array` gave into a tensor."""
    tensor = torch.tensor(array)
    return (torch.view_as_complex(tensor) if dtype.is_complex else tensor).to(dtype)


def load_optimizer(optimizer: torch.optim.Optimizer, state: dict[str, Any]) -> None:
    """Load a state, laid out in memory like each weight: a fused step ignores the strides."""
    optimizer.load_state_dict(state)
    for weight, moments in optimizer.state.items():
        for name, moment in moments.items():
            if isinstance(moment, Tensor) and moment.ndim > 1 and moment.shape == weight.shape:
                moments[name] = torch.empty_like(weight, dtype=moment.dtype).copy_(moment)


def to_arrays(value: Any, key: str) -> dict[str, Array]:
    """Give arrays whose names start with `key`. A value that cannot be stored is refused."""
    arrays: dict[str, Array] = {}

    def stored(array: Array) -> Any:
        if array.nbytes < _INLINE_BYTES:
            return [array.dtype.str, array.shape, b64encode(array.tobytes()).decode()]
        arrays[name := f"{key}.{len(arrays)}"] = array
        return name

    def encoded(value: Any, path: str) -> Any:
        if isinstance(value, Tensor):
            about: dict[str, Any] = {
                "dtype": str(value.dtype).removeprefix("torch."),
                "on_cpu": value.is_cpu,
            }
            return {"tensor": stored(as_array(value))} | about
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
            return {"array": stored(np.asarray(value)), "scalar": isinstance(value, np.generic)}
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, _STATELESS) or inspect.isroutine(value):
            return {"stateless": True}
        if hasattr(value, "state_dict"):
            return {"state_dict": encoded(value.state_dict(), path)}
        if isinstance(value, np.random.Generator):
            return {"generator": encoded(value.bit_generator.state, path)}
        if isinstance(value, dict):
            pairs = [[encoded(k, path), encoded(v, f"{path}.{k}")] for k, v in value.items()]
            return {"pairs": pairs}
        if isinstance(value, _SEQUENCES):
            kind = next(each.__name__ for each in _SEQUENCES if isinstance(value, each))
            about = {name: getattr(value, name, None) for name in ("maxlen", "_fields")}
            return {"items": [encoded(each, path) for each in value], "kind": kind} | about
        raise InputError(
            f"{quoted(path)} holds a {type(value).__name__}, which cannot be saved. Keep tensors, "
            "arrays, numbers, text, containers of them, or objects with state_dict and "
            "load_state_dict."
        )

    structure = json.dumps(encoded(value, key))
    return arrays | {key: np.frombuffer(structure.encode(), np.uint8)}


@dataclass(frozen=True)
class _Reader:
    arrays: Mapping[str, Array]
    device: torch.device

    def value(self, stored: Any, current: Any) -> Any:
        match stored:
            case {"tensor": _}:
                return self.tensor(stored, current)
            case {"array": name, "scalar": scalar}:
                return self.array(name)[()] if scalar else self.array(name).copy()
            case {"state_dict": state} if isinstance(current, torch.optim.Optimizer):
                load_optimizer(current, self.value(state, current.state_dict()))
            case {"state_dict": state}:
                current.load_state_dict(self.value(state, current.state_dict()))
            case {"generator": state}:
                current.bit_generator.state = self.value(state, None)
            case {"pairs": pairs}:
                return self.mapping(pairs, current if isinstance(current, dict) else {})
            case {"items": _}:
                return self.sequence(stored, current if isinstance(current, _SEQUENCES) else [])
            case {"stateless": _}:
                pass
            case _:
                return stored
        return current

    def array(self, stored: Any) -> Array:
        if isinstance(stored, str):
            return self.arrays[stored]
        dtype, shape, text = stored
        return np.frombuffer(b64decode(text), dtype).reshape(shape)

    def tensor(self, stored: dict[str, Any], current: Any) -> Tensor:
        tensor = as_tensor(self.array(stored["tensor"]), getattr(torch, stored["dtype"]))
        if not isinstance(current, Tensor):
            return tensor if stored["on_cpu"] else tensor.to(self.device)
        # A module or an optimiser may hold this weight too, even if it is frozen.
        is_weight = current.requires_grad or isinstance(current, torch.nn.Parameter)
        if current.shape != tensor.shape or not is_weight:
            return tensor.to(current.device)
        current.detach().copy_(tensor)
        return current

    def mapping(self, pairs: list[Any], current: dict[Any, Any]) -> dict[Any, Any]:
        earlier = dict(current)
        current.clear()
        for stored_name, stored in pairs:
            name = self.value(stored_name, None)
            current[name] = self.value(stored, earlier.get(name))
        return current

    def sequence(self, stored: dict[str, Any], current: Any) -> Any:
        earlier = iter(current)
        items = [self.value(each, next(earlier, None)) for each in stored["items"]]
        if fields := stored["_fields"]:
            return namedtuple("Stored", fields)(*items)
        if stored["kind"] == "deque":
            return deque(items, stored["maxlen"])
        return tuple(items) if stored["kind"] == "tuple" else items


def from_arrays(arrays: Mapping[str, Array], key: str, current: Any, device: torch.device) -> Any:
    """Read what `to_arrays` gave. Modules, optimisers and weights in `current` are filled."""
    return _Reader(arrays, device).value(json.loads(arrays[key].tobytes()), current)
