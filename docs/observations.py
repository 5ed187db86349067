"""Writes observations.md from the fields that the games define: python docs/observations.py."""

# ruff: noqa: E501 - a row of a Markdown table cannot be broken

import textwrap
from pathlib import Path

from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.ids import game_ids

PAGE = Path(__file__).with_suffix(".md")
OPENING = """\
# Observations

<!-- Written by `python docs/observations.py`. Edit the fields in the game's folder, not this page. -->

Every env takes `observation=`, and so does `view.observe(seat, observation)`. An observation is a
float32 `Box` within [-1, 1], seen from one seat and made from public facts alone. Its shape is the
same for any number of players.

| name | holds | suits |
|---|---|---|
| `features` (default) | the map, and hand-made features of each action | a small MLP that learns in minutes |
| `forecast` | the Labyrinth's odds of walls and of winning the race, for each action | the strongest play, at a higher cost a step |
| `map` | the public facts, with nothing derived | networks that find their own features |
| `map_centred` | the Labyrinth's `map`, with the pawn in the middle | the same, without learning each place apart |
| `local` | where things are and what just happened, with no remembered walls | agents with a memory |

In the tables, *at* gives a field's indices along the first axis: values of a vector, or planes of a
stack. A field with several axes is stored row by row.
"""


def field_rows(observation, length):
    """Give a table row for each field."""
    plane = observation.planes[0] * observation.planes[1] if observation.planes else 1
    for name, field in observation.fields.items():
        span = observation.spans[name]
        start, stop = span.start // plane, min(span.stop // plane, length)
        shape = " x ".join(map(str, field.shape))
        shape = shape if stop == span.stop // plane else f"up to {shape}"
        meaning = field.meaning.replace("|", r"\|")
        yield f"| {start}:{stop} | `{name}` | {shape} | {field.low:g} to 1 | {meaning} |"


def sections(game_config):
    """Give the parts of one game's section."""
    spec, described = game_config.spec, set()
    yield f"## {spec.title}"
    for name, observation in spec.observations.items():
        shape = game_config.observation_shape(name)
        yield f"### `{name}`"
        where = " on the standard board" if observation.unused else ""
        yield textwrap.fill(f"Shape `{shape}`{where}. {observation.summary}", 100)
        if (observation.row, observation.planes) not in described:
            heads = "| at | field | shape | range | meaning |", "|---|---|---|---|---|"
            yield "\n".join([*heads, *field_rows(observation, shape[0])])
        described.add((observation.row, observation.planes))


def page():
    """Give the whole page."""
    parts = [part for game in game_ids() for part in sections(GameConfig(game))]
    return OPENING + "\n" + "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
