"""Ready training configs."""

from pathlib import Path

from mazemage.common.errors import known_name
from mazemage.common.io.disk import PathLike, expanded


def shipped_configs() -> dict[str, Path]:
    """Map each shipped config's name to its file."""
    return {file.stem: file for file in sorted(Path(__file__).parent.glob("*.yaml"))}


def config_path(name: PathLike) -> Path:
    """Give the file that a config is given as: a path, or a shipped config's name."""
    path = expanded(name)
    if not isinstance(name, str) or path.suffix or path.name != name or path.is_file():
        return path
    shipped = shipped_configs()
    return shipped[known_name(name, shipped, "config")]
