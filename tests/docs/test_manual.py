"""The manual's examples run, and what it names exists.

| block | what happens to it |
|---|---|
| `python` | runs, in one namespace for the page |
| `sh` | its `mazemage` lines run, with sizes shrunk; the others must name what exists |
| any whose first line is `# name.ext` | is saved under that name first |
| `py` | is an excerpt, and must be in a file of `examples/` |
| `text` | is not run, but its commands must name real flags, files and targets |
"""

import ast
import glob
import re
import sys
import tomllib
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import torch
import typer
import uvicorn
from manual import PAGES, ROOT, anchors, blocks, commands, links
from threadpoolctl import threadpool_limits

import mazemage
from mazemage.cli.main import app
from mazemage.common import threads
from mazemage.play.web import launch
from mazemage.train.config import Config

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

FLAGS = {
    name: {"--help"} | {flag for each in command.params for flag in each.opts + each.secondary_opts}
    for name, command in typer.main.get_command(app).commands.items()
}
MOST = {"--games": 24, "--seeds": 3, "--trials": 2, "--seconds": 0.1, "--threads": 1}
LARGE_BY_DEFAULT = {
    "eval": "--games",
    "arena": "--games",
    "score": "--games",
    "exploit": "--games",
    "minari": "--games",
    "sweep": "--trials",
    "bench": "--seconds",
}
MOST_STEPS, MOST_ENVS, MOST_EVALUATION_GAMES = 1024, 16, 4
TYPED = "1\n" * 5 + "quit\n"
PUBLIC = {"mazemage.__version__", "mazemage.Algorithm.Settings"} | {
    f"mazemage.{name}" for name in mazemage.__all__
}
PUBLIC |= {f"mazemage.train.{name}" for name in mazemage.train.__all__}
OTHER_PROGRAMS = {".", "cd", "echo", "git", "printf", "ray", "source", "tensorboard"}


def small_config(config):
    steps = min(config.steps, MOST_STEPS)
    games = min(config.evaluation.games, MOST_EVALUATION_GAMES)
    return config.model_copy(
        update={
            "steps": steps,
            "imitate": config.imitate and config.imitate.model_copy(update={"steps": steps // 2}),
            "envs": min(config.envs, max(MOST_ENVS, len(config.variants))),
            "evaluation": config.evaluation.model_copy(
                update={"games": games, "every": MOST_STEPS}
            ),
        }
    )


def small_arguments(arguments):
    small = [found for word in arguments for found in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
    for word in small[:2]:
        flag = LARGE_BY_DEFAULT.get(word)
        if flag and not {flag, "--seeds"} & set(small):
            small += [flag, MOST[flag]]
    for at, flag in enumerate(small):
        if flag in MOST:
            small[at + 1] = min(MOST[flag], type(MOST[flag])(small[at + 1]))
    # Each preset of Magia costs a solve.
    if "magia" in small and small[0] in ("eval", "arena", "solve"):
        small = [re.sub(r"^preset=(normal|rules)$", "preset=short", str(word)) for word in small]
        if not any(word.startswith("preset=") for word in small):
            small += ["--set", "preset=short"]
    return small


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """A user's new folder, in a process that the examples may change."""
    (folder := tmp_path.resolve() / "work").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", [str(folder), *sys.path])
    monkeypatch.setenv("MAZEMAGE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    monkeypatch.setattr(threads, "_chosen", 1)
    modules, torch_threads = set(sys.modules), torch.get_num_threads()
    with threadpool_limits(1):
        yield folder
    torch.set_num_threads(torch_threads)
    for name in set(sys.modules) - modules:
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        if file and Path(file).is_absolute() and Path(file).is_relative_to(folder):
            del sys.modules[name]


@pytest.fixture
def short_runs(monkeypatch):
    """Check each config as it is written, then shrink it, by whatever way it comes."""
    check = Config.check
    monkeypatch.setattr(
        Config, "check", lambda *given, **named: small_config(check(*given, **named))
    )


@pytest.fixture
def no_server(monkeypatch):
    """Let `--web` do all but serve and open a browser, on a free loopback port whatever it says."""
    listen = launch.listen
    monkeypatch.setattr(launch, "listen", lambda host, port: listen(launch.LOOPBACK, 0))
    monkeypatch.setattr(launch.webbrowser, "open", lambda address: None)
    monkeypatch.setattr(launch.SessionManager, "warm_up", lambda manager: None)
    monkeypatch.setattr(uvicorn.Server, "run", lambda server, sockets: None)


def check_flags(command):
    name, *arguments = command.arguments
    if name != "--help":
        assert name in FLAGS, command
        used = {word.partition("=")[0] for word in arguments if word.startswith("--")}
        assert used <= FLAGS[name], command


def check_names(command):
    """Check what a command that is not run refers to."""
    program, arguments, _ = command
    named = [word for word in arguments if re.fullmatch(r"[\w./-]+\.(py|txt)|tests/.*", word)]
    if program == "make":
        targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
        assert {word for word in arguments if "=" not in word} <= set(targets), command
    elif program in ("pip", "python", "python3", "pytest"):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        for extras in re.findall(r"(?:\.|mazemage)\[(.*?)\]", " ".join(arguments)):
            assert set(extras.split(",")) <= set(project["optional-dependencies"]), command
    elif program not in OTHER_PROGRAMS:
        named.append(program)
    for name in named:
        assert Path(name).exists() or (ROOT / name).exists(), f"{command}: there is no {name}"


def run_script(script, cli):
    for command in commands(script):
        if command.program != "mazemage":
            check_names(command)
        elif any(word.partition("=")[0] == "--ray" for word in command.arguments):
            check_flags(command)  # The cluster is the reader's own.
        else:
            finished = cli(*small_arguments(command.arguments), input=TYPED)
            assert finished.code == 0, f"{command}\n{finished.err}"
            if "--json" in command.arguments:
                assert finished.json, command
            if command.output:
                Path(command.output).write_text(finished.out, encoding="utf-8")


@pytest.mark.slow
@every_page
@pytest.mark.usefixtures("empty_folder", "short_runs", "no_server")
def test_the_examples_run(page, cli):
    namespace = {"__name__": "__main__"}
    for block in blocks(page):
        if block.file_name:
            Path(block.file_name).parent.mkdir(parents=True, exist_ok=True)
            Path(block.file_name).write_text(block.text, encoding="utf-8")
        if block.language == "python":
            # Blank lines make a traceback show the page's own line.
            exec(compile("\n" * block.line + block.text, page, "exec"), namespace)
        elif block.language == "sh":
            run_script(block.text, cli)


@every_page
def test_no_block_escapes_by_its_language(page):
    assert {each.language for each in blocks(page)} <= {
        "python",
        "py",
        "sh",
        "text",
        "yaml",
        "json",
    }


@every_page
def test_commands_that_are_only_shown_name_what_exists(page):
    for block in blocks(page, "text"):
        for line in re.findall(r"^mazemage .*", block.text, re.MULTILINE):
            check_flags(next(commands(line)))
        for line in re.findall(r"^(?:make|pip|pytest|python) .*", block.text, re.MULTILINE):
            check_names(next(commands(line)))


@pytest.mark.usefixtures("empty_folder", "no_server")
def test_a_script_is_followed_as_a_shell_would(cli):
    script = """
        MAZEMAGE_THREADS=1 .venv/bin/mazemage list games \\
            --json > games.json  # a comment
        printf '1\\n' | mazemage play labyrinth --save a.json && mazemage replay a.js* --web
    """
    run_script(script, cli)
    assert sorted(file.name for file in Path().iterdir()) == ["a.json", "games.json"]
    for wrong in ("mazemage list toys", "make tea", "python gone.py", "pip install '.[gone]'"):
        with pytest.raises(AssertionError):
            run_script(wrong, cli)


def test_excerpts_are_quoted_exactly():
    sources = [file.read_text("utf-8") for file in (ROOT / "examples").rglob("*.py")]
    excerpts = [block.text for page in PAGES for block in blocks(page, "py")]
    assert excerpts
    assert not [text for text in excerpts if not any(text in source for source in sources)]


def names_used(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}" for each in node.names)
        elif isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.Attribute):
            yield ast.unparse(node)


@every_page
def test_the_examples_use_public_names_only(page):
    used = {name for block in blocks(page, "python") for name in names_used(block.text)}
    ours = {name for name in used if re.fullmatch(r"mazemage\.[\w.]+", name)}
    assert ours <= PUBLIC | {"mazemage.train"}
    assert not [name for name in used if re.search(r"\._[a-z]", name)]


@every_page
def test_relative_links_and_anchors_resolve(page):
    broken = []
    for link in links(page):
        scheme, _, path, _, anchor = map(unquote, urlsplit(link))
        target = (page.parent / path).resolve() if path else page
        if not scheme and not (target.exists() and (not anchor or anchor in anchors(target))):
            broken.append(link)
    assert not broken
