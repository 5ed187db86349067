"""Bytes to and from the disk."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mazemage.common.errors import InputError, printable, suggestion

PathLike = str | os.PathLike[str]


def expanded(path: PathLike) -> Path:
    """Read a leading `~` as the home folder, where there is one."""
    try:
        return Path(path).expanduser()
    except (RuntimeError, ValueError):
        return Path(path)
    except TypeError:
        raise InputError(f'a path is needed, not "{printable(path)}".') from None


def shown(path: PathLike) -> str:
    """Show a path within a message."""
    return printable(path, 1000)


def _reason(error: Exception) -> str:
    return printable(getattr(error, "strerror", None) or error)


def missing(path: Path) -> InputError:
    """Describe a path that does not exist, with the nearest name beside it."""
    hint = ""
    with suppress(OSError, ValueError):
        hint = suggestion(path.name, sorted(each.name for each in path.parent.iterdir()))
    near = hint if hint.startswith("Did") else "Check the path."
    return InputError(f"{shown(path)}: no such file or folder. {near}")


def read_bytes(path: PathLike, limit: int | None = None) -> bytes:
    """Read a file, and refuse one of more than `limit` bytes without reading it all."""
    file = expanded(path)
    try:
        with file.open("rb") as source:
            content = source.read(limit and limit + 1)
    except FileNotFoundError:
        raise missing(file) from None
    except (OSError, ValueError) as error:
        cause = f"cannot be read: {_reason(error)}. Name a file that you may read."
        raise InputError(f"{shown(file)}: {cause}") from None
    if limit and len(content) > limit:
        cause = f"larger than the limit of {limit / 2**20:g} MiB. Is it the right file?"
        raise InputError(f"{shown(file)}: {cause}")
    return content


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turn a full disk or a read-only folder into a message about `path`."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Free some space." if full else "Choose a place that you may write to."
        raise InputError(f"{shown(path)}: cannot be written: {_reason(error)}. {fix}") from None


def write_file(path: PathLike, content: bytes | str) -> None:
    """Write under another name, then rename: a reader finds the old file or the new one, whole."""
    with writing(path):
        if "\0" in os.fspath(path):
            raise OSError("the name holds a null character")
        # A rename would replace a link or a device, where the user meant to write through it.
        file = Path(os.path.realpath(expanded(path)))
        if file.exists() and not file.is_file():
            raise OSError("it is a folder or a device, not a file")
        file.parent.mkdir(parents=True, exist_ok=True)
        temporary = file.with_name(f".{file.name[:40]}.{os.urandom(4).hex()}.part")
        try:
            with temporary.open("wb") as target:
                target.write(content.encode() if isinstance(content, str) else content)
                target.flush()
                os.fsync(target.fileno())
            temporary.replace(file)
        finally:
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keep other runs, sweeps and arenas out. The system unlocks it however the process ends."""
    from filelock import FileLock, Timeout

    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(folder / ".lock", blocking=False).acquire()
        except Timeout:
            fix = "Let it end first, or choose another --out."
            raise InputError(f"another process is working in {shown(folder)}. {fix}") from None
    with held:
        yield


def cache_folder(name: str) -> Path | None:
    """Return a folder for what can be made again, or None where nothing may be written."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("MAZEMAGE_CACHE") or user_cache_path("mazemage")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
