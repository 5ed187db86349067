"""The compile cache: one zip file for each function and signature.

Numba trusts its own cache files, so a damaged one can crash the process. It is therefore only
ever shown a temporary copy that has passed zip's checksums. Any failure here costs a recompile.
"""

import hashlib
import io
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError

from mazemage.common.errors import InputError
from mazemage.common.io.disk import cache_folder, write_file


@cache
def _announce_compiling() -> None:
    print("mazemage: compiling for this machine; later runs start at once.", file=sys.stderr)


def _read(file: Path) -> dict[str, bytes]:
    """Give Numba's files by name: none, if ours is missing or damaged."""
    try:
        with zipfile.ZipFile(file) as archive:
            return {Path(name).name: archive.read(name) for name in archive.namelist()}
    except (OSError, zipfile.BadZipFile):
        return {}


def _write(file: Path, files: dict[str, bytes]) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    write_file(file, packed.getvalue())


@contextmanager
def _temporary_numba_cache(function: Callable[..., Any]) -> Iterator[Path]:
    """Give the empty folder in which Numba will look for this function."""
    usual = numba.config.CACHE_DIR
    with TemporaryDirectory(prefix="mazemage-", ignore_cleanup_errors=True) as temporary:
        numba.config.CACHE_DIR = temporary
        try:
            folder = Path(numba.njit(cache=True)(function).stats.cache_path)
            if not folder.is_relative_to(temporary):
                raise OSError("Numba would keep its cache elsewhere")
            yield folder
        finally:
            numba.config.CACHE_DIR = usual


def _compile_through(
    file: Path, function: Callable[..., Any], compile_: Callable[[bool], Any]
) -> Any:
    stored = _read(file)
    if not stored:
        _announce_compiling()
    with _temporary_numba_cache(function) as folder:
        for name, content in stored.items():
            (folder / name).write_bytes(content)
        machine_code = compile_(True)
        with suppress(OSError, InputError):
            files = {each.name: each.read_bytes() for each in folder.iterdir()}
            if files != stored:
                _write(file, files)
    return machine_code


def _cache_file(function: Callable[..., Any], key: str | None) -> Path | None:
    """Give where a function is kept, if it can be. `key` says all that it depends on, if known."""
    if not key or not (folder := cache_folder("compiled")):
        return None
    versions = numba.__version__, np.__version__, sys.implementation.cache_tag
    whole_key = repr((key, function.__module__, versions, numba.config.BOUNDSCHECK))
    digest = hashlib.sha256(whole_key.encode()).hexdigest()[:24]
    return folder / f"{function.__name__.strip('<>')}-{digest}"


def compile_cached(
    function: Callable[..., Any], key: str | None, compile_: Callable[[bool], Any]
) -> Any:
    """Call `compile_(use_numba_cache)`, through the cache if the function has a file there."""
    if file := _cache_file(function, key):
        try:
            return _compile_through(file, function, compile_)
        except NumbaError:
            raise
        except Exception:
            with suppress(OSError):
                file.unlink()
    _announce_compiling()
    return compile_(False)
