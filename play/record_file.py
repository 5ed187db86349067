"""A game's file, which never overwrites what another terminal or server has stored in it."""

from collections.abc import Mapping
from pathlib import Path
from threading import Lock
from typing import Any

from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown
from mazemage.envs.core.records import write_record


class ChangedError(InputError):
    """The file is no longer the one that was read or written."""


class RecordFile:
    """Make this before reading the file, so that no change goes unnoticed."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, Lock()
        self._known = self._version()

    def _version(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def is_current(self) -> bool:
        """Tell whether nobody else has written or deleted the file."""
        with self._lock:
            return self._version() == self._known

    def write(self, record: Mapping[str, Any]) -> None:
        """Store a record, unless the file is not current."""
        with self._lock:
            if self._version() != self._known:
                raise ChangedError(f"{shown(self.path)} was changed by another program.")
            write_record(self.path, record)
            self._known = self._version()
