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

Select an observation with an env's `observation=`, or with `view.observe(seat, observation)`. Each is a
float32 `Box` within [-1, 1], relative to one seat. Its shape does not depend on the number of players.
All but `revealed` are computed from the public state.

| name | contains | use it for |
|---|---|---|
| `features` (default) | the map, and engineered features for each action | a small MLP that trains in minutes |
| `forecast` | in the Labyrinth, each action's probabilities of hitting a wall and of winning the race | strong play with little training, at a higher cost for each step |
| `map` | the public state, with no derived features | networks that learn their own features |
| `map_centred` | the Labyrinth's `map`, centred on the pawn | the same, with weights shared between positions |
| `local` | current positions and the latest events, without previously found walls | recurrent agents |
| `revealed` | `map` and the hidden walls, but not the bag's order or coming rolls | upper bounds, and the critic of an asymmetric actor-critic |

An env or a `Game` gives `revealed`; a `View` cannot. A bot, SB3 model or `policy_agent` that observes it
has `fair = False`, and is marked as unfair in every result and when you play it. `map` is a slice of it
(`[:-4]` in the Labyrinth, `[128:]` in Magia), so one env can feed both a fair actor and its critic.

In the tables, *at* is a field's index range on the first axis: elements of a vector, or planes of a
stack. Fields with several axes are stored in row-major order.
"""


def field_rows(observation, length, skipped):
    """Give a table row for each field that is not skipped."""
    plane = observation.planes[0] * observation.planes[1] if observation.planes else 1
    for name, field in observation.fields.items():
        if name in skipped:
            continue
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
            shared = () if observation.fair else spec.observation("map").fields
            yield "\n".join([*heads, *field_rows(observation, shape[0], shared)])
        described.add((observation.row, observation.planes))


def page():
    """Give the whole page."""
    parts = [part for game in game_ids() for part in sections(GameConfig(game))]
    return OPENING + "\n" + "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
