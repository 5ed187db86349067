"""The rows of results that commands print, write and give as JSON."""

from typing import Any

ResultRow = dict[str, Any]
