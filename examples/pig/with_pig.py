"""Adds Pig to mazemage for one process, as if its folders were in `envs/` and `agents/`.

Import this, or run it in place of the `mazemage` command: python with_pig.py play pig
"""

import importlib
import warnings
from pathlib import Path

import mazemage.agents
import mazemage.envs

HERE = Path(__file__).resolve().parent

mazemage.envs.__path__.append(str(HERE / "envs"))
mazemage.agents.__path__.append(str(HERE / "agents"))
# Importing mazemage has already listed and registered the games, so have it look again.
mazemage.envs.game_ids.cache_clear()
with warnings.catch_warnings(action="ignore"):
    importlib.reload(mazemage)

if __name__ == "__main__":
    from mazemage.cli.main import main

    main()
