"""The compile cache never runs stale or damaged code."""

import sys

import pytest
from processes import run_python

from mazemage import load_agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.engine.fingerprint import fingerprint
from mazemage.envs.ids import BUILT_IN_IDS

KERNEL = "from mazemage.envs.engine.compiler import kernel\n@kernel\ndef faces():\n    return {}\n"
CALL = "from dice.loop import faces; print(faces())"


def write_package(folder, imports, expression, faces):
    (folder / "dice").mkdir(exist_ok=True)
    constants = (
        "import enum, numpy\nfrom mazemage.envs.engine.compiler import compiled\n"
        f"OTHER, FACES = 0, {faces}\nTABLE = numpy.array([FACES])\n"
        "Die = enum.IntEnum('Die', {'FACES': FACES})\n"
        "@compiled\ndef count():\n    return FACES\n"
    )
    for file in ("dice/sides.py", "beside.py"):
        (folder / file).write_text(constants)
    (folder / "dice" / "loop.py").write_text(f"{imports}\n{KERNEL.format(expression)}")


@pytest.mark.parametrize(
    ("imports", "expression"),
    [
        ("from dice.sides import FACES", "FACES"),
        ("from .sides import FACES", "FACES"),
        ("from . import sides", "sides.FACES"),
        ("import dice.sides", "dice.sides.FACES"),
        ("import beside", "beside.FACES"),
        ("import beside as other", "other.count()"),
        ("from beside import (\n    OTHER,\n    TABLE,\n)", "TABLE[0]"),
        ("from beside import *", "Die.FACES.value"),
        ("import importlib\nFACES = importlib.import_module('beside').FACES", "FACES"),
    ],
)
def test_the_key_follows_a_constant_however_it_is_imported(
    imports, expression, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    digests = []
    for faces in (6, 8, 6):
        write_package(tmp_path, imports, expression, faces)
        digests.append(fingerprint(__import__("dice.loop").loop.faces.__wrapped__).digest)
        for module in ("dice", "dice.loop", "dice.sides", "beside"):
            sys.modules.pop(module, None)
    assert None not in digests
    assert digests[0] == digests[2] != digests[1]


@pytest.mark.parametrize("game", BUILT_IN_IDS)
def test_the_built_in_games_can_be_cached(game):
    spec = GameConfig(game).spec
    writers = [observation.write for observation in spec.observations.values()]
    for function in (spec.reset, spec.play, spec.score, spec.imagine, *writers):
        assert fingerprint(function).digest, function


@pytest.mark.parametrize("name", ["cautious", "planner", "forecaster"])
def test_the_agents_that_use_vectors_can_be_cached(name):
    assert fingerprint(load_agent(name, game="labyrinth").policy).digest


def test_what_cannot_be_hashed_is_not_cached():
    class Opaque:
        pass

    opaque = Opaque()
    assert fingerprint(lambda: opaque).digest is None


@pytest.mark.slow
def test_an_edit_or_any_damage_costs_one_recompile_and_nothing_else(tmp_path):
    def run(faces, before=""):
        done = run_python(before + CALL, tmp_path, MAZEMAGE_CACHE=str(tmp_path / "cache"))
        assert done.stdout == f"{faces}\n"
        return "compiling" in done.stderr

    write_package(tmp_path, "from .sides import FACES", "FACES", 6)
    assert [run(6), run(6)] == [True, False]
    (file,) = (tmp_path / "cache" / "compiled").iterdir()
    whole = file.read_bytes()
    third = len(whole) // 3
    for damaged in (b"", whole[:third], whole[:third] + bytes(third) + whole[2 * third :]):
        file.write_bytes(damaged)
        assert run(6)
    assert not run(6)
    write_package(tmp_path, "from .sides import FACES", "FACES", 8)
    assert run(8)


@pytest.mark.slow
@pytest.mark.parametrize(
    "full", ["mazemage.envs.engine.cache.write_file", "os.replace", "os.mkdir"]
)
def test_a_full_disk_costs_a_recompile_and_nothing_else(full, tmp_path):
    write_package(tmp_path, "from .sides import FACES", "FACES", 6)
    code = f"""
        import errno
        from unittest.mock import patch
        from dice.loop import faces
        with patch({full!r}, side_effect=OSError(errno.ENOSPC, "No space left on device")):
            print(faces())
    """
    (tmp_path / "cache" / "compiled").mkdir(parents=True)
    assert run_python(code, tmp_path, MAZEMAGE_CACHE=str(tmp_path / "cache")).stdout == "6\n"
