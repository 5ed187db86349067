"""What the project says that it runs on is what `make` installs and `make lowest` tries."""

import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
README, MAKEFILE = ((ROOT / name).read_text("utf-8") for name in ("README.md", "Makefile"))
EXTRAS = {
    name: lines
    for name, lines in PROJECT["optional-dependencies"].items()
    if name not in ("test", "dev")
}
REQUIREMENTS = [
    Requirement(line) for lines in (PROJECT["dependencies"], *EXTRAS.values()) for line in lines
]


def test_each_dependency_has_a_lower_bound_and_no_other():
    for requirement in REQUIREMENTS:
        assert [each.operator for each in requirement.specifier] == [">="], requirement


def test_each_dependency_is_pinned_within_its_bound():
    lines = re.findall(r"(?m)^(\S+)==(\S+)$", (ROOT / "constraints.txt").read_text("utf-8"))
    pins = {canonicalize_name(name): version for name, version in lines}
    for requirement in REQUIREMENTS:
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement


def test_make_lowest_tries_the_bounds_of_every_extra():
    assert "--resolution lowest-direct" in MAKEFILE
    assert set(re.findall(r"--extra (\w+)", MAKEFILE)) == set(EXTRAS)


def test_the_readme_and_the_makefile_name_the_declared_pythons():
    oldest, *_, newest = re.findall(r"Python :: (3\.\d+)", " ".join(PROJECT["classifiers"]))
    assert PROJECT["requires-python"] == f">={oldest}"
    assert f"Python {oldest} to {newest}" in README
    assert f"Python {oldest} to {newest}" in MAKEFILE
    assert "Intel Mac" in README


def test_the_readme_gives_windows_the_commands_of_make_demo():
    for command in re.findall(r"(?m)^\t\$\(BIN\)/(mazemage .*labyrinth.*)$", MAKEFILE):
        assert command in README
    assert "py -m venv" in README
