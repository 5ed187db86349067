"""Ready training configs."""

from pathlib import Path

from mazemage.common.errors import known_name


def shipped_configs() -> dict[str, Path]:
    """Map each shipped config's name to its file."""
    return {file.stem: file for file in sorted(Path(__file__).parent.glob("*.yaml"))}


def config_path(name: str) -> Path:
    """Give the file that a command line's CONFIG means: a path, or a shipped config's name."""
    path = Path(name)
    if path.suffix or path.name != name or path.is_file():
        return path
    return shipped_configs()[known_name(name, shipped_configs(), "config")]
