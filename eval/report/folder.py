"""A folder of results, in which none is ever overwritten."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from mazemage.common.console import notify
from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown, write_file, writing

ARENA_OUTPUTS = ("report.html", "results.json", "ladder.csv", "pairs.csv", "plots", "games")
EVALUATION_OUTPUTS = ("eval.html", "eval.json", "eval.csv", "eval.svg")


def prepare_for_evaluation(folder: Path, agents: Sequence[str]) -> None:
    """Make the folder. Refuse it if it holds results, unless they are of these same agents."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        rows = json.loads((folder / "eval.json").read_bytes())["rows"]
        if {run["agent"] for row in rows for run in row.get("runs", [row])} <= set(agents):
            return
    if any((folder / name).exists() for name in EVALUATION_OUTPUTS):
        raise InputError(f"{shown(folder)} holds other agents' results. Choose another --out.")


def write_results(folder: Path, files: Mapping[str, str], outputs: Sequence[str]) -> None:
    """Write files. If one would change, first move all the earlier `outputs` to `earlier/N`."""
    with writing(folder):
        there = ((folder / name, text.encode()) for name, text in files.items())
        if any(file.is_file() and file.read_bytes() != content for file, content in there):
            kept = next(at for n in count(1) if not (at := folder / "earlier" / str(n)).exists())
            kept.mkdir(parents=True)
            for name in (name for name in outputs if (folder / name).exists()):
                (folder / name).rename(kept / name)
            notify(f"The earlier results are now in {shown(kept)}.")
    for name, text in files.items():
        write_file(folder / name, text)
