"""The manual's pages as data: their code blocks, commands, links and anchors."""

import re
import shlex
from collections import Counter
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_FILE_NAME = re.compile(r"# ([\w/-]+\.\w+)\n")
_VARIABLE = re.compile(r"[A-Z_]+=.*")


class Block(NamedTuple):
    language: str
    text: str
    line: int
    """Of the opening fence."""

    @property
    def file_name(self):
        named = _FILE_NAME.match(self.text)
        return named and named[1]


class Command(NamedTuple):
    program: str
    arguments: list[str]
    output: str | None
    """The file that `>` names."""

    def __str__(self):
        return shlex.join([self.program, *self.arguments])


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, *languages):
    fences = [each for each in _tokens(page) if each.type == "fence"]
    found = [Block(each.info.strip(), each.content, each.map[0] + 1) for each in fences]
    return [each for each in found if not languages or each.language in languages]


def commands(script):
    """Split a shell script into its simple commands. No shell ever runs it."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars="|&;>")
        lexer.whitespace_split = True
        for is_joint, part in groupby(lexer, lambda word: word in ("|", "&&", "&", ";")):
            words = list(part)
            while words and _VARIABLE.fullmatch(words[0]):
                del words[0]
            if words and not is_joint:
                output = words[-1] if words[-2:-1] == [">"] else None
                program = re.sub(r".*/bin/", "", words[0])
                yield Command(program, words[1 : -2 if output else None], output)


def links(page):
    for token in _tokens(page):
        for part in (token, *(token.children or ())):
            if part.type in ("link_open", "image"):
                yield part.attrs.get("href", part.attrs.get("src"))
            elif part.type.startswith("html"):
                yield from re.findall(r'(?:href|src)="([^"]*)"', part.content)


def anchors(page):
    """Name the headings as GitHub does."""
    tokens, met = _tokens(page), Counter()
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(part.content for part in tokens[at + 1].children)
            slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            yield f"{slug}-{met[slug]}" if met[slug] else slug
            met[slug] += 1
