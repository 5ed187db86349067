"""The maze encoder in those zips."""

from typing import Any

from mazemage.agents.labyrinth import maze_encoder


class MazeEncoder(maze_encoder.MazeEncoder):
    """Follows the renaming of one field of `local`."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        renamed = {"rivals": "opponents"}
        spans = {renamed.get(name, name): span for name, span in state["spans"].items()}
        super().__setstate__(state | {"spans": spans})  # type: ignore[no-untyped-call]
