"""Each game's Gymnasium id. `import mazemage` loads this module, so it must not load the engine."""

import multiprocessing
from typing import Any

import gymnasium

BUILT_IN_IDS = {"labyrinth": "mazemage/MagicLabyrinth-v0", "magia": "mazemage/Magia-v0"}

_ids: dict[str, str] = {}


def game_ids() -> dict[str, str]:
    """Map the name of each game, built in or registered, to its Gymnasium id."""
    return dict(_ids)


def register_env(env_id: str, arguments: dict[str, Any]) -> None:
    """Make `gymnasium.make` and `gymnasium.make_vec` know an id, with these default arguments."""
    gymnasium.register(
        env_id,
        entry_point="mazemage.api:make_env",
        vector_entry_point="mazemage.api:make_vector_env",
        kwargs=arguments,
    )


def register_id(game: str, env_id: str) -> None:
    """Give a game its id."""
    if _ids.get(game) != env_id:
        register_env(env_id, {"game": game})
        _ids[game] = env_id


for _game, _env_id in BUILT_IN_IDS.items():
    register_id(_game, _env_id)

# A spawned child unpickles its parent's `_config`, and so imports this module even if its main
# module does not, as in a notebook. That attribute is private, so it may go.
getattr(multiprocessing.current_process(), "_config", {})["mazemage"] = game_ids
