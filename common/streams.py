"""Standard streams whose failure never stops the work, so that its files are still written."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

# Windows reports a closed pipe as EINVAL.
_READER_LEFT = (errno.EPIPE, errno.EINVAL)


class TolerantStream:
    """Escapes what the encoding lacks, and discards all output once a write has failed."""

    def __init__(self, stream: TextIO) -> None:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        self._stream = stream
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def lost_output(self) -> bool:
        """Whether output that somebody wanted was lost, as on a full disk. `| head` loses none."""
        return self.error is not None and self.error.errno not in _READER_LEFT

    @contextmanager
    def _catching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error = self.error or error
            # Python flushes again at exit, and child processes inherit the descriptor.
            with suppress(OSError, ValueError), open(os.devnull, "wb") as null:  # noqa: PTH123
                os.dup2(null.fileno(), self._stream.fileno())

    def write(self, text: str) -> int:
        """Write text."""
        with self._catching():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        """Flush the stream."""
        with self._catching():
            self._stream.flush()


def tolerate_output_errors() -> TolerantStream:
    """Wrap standard output and standard error, and return the first."""
    # A stream that was closed before Python started is None.
    stdout, stderr = (
        TolerantStream(stream or open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        for stream in (sys.stdout, sys.stderr)
    )
    sys.stdout, sys.stderr = stdout, stderr
    return stdout


def output_is_closed() -> bool:
    """Tell whether what is printed can no longer be read."""
    return isinstance(sys.stdout, TolerantStream) and sys.stdout.error is not None
