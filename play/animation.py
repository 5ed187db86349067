"""A record as an animated GIF."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from PIL import Image

from mazemage.common.io.disk import PathLike, write_file
from mazemage.envs.core.game import Game
from mazemage.envs.core.records import replay

MAX_FRAMES = 200
_MAX_PIXELS = 150_000_000  # Pillow holds all frames at once, at a byte a pixel
_FLAT_COLOURS, _BLENDS = 64, 190  # and an index to spare, for pixels that do not change
_FRAME_MS, _LAST_FRAME_MS = 400, 3000


def _pictures(game: Game, actions: list[int], count: int, *, reveal: bool) -> Iterator[Image.Image]:
    """Draw so many evenly spaced positions, from the first to the last."""
    played = 0
    for moves in np.unique(np.linspace(0, len(actions), count).round().astype(int)):
        for action in actions[played:moves]:
            game.play(action)
        played = moves
        yield Image.fromarray(game.render("rgb_array", reveal=reveal))


def _palette(sample: Image.Image) -> Image.Image:
    """Keep the flat colours exactly, and cover the blends at their edges with the rest."""
    counted: Any = sample.getcolors(sample.width * sample.height)
    flat = [part for _, colour in sorted(counted, reverse=True)[:_FLAT_COLOURS] for part in colour]
    palette = sample.quantize(_BLENDS, Image.Quantize.MAXCOVERAGE)
    palette.putpalette(flat + (palette.getpalette() or [])[: 3 * _BLENDS])
    return palette


def record_to_gif(
    record: Mapping[str, Any] | PathLike, path: PathLike, reveal: bool = False
) -> int:
    """Write a game as a GIF with a frame for each move, and give the number of frames.

    A game of more than MAX_FRAMES moves is sampled evenly. `reveal` shows all walls.
    """
    last = replay(record)
    checked = last.record()
    game = replay(checked, 0)
    ends = [each.render("rgb_array", reveal=reveal) for each in (game, last)]
    # One palette for all frames: colours do not flicker, and only what changed is stored.
    palette = _palette(Image.fromarray(np.vstack(ends)))
    height, width, _ = ends[0].shape
    count = min(MAX_FRAMES, _MAX_PIXELS // (width * height), len(checked["actions"]) + 1)
    first, *rest = (
        picture.quantize(palette=palette, dither=Image.Dither.NONE)
        for picture in _pictures(game, checked["actions"], count, reveal=reveal)
    )
    content = io.BytesIO()
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    first.save(
        content,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations if rest else _LAST_FRAME_MS,
        loop=0,
    )
    write_file(path, content.getvalue())
    return len(durations)
