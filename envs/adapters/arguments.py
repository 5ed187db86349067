"""An env's arguments are fixed when it is made. These refuse the usual ways to change one later."""

import warnings
from collections.abc import Collection, Mapping

from mazemage.common.errors import InputError, quoted
from mazemage.envs.core.spec import game_spec

_ENV_ARGUMENTS = (
    *("opponent", "seat", "observation", "reward", "on_illegal", "reveal", "setup"),
    *("game", "num_envs", "autoreset_mode", "fixed_info"),
)
# Minari's collector passes its own option on, and PettingZoo's `api_test` sends {"options": 1}.
_LIBRARIES_OPTIONS = ("minari_autoseed", "options")


def refuse_change(game: str, name: object) -> None:
    """Raise `InputError` if this names an argument of the env or an option of its game."""
    if name in _ENV_ARGUMENTS or name in game_spec(game).options.model_fields:
        raise InputError(
            f"{quoted(name)} is fixed when an env is made. Make another with {name}=... instead."
        )


def check_reset_options(game: str, options: object, used: Collection[str] = ()) -> None:
    """Refuse an option that would change the game, and warn of any other that is not `used`."""
    if options is None:
        return
    if not isinstance(options, Mapping):
        raise InputError(f'"options" must be a dict, not {quoted(options)}.')
    for name in options:
        refuse_change(game, name)
        if name not in (*used, *_LIBRARIES_OPTIONS):
            # Not an error, since a wrapper may have read it.
            warnings.warn(f"this env has no reset option {quoted(name)}.", stacklevel=4)
