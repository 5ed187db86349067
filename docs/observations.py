"""Writes observations.md from the fields that the games define: python docs/observations.py."""

import textwrap
from pathlib import Path

from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.ids import game_ids

PAGE = Path(__file__).with_suffix(".md")
OPENING = """\
# Observations

<!-- Written by `python docs/observations.py`. -->

Select one with an env's `observation=`, or with `view.observe(seat, observation)`. Each is a
float32 `Box`, relative to one seat, whose shape does not depend on the number of players.
The Labyrinth's shapes follow its `size`, and are given for 6, the only size that has `forecast`.

`features`, the default, suits a small MLP. `forecast` needs little training.
`map` and `map_centred` suit networks that learn their own features, and `local`
recurrent ones. `revealed` is for upper bounds and asymmetric critics. A `View` cannot give it, and
an agent that observes it has `fair = False`. `map` is a slice of it: `[:-4]` in the Labyrinth,
`[128:]` in Magia.

In the tables, *at* is a field's range on the first axis. Several axes are in row-major order.
Values lie in [*low*, 1].
"""


def field_rows(observation, length, skipped, described):
    """Give a table row for each field not skipped. `described` shortens repeated meanings."""
    plane = observation.planes[0] * observation.planes[1] if observation.planes else 1
    for name, field in observation.fields.items():
        if name in skipped:
            continue
        span = observation.spans[name]
        start, stop = span.start // plane, min(span.stop // plane, length)
        shape = "x".join(map(str, field.shape))
        shape = shape if stop == span.stop // plane else f"up to {shape}"
        meaning = described.get(field.meaning, field.meaning.replace("|", r"\|"))
        yield f"| {start}:{stop} | `{name}` | {shape} | {field.low:g} | {meaning} |"


def sections(game_config):
    """Give the parts of one game's section."""
    spec, rows, described = game_config.spec, set(), {}
    yield f"## {spec.title}"
    for name, observation in spec.observations.items():
        shape = game_config.observation_shape(name)
        yield f"### `{name}`"
        where = " on the standard board" if observation.unused else ""
        yield textwrap.fill(f"Shape `{shape}`{where}. {observation.summary}", 100)
        if observation.row not in rows:
            shared = () if observation.fair else spec.observation("map").fields
            heads = "| at | field | shape | low | meaning |", "|---|---|---|---|---|"
            yield "\n".join([*heads, *field_rows(observation, shape[0], shared, described)])
        rows.add(observation.row)
        long = (field.meaning for field in observation.fields.values() if len(field.meaning) > 40)
        described = dict.fromkeys(long, f"as in `{name}`") | described


def page():
    """Give the whole page."""
    parts = [part for game in game_ids() for part in sections(GameConfig(game))]
    return OPENING + "\n" + "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
