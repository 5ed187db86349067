"""An import-linter contract: a private name is used only in the package that defines it."""

import ast
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

from importlinter import Contract, ContractCheck, output

# Public in all but spelling: `os._exit`, and the methods of a named tuple.
DOCUMENTED = {"_exit", "_asdict", "_fields", "_make", "_replace"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in DOCUMENTED


def is_own(node):
    """Whether an attribute is looked up on `self`, `cls` or `super()`."""
    owner = node.value.func if isinstance(node.value, ast.Call) else node.value
    return isinstance(owner, ast.Name) and owner.id in ("self", "cls", "super")


def defined_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node):
            yield node.attr


def used_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and not is_own(node):
            yield node.lineno, node.attr
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.lineno, alias.name) for alias in node.names)


def foreign_private_names(files):
    trees = {file: ast.parse(file.read_text(encoding="utf-8")) for file in files}
    defined = defaultdict(set)
    for file, tree in trees.items():
        defined[file.parent].update(defined_in(tree))
    return [
        f"{file}:{line}: {name}"
        for file, tree in trees.items()
        for line, name in used_in(tree)
        if is_private(name) and name not in defined[file.parent]
    ]


class PrivateNames(Contract):
    def check(self, graph, verbose):
        root = Path(find_spec("mazemage").origin).parent
        paths = [root.joinpath(*module.split(".")[1:]) for module in sorted(graph.modules)]
        files = [
            path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in paths
        ]
        found = foreign_private_names(files)
        return ContractCheck(kept=not found, metadata={"found": found})

    def render_broken_contract(self, check):
        for line in check.metadata["found"]:
            output.print_error(line)
