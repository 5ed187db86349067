"""The benchmark's tasks. `import mazemage` loads this module, so it must not load the engine.

A released task never changes: a new version is a new entry.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from mazemage.envs.ids import register_env

ALL_TASKS = "all"
TEST, VALIDATION = SPLITS = "test", "validation"
# Every seed that is derived from another, as all of training's are, is below 2**53.
_FIRST_SEED, _SEEDS_A_TASK = 2**62, 2**32


@dataclass(frozen=True, eq=False)
class Task:
    """A game with everything fixed that a score depends on."""

    name: str
    summary: str
    game: str
    options: Mapping[str, Any]
    observation: str
    opponent: str | None
    reference: str
    """The agent that scores 1."""
    steps: int
    """How many steps a reported run may train for."""
    games: int
    """How many games a score is measured on."""
    seed_range: int
    """Which range of game seeds those are. No two tasks share one."""
    training_options: Mapping[str, Any] | None = None
    """What a run trains under, if that differs from the `options` that it is scored under."""
    split: str = TEST

    @property
    def env_id(self) -> str:
        """The Gymnasium id."""
        return f"mazemage/{self.name}-v0"

    @property
    def first_seed(self) -> int:
        """The game seed of the first evaluation game. The others follow it."""
        place = 2 * self.seed_range + SPLITS.index(self.split)
        return _FIRST_SEED + place * _SEEDS_A_TASK // 2

    @cached_property
    def validation(self) -> "Task":
        """The same task on other games, for learning curves and for tuning."""
        return replace(self, split=VALIDATION)


def _solitaire(size: int, walls: int, tokens: int, turns: int) -> dict[str, int]:
    return {"players": 1, "size": size, "walls": walls, "tokens_to_win": tokens, "max_turns": turns}


_labyrinth = partial(Task, game="labyrinth", reference="planner", opponent=None)
_magia = partial(Task, game="magia", reference="optimal", opponent=None)
_SOLO = {"players": 1, "walls": 24, "tokens_to_win": 12, "max_turns": 200}
_DUEL = {"players": 2, "walls": 19, "tokens_to_win": 5, "max_turns": 200}
_MAGIA_SOLO = {"players": 1, "walls": "visible"}

TASKS = {
    task.name: task
    for task in (
        _labyrinth(
            "LabyrinthSoloMap",
            "Exploring and planning: take 12 tokens among 24 walls in the fewest turns.",
            options=_SOLO,
            observation="map",
            steps=2_000_000,
            games=2000,
            seed_range=0,
        ),
        _labyrinth(
            "LabyrinthSoloLocal",
            "LabyrinthSoloMap from memory: no wall is shown again.",
            options=_SOLO,
            observation="local",
            steps=2_000_000,
            games=2000,
            seed_range=1,
        ),
        _labyrinth(
            "LabyrinthDuelMap",
            "Racing: take 5 tokens among 19 walls before planner does.",
            options=_DUEL,
            observation="map",
            opponent="planner",
            steps=2_000_000,
            games=4000,
            seed_range=2,
        ),
        _labyrinth(
            "LabyrinthDuelLocal",
            "LabyrinthDuelMap from memory: no wall is shown again.",
            options=_DUEL,
            observation="local",
            opponent="planner",
            steps=2_000_000,
            games=4000,
            seed_range=3,
        ),
        _magia(
            "MagiaShort",
            "Risk: gather 6 talismans and reach the diamond in the fewest turns.",
            options=_MAGIA_SOLO | {"preset": "short", "max_turns": 300},
            observation="map",
            steps=5_000_000,
            games=6000,
            seed_range=4,
        ),
        _magia(
            "MagiaLong",
            "Credit over hundreds of turns: the same with all 12 talismans and the printed rules.",
            options=_MAGIA_SOLO | {"preset": "rules", "max_turns": 2000},
            observation="map",
            steps=10_000_000,
            games=12_000,
            seed_range=5,
        ),
        _magia(
            "MagiaDuel",
            "The whole game: hidden walls, and a race against strategist.",
            options={"players": 2, "walls": "hidden", "preset": "short", "max_turns": 600},
            observation="local",
            opponent="strategist",
            steps=5_000_000,
            games=12_000,
            seed_range=6,
        ),
        _labyrinth(
            "LabyrinthSolo3Local",
            "Memory that any sequence model can learn: 5 tokens among 3 walls, on 3 x 3 cells.",
            options=_solitaire(size=3, walls=3, tokens=5, turns=200),
            observation="local",
            steps=1_000_000,
            games=4000,
            seed_range=7,
        ),
        _labyrinth(
            "LabyrinthSolo4Map",
            "Planning that a general network can learn: 8 tokens among 8 walls, on 4 x 4 cells.",
            options=_solitaire(size=4, walls=8, tokens=8, turns=60),
            observation="map",
            steps=2_000_000,
            games=2000,
            seed_range=8,
        ),
        _labyrinth(
            "LabyrinthSolo4Local",
            "LabyrinthSolo4Map from memory: no wall is shown again.",
            options=_solitaire(size=4, walls=8, tokens=8, turns=60),
            observation="local",
            steps=2_000_000,
            games=2000,
            seed_range=9,
        ),
        _labyrinth(
            "LabyrinthSolo9Map",
            "Long plans: 12 tokens among 63 walls, on 9 x 9 cells.",
            options=_solitaire(size=9, walls=63, tokens=12, turns=600),
            observation="map",
            steps=1_000_000,
            games=500,
            seed_range=10,
        ),
        _labyrinth(
            "LabyrinthSolo12Local",
            "Memory over thousands of steps: 12 tokens among 120 walls, on 12 x 12 cells.",
            options=_solitaire(size=12, walls=120, tokens=12, turns=1200),
            observation="local",
            steps=1_000_000,
            games=200,
            seed_range=11,
        ),
        _labyrinth(
            "LabyrinthTransfer12",
            "Generalisation: train as on LabyrinthSoloMap, and be scored on 12 x 12 cells.",
            options=_solitaire(size=12, walls=120, tokens=12, turns=1200),
            observation="map",
            steps=1_000_000,
            games=200,
            seed_range=12,
            training_options=_SOLO,
        ),
    )
}

for _task in TASKS.values():
    register_env(
        _task.env_id,
        {"game": _task.game, **(_task.training_options or _task.options)}
        | {"observation": _task.observation, "reward": "shaped"}
        | ({"opponent": _task.opponent} if _task.opponent else {}),
    )
