"""A run's folder: what is in it, and who may write there."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from mazemage.agents.neural import BEST, LAST
from mazemage.common.errors import InputError
from mazemage.common.io.disk import write_file
from mazemage.common.io.documents import Source, parse, read_document
from mazemage.common.io.schema import FORMAT
from mazemage.common.io.text import scalar
from mazemage.eval.curves import ABOUT as ABOUT
from mazemage.eval.curves import CONFIG as CONFIG
from mazemage.eval.curves import CURVE as CURVE
from mazemage.train.config import Config

CHECKPOINT = "checkpoint.safetensors"
_LIBRARIES = (
    "mazemage",
    "torch",
    "stable-baselines3",
    "sb3-contrib",
    "gymnasium",
    "numba",
    "numpy",
)


class _Dumper(yaml.SafeDumper):
    """Also quotes text such as `1e3`, which we read as a number where PyYAML does not."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
        is_other = tag.endswith(":str") and type(scalar(value)) is not str
        return super().represent_scalar(tag, value, "'" if is_other else style)


def check_usable(folder: Path, config: Config, *, resume: bool) -> None:
    """Refuse a folder in which this run would overwrite something."""
    if (folder / ABOUT).exists():
        if not resume:
            raise InputError(
                f"{folder} already holds a run. Add --resume, or choose another --out."
            )
        if (folder / CONFIG).exists():
            config.check_continues(read_document(folder / CONFIG)[0], folder)
        return
    for name in (CONFIG, CURVE, CHECKPOINT, BEST, LAST):
        if (folder / name).exists():
            raise InputError(f"{folder} holds a {name}, but no run. Choose another --out.")


def write_description(
    folder: Path, config: Config, bfloat16: bool, ancestry: dict[str, Any]
) -> None:
    """Write what is needed to make the run again, and clear what a killed one left half written."""
    for draft in folder.glob(".*.part"):
        draft.unlink()
    about = {
        "format": FORMAT,
        "seed": config.seed,
        "precision": "bfloat16" if bfloat16 else "float32",
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        **ancestry,
    }
    text = yaml.dump(config.stored(), Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    parse(text, Source("the config, with its files written out"))  # or it could not be resumed
    write_file(folder / ABOUT, json.dumps(about, indent=2) + "\n")
    write_file(folder / CONFIG, text)


def write_curve(folder: Path, points: list[dict[str, Any]]) -> None:
    """Write the evaluations so far."""
    write_file(folder / CURVE, json.dumps({"format": FORMAT, "points": points}, indent=1) + "\n")
