"""What the project says that it runs on is what `make` installs and `make lowest` tries."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, version
from pathlib import Path

import pytest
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
FOLDERS = ("app", "agents", "common", "configs", "envs", "eval", "play", "train")
needs_make = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no make")


def imported_modules():
    for file in (file for folder in FOLDERS for file in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def commands_of(target):
    """Give what make would run in a fresh clone."""
    command = ["make", "--dry-run", "--no-print-directory", target, "VENV=fresh"]
    return subprocess.check_output(command, cwd=ROOT, text=True)


def test_the_package_imports_what_it_declares_and_no_more():
    roots = {name.partition(".")[0] for name in imported_modules()}
    roots -= {*sys.stdlib_module_names, "mazemage"}
    providers = packages_distributions()
    imported = {canonicalize_name(providers[root][0]) for root in roots}
    declared = {canonicalize_name(each.name) for each in REQUIREMENTS}
    # These come with numba, pydantic, fastapi and minari[hdf5], which choose their versions.
    assert imported - declared <= {"llvmlite", "pydantic-core", "starlette", "h5py"}
    # SB3's logger imports it.
    assert declared - imported <= {"tensorboard"}


def test_the_tests_run_on_versions_within_the_bounds():
    for requirement in REQUIREMENTS:
        assert version(requirement.name) in requirement.specifier, requirement


@needs_make
@pytest.mark.parametrize("target", ["test", "quick"])
def test_make_installs_the_tools_and_a_browser_before_the_tests(target):
    commands = commands_of(target)
    steps = "-m venv fresh", '".[dev]"', "install_browser.py", "-m pytest"
    assert sorted(steps, key=commands.index) == list(steps)


def test_ci_leaves_all_installing_to_make():
    lines = (ROOT / ".ci/run").read_text("utf-8").splitlines()
    programs = {line.split()[0] for line in lines if re.match(r"\s*[\w./-]+ ", line)}
    assert programs == {"set", "cd", "export", "unset", "make", "wait"}


def test_each_dependency_has_a_lower_bound_and_no_other():
    for requirement in REQUIREMENTS:
        assert [each.operator for each in requirement.specifier] == [">="], requirement


def test_each_dependency_is_pinned_within_its_bound():
    lines = re.findall(r"(?m)^(\S+)==(\S+)$", (ROOT / "constraints.txt").read_text("utf-8"))
    pins = {canonicalize_name(name): version for name, version in lines}
    for requirement in REQUIREMENTS:
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement


@needs_make
def test_make_lowest_tries_the_bounds_of_every_extra():
    commands = commands_of("lowest")
    assert "--resolution lowest-direct" in commands
    assert set(re.findall(r"--extra (\w+)", commands)) == set(EXTRAS)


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
