"""The Labyrinth as the shared code sees it: its rows to and from plain data."""

from functools import cache
from typing import Any

from mazemage.envs.core.spec import GameSpec
from mazemage.envs.engine.bits import members
from mazemage.envs.engine.state import NOTHING
from mazemage.envs.ids import BUILT_IN_IDS
from mazemage.envs.labyrinth import generator, reward
from mazemage.envs.labyrinth.grid import (
    DIE,
    STANDARD_SIZE,
    Action,
    fill_grid,
    grid_for,
    homes,
    symbol_cells,
)
from mazemage.envs.labyrinth.observations.features import features
from mazemage.envs.labyrinth.observations.forecast import FORECAST
from mazemage.envs.labyrinth.observations.raw import raw_observations
from mazemage.envs.labyrinth.options import LabyrinthOptions, edge_bits, edge_list, setup_schema
from mazemage.envs.labyrinth.rules import play
from mazemage.envs.labyrinth.state import (
    CounterId,
    Event,
    Fixed,
    Hidden,
    Public,
    Rules,
    WideFixed,
    WideHidden,
    WidePublic,
    WideRules,
)
from mazemage.envs.registry import register_game

_VALUE_NAMES = {
    Event.ROLL: "roll",
    Event.STEP: "from",
    Event.BUMP: "toward",
    Event.STOP: "from",
    Event.TOKEN: "tokens",
    Event.WIN: "place",
}


def _fill_rules(options: LabyrinthOptions, rules: WideRules) -> None:
    rules.wall_count, rules.tokens_to_win = options.walls, options.tokens_to_win
    rules.stop_early = options.stop_early
    rules.homes[: options.players] = homes(options.size, options.players)
    if options.size != STANDARD_SIZE:
        fill_grid(rules, options.size)


def _fill_fixed(options: LabyrinthOptions, setup: Any, fixed: Fixed) -> LabyrinthOptions:
    fixed.tokens_given = len(setup.bag)
    fixed.bag[: len(setup.bag)] = setup.bag
    maze_walls = options.maze.walls if options.maze else None
    walls = maze_walls if setup.walls is None else setup.walls
    if walls is None:
        return options
    fixed.walls_given, fixed.walls = True, edge_bits(options.size, walls)
    maze = options.maze if walls == maze_walls else None
    return options.model_copy(update={"walls": len(walls), "maze": maze})


def _describe(game: Public, options: LabyrinthOptions) -> dict[str, Any]:
    target = None if game.target == NOTHING else game.target
    drawn = members(grid_for(options.size).all_tokens & ~game.in_bag)
    return {
        "roll": game.roll,
        "steps_left": game.steps_left,
        "positions": game.positions[: options.players].tolist(),
        "homes": homes(options.size, options.players),
        "last_free": game.last_free,
        "tokens": game.tokens[: options.players].tolist(),
        "tokens_to_win": options.tokens_to_win,
        "tokens_gone": [cell for cell in drawn if cell != target],
        "target": target,
        "wall_count": options.walls,
        "known_walls": edge_list(options.size, game.known_walls),
        "known_open": edge_list(options.size, game.known_open),
    }


def _describe_setup(hidden: Hidden, options: LabyrinthOptions) -> dict[str, Any]:
    bag = hidden.bag[: len(symbol_cells(options.size))]
    return {"walls": edge_list(options.size, hidden.walls), "bag": bag.tolist()}


def _describe_event(kind: int, cell: int, value: int, options: LabyrinthOptions) -> dict[str, Any]:
    event: dict[str, Any] = {"kind": Event(kind).name.lower()}
    if cell != NOTHING:
        event["cell"] = cell
    if kind in _VALUE_NAMES:
        event[_VALUE_NAMES[Event(kind)]] = value
    return event


@cache
def with_size(size: int) -> GameSpec:
    """Give the spec of the game on one size of board."""
    grid, is_standard = grid_for(size), size == STANDARD_SIZE
    observations = {"features": features(grid), **raw_observations(grid)}
    if is_standard:
        observations |= {"forecast": FORECAST, "revealed": observations.pop("revealed")}
    return GameSpec(
        name="labyrinth",
        title="The Magic Labyrinth",
        env_id=BUILT_IN_IDS["labyrinth"],
        actions=tuple(action.name.lower() for action in Action),
        die=DIE,
        counters=tuple(counter.name.lower() for counter in CounterId),
        default_opponent="cautious",
        options=LabyrinthOptions,
        setup=setup_schema(size),
        observations=observations,
        render_package="mazemage.envs.labyrinth.render",
        public=Public if is_standard else WidePublic,
        hidden=Hidden if is_standard else WideHidden,
        rules=Rules if is_standard else WideRules,
        fixed=Fixed if is_standard else WideFixed,
        reset=generator.reset,
        play=play,
        score=reward.score,
        imagine=generator.imagine,
        fill_rules=_fill_rules,
        fill_fixed=_fill_fixed,
        describe=_describe,
        describe_setup=_describe_setup,
        describe_event=_describe_event,
        progress=reward.progress,
        size=size,
        with_size=with_size,
    )


SPEC = with_size(STANDARD_SIZE)
register_game(SPEC)
