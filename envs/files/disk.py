"""Bytes to and from the disk."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mazemage.envs.files.errors import InputError, suggestion

PathLike = str | os.PathLike[str]


def missing(path: Path) -> InputError:
    """Describe a path that does not exist, with the nearest name beside it."""
    hint = ""
    with suppress(OSError, ValueError):
        hint = suggestion(path.name, sorted(each.name for each in path.parent.iterdir()))
    near = hint if hint.startswith("Did") else "Check the path."
    return InputError(f"{path}: no such file or folder. {near}")


def read_bytes(path: PathLike, limit: int) -> bytes:
    """Read a file, and refuse one of more than `limit` bytes without reading it all."""
    file = Path(path).expanduser()
    try:
        with file.open("rb") as source:
            content = source.read(limit + 1)
    except FileNotFoundError:
        raise missing(file) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{file}: cannot be read: {reason}.") from None
    if len(content) > limit:
        raise InputError(f"{file}: larger than the limit of {limit / 2**20:g} MiB.")
    return content


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turn a full disk or a read-only folder into a message about `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written: {error.strerror or error}. "
            "Free some space, or choose a folder that you may write to."
        ) from None


def write_file(path: PathLike, content: bytes | str) -> None:
    """Write under another name, then rename: a reader finds the old file or the new one, whole."""
    file = Path(path).expanduser()
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}.part")
    with writing(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as target:
                target.write(content.encode() if isinstance(content, str) else content)
                target.flush()
                os.fsync(target.fileno())
            draft.replace(file)
        finally:
            with suppress(OSError):
                draft.unlink()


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
