"""A config's `variants`: the other options that a run trains under, listed or drawn."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Annotated, Any

from pydantic import Field

from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import Schema, Unchecked
from mazemage.envs.core.options import Options
from mazemage.eval.grid import range_in

Weight = Annotated[float, Field(gt=0, le=1e6)]
_TRIES = 200


class Variant(Schema):
    """Other options to train under, so that one bot learns them all."""

    options: dict[str, Unchecked] = Field(default_factory=dict)
    """Changes to the config's `options`."""
    draw: dict[str, Unchecked] = Field(default_factory=dict)
    """More changes, each drawn from a list, or from a range such as `5..24`. A combination that the
    game refuses is drawn again."""
    draws: int = Field(32, ge=1, le=1024)
    """How many combinations are drawn, by the run's seed. Each env keeps one for the whole run."""
    weight: Weight = 1
    """Its share of the envs, against the other variants' weights."""

    def checked(self, own: Options, source: Source) -> "Variant":
        """Check it against the game, and put the contents of the files that it names in place."""
        changes = {plain_name(key): value for key, value in self.options.items()}
        draw = {plain_name(k): v for k, v in self.draw.items()}
        if not draw and self.draws != Variant().draws:
            raise source.error(("draws",), '"draws" would have no effect without "draw".')
        for key, given in draw.items():
            if key in changes or not (range_in(given) or (isinstance(given, list) and given)):
                fix = 'Give it a list, or a range such as 5..24, and leave it out of "options".'
                raise source.error(("draw", key), f"{quoted(key)} cannot be drawn. {fix}")
        # Each listed value, and each end of a range, must be legal in some combination.
        for key, given in draw.items():
            values = (
                given if isinstance(given, list) else [*range_in(given)[:1], range_in(given)[-1]]
            )
            legal = (
                _drawn(own, changes, draw | {key: [v]}, Random(0), source.under("draw"))
                for v in values
            )
            found = [each.in_full().get(key) for each in legal]
            if isinstance(given, list):
                draw[key] = [_as_stored(*pair) for pair in zip(given, found, strict=True)]
        full = _drawn(own, changes, draw, Random(0), source.under("options")).in_full()
        options = {
            key: _as_stored(v, full.get(key)) if draw else full.get(key)
            for key, v in changes.items()
        }
        return self.model_copy(update={"options": options, "draw": draw})


def _as_stored(given: Any, meant: Any) -> Any:
    """Keep a name such as `hard`, whose number depends on what else is drawn."""
    is_name = isinstance(given, str) and type(meant) is int and given.isalpha()
    return str(given) if is_name else meant


def _drawn(
    own: Options, changes: dict[str, Any], draw: dict[str, Any], random: Random, source: Source
) -> Options:
    def attempt() -> Options:
        chosen = {key: random.choice(range_in(given) or given) for key, given in draw.items()}
        return own.changed(changes | chosen, source)

    for _ in range(_TRIES if draw else 0):
        with suppress(InputError):
            return attempt()
    return attempt()


def weighted_options(
    variants: Sequence[Variant], own: Options, envs: int, seed: int
) -> list[tuple[Options, float]]:
    """Give each set of options that a run trains under, with its weight."""
    random, total, found = Random(seed), sum(each.weight for each in variants), []
    for variant in variants:
        share = 1 + int((envs - len(variants)) * variant.weight / total)
        count = min(variant.draws, share) if variant.draw else 1
        for _ in range(count):
            drawn = _drawn(own, variant.options, variant.draw, random, Source("draw"))
            found.append((drawn, variant.weight / count))
    return found
