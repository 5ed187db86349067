"""The product works from a wheel, far from its checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
FOLDERS = ("app", "agents", "common", "configs", "envs", "eval", "play", "train")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    checkout = tmp_path_factory.mktemp("checkout")
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, checkout / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, checkout)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=checkout, check=True, capture_output=True)
    return next((checkout / "dist").glob("*.whl"))


def test_the_wheel_holds_every_source_file_under_one_name(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name}
    sources = {
        "mazemage/" + file.relative_to(ROOT).as_posix().removeprefix("app/")
        for folder in FOLDERS
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert packed == sources


def test_the_wheel_trains_and_evaluates_from_an_empty_folder(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    (tmp_path / "empty").mkdir()

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path / "empty", env=environment, text=True
        )

    assert run("-c", "import mazemage.envs as e; print(e.__file__)").startswith(str(tmp_path))
    small = ["steps=256", "envs=8", "evaluation.games=2", "evaluation.against=greedy"]
    flags = [word for each in small for word in ("--set", each)]
    run("-m", "mazemage", "train", "labyrinth-quick", "--out", "run", *flags)
    output = run("-m", "mazemage", "eval", "run", "--against", "ppo", "--games", "4", "--json")
    assert json.loads(output)[0]["games"] == 4
