"""Bots and checkpoints on disk: one safetensors file, with a JSON manifest in its header."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.io.disk import missing, write_file
from mazemage.common.io.documents import Source, parse_json


def _checksum(tensors: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.hexdigest()


def write_tensors(path: Path, manifest: Mapping[str, Any], tensors: Mapping[str, Array]) -> None:
    """Store tensors with their manifest. One file means one rename, so the two always match."""
    plain = {name: np.array(tensor, order="C") for name, tensor in tensors.items()}
    header = {"manifest": json.dumps(manifest), "sha256": _checksum(plain)}
    write_file(path, save(plain, header))


def read_tensors(path: Path) -> tuple[Any, dict[str, Array]]:
    """Read a manifest and its tensors, and refuse a file that is damaged or is something else."""
    if not path.exists():
        raise missing(path)
    try:
        with safe_open(path, "numpy") as file:
            header = file.metadata() or {}
            if "manifest" not in header:
                raise InputError(f"{path}: it has no manifest, so mazemage did not write it.")
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, OSError, TypeError) as error:
        raise InputError(
            f"{path}: not a bot or a checkpoint, or cut short ({error}). "
            "Give a run's folder or a whole .safetensors file."
        ) from None
    if header.get("sha256") != _checksum(tensors):
        raise InputError(f"{path}: damaged: its checksum is wrong. Use another copy.")
    return parse_json(header["manifest"], Source(str(path))), tensors
