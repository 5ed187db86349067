"""Users' own algorithms."""

import re
from functools import partial

from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.common.plugins import note_registration
from mazemage.train.algorithms import add_algorithm
from mazemage.train.algorithms.base import Algorithm
from mazemage.train.config import Config


def register_algorithm(name: str, cls: type[Algorithm]) -> None:
    """Let configs train with a subclass of `Algorithm`, as `algorithm: name`.

    Its settings are the config's section `name`. Registering a name again replaces its class.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][\w-]*", name):
        cause = "an algorithm's name must be a letter, then letters, digits, _ and -"
        raise InputError(f"{cause}, not {quoted(name)}.")
    plain = plain_name(name)
    if plain in Config.model_fields or hasattr(Config, plain):
        raise InputError(f"{quoted(name)} already has a meaning in a config. Choose another name.")
    if not (isinstance(cls, type) and issubclass(cls, Algorithm)):
        raise InputError(f"{quoted(cls)} must be a subclass of mazemage.Algorithm.")
    if not issubclass(cls.Settings, Algorithm.Settings):
        wanted = "a subclass of mazemage.Algorithm.Settings"
        raise InputError(f"{cls.__qualname__}.Settings must be {wanted}.")
    if cls.update is Algorithm.update:
        raise InputError(f"{cls.__qualname__} has no update method. Write one.")
    add_algorithm(plain, cls)
    note_registration(("algorithm", plain), partial(register_algorithm, name, cls), cls)
