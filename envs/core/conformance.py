"""The checks that every game must pass, made on random play."""

import json
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from mazemage.envs.core.batch import Batch
from mazemage.envs.core.game import Game, views_of
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.records import replay

_DECISIONS_A_GAME = 150

Checks = Iterator[tuple[str, Any]]
"""Each check's statement, and whether it holds."""


def random_play_checks(game_config: GameConfig, seed: int) -> Checks:
    """Play one random game, and check each position and the record."""
    game, batch, rng = Game(game_config, seed), Batch(game_config, 1), random.Random(seed)
    batch.reset(np.array([seed]))
    for decision in range(_DECISIONS_A_GAME):
        yield from _position(game, batch)
        if game.over:
            break
        if decision % 20 == 0:
            yield from _imagined(game, seed)
        action = rng.choice(game.legal_actions())
        game.play(action)
        batch.play(np.array([action]))
    yield from _history(game_config, game)
    yield from _rendering(game)


def _position(game: Game, batch: Batch) -> Checks:
    game_config, legal, views = batch.game_config, game.legal_actions(), views_of(game)
    yield "there must be a legal action exactly while the game goes on", bool(legal) != game.over
    yield (
        "each legal action must have a name",
        max(legal, default=0) < len(game_config.spec.actions),
    )
    yield "the player must be one of the seats", game.player < game_config.players
    same = np.array_equal(views.public, batch.public)
    yield "a batch, which logs no events, must play the same game as a `Game`", same
    yield "`state()` must be JSON-ready", _is_json(game.state())
    yield "each score must be finite", np.isfinite(views.totals(shaped=True)).all()
    for name, observation in game_config.spec.observations.items():
        lows = observation.lows(game_config.rules)
        for seat in range(game_config.players):
            seen = game.observe(seat, name)
            yield f'"{name}" must lie within its space', ((lows <= seen) & (seen <= 1)).all()


def _imagined(game: Game, seed: int) -> Checks:
    imagined = game.imagine(seed)
    yield "`imagine` must leave the public row alone", imagined.state() == game.state()
    imagined.play(imagined.legal_actions()[0])
    yield "an imagined game must go on", bool(imagined.legal_actions()) != imagined.over


def _history(game_config: GameConfig, game: Game) -> Checks:
    record, events = game.record(), game.events()
    yield "records and events must be JSON-ready", _is_json([record, events])
    rolls = [event.get("roll") for event in events if event["kind"] == "roll"]
    yield 'each roll must be described with "kind": "roll" and its "roll"', rolls == record["rolls"]
    yield "each roll must be a face of the spec's die", set(rolls) <= set(game_config.spec.die)
    # Under another seed, only the record's set-up and rolls can make it the same game.
    try:
        same = replay(record | {"seed": record["seed"] + 1}).events() == events
    except ValueError:
        same = False
    yield "the set-up, rolls and actions alone must decide a game", same


def _rendering(game: Game) -> Checks:
    yield "`text.draw` must give a string", isinstance(game.render("ansi", reveal=True), str)
    picture = game.render("rgb_array", reveal=True)
    yield (
        "`picture.draw` must give RGB bytes",
        (picture.shape[2:], picture.dtype) == ((3,), "uint8"),
    )


def _is_json(value: Any) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True
