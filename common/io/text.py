"""From bytes as editors save them to clean text, and from text to numbers."""

import codecs
import re
from typing import Any

from mazemage.common.errors import FaultError, quoted
from mazemage.common.io.spelling import with_spelling

# UTF-32 comes first, since its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HIGH_LETTER = rb"[\xa1\xa2\xa5\xa8\xaa\xaf\xb2-\xb4\xb8-\xba\xbf-\xff]"
"""The letters of Russian, Ukrainian and Belarusian in Windows-1251, and the numero sign."""
_CYRILLIC_PAIR = re.compile(rb"%b(?=%b)" % (_HIGH_LETTER, _HIGH_LETTER))
_WESTERN_PAIR = re.compile(rb"[A-Za-z](?=%b)|%b(?=[A-Za-z])" % (_HIGH_LETTER, _HIGH_LETTER))
_WESTERN_ALONE = "àáåèéíóôöøÀÅÈÉÖØ×÷¡¢¥ªº²³¿".encode("cp1252")  # noqa: RUF001
"""Words of one letter, and signs, that Western text has."""
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")
# A Markdown fence that came along with a paste, or a comment in the style of JavaScript.
_NOT_DATA = re.compile(r"^[ \t]*(```|//).*", re.MULTILINE)
_TABBED_INDENT = re.compile(r"^[ -]*\t[ \t-]*", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}((,\d{3}){2,}|(\.\d{3}){2,}|( \d{3})+)")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_THOUSANDS_OR_WHOLE = re.compile(r"[-+]?[1-9]\d{0,2}\.000")
_LONGEST_NUMBER = 40
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


def _is_cyrillic(content: bytes) -> bool:
    """Tell Windows-1251 from Windows-1252, by the neighbours of the letters beyond ASCII.

    In a Cyrillic word they stand beside each other, and in a Western one beside ASCII letters.
    """
    cyrillic, western = (len(pairs.findall(content)) for pairs in (_CYRILLIC_PAIR, _WESTERN_PAIR))
    if cyrillic or western:
        return cyrillic > western
    return any(letter not in _WESTERN_ALONE for letter in re.findall(_HIGH_LETTER, content))


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    if b"\0" in content[:2]:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    try:
        content.decode()
    except UnicodeDecodeError:
        return "cp1251" if _is_cyrillic(content) else "cp1252"
    return "utf-8"


def decode(content: bytes) -> str:
    """Decode a file, and undo what editors and web pages do to it. Lines keep their numbers."""
    text = content.decode(_encoding(content), errors="replace")
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", text))
    return _NOT_DATA.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def tab_readings(text: str) -> list[str]:
    """Give the text without tabs: one reading for each usual width, if they indent any line."""
    return list(dict.fromkeys(_without_tabs(text, width) for width in (4, 2, 8)))


def _without_tabs(text: str, width: int) -> str:
    return _TABBED_INDENT.sub(lambda indent: indent[0].expandtabs(width), text).replace("\t", " ")


def first_tabbed_line(text: str) -> int | None:
    """Give the number of the first line that a tab indents."""
    indent = _TABBED_INDENT.search(text)
    return text.count("\n", 0, indent.start()) + 1 if indent else None


def plain_number(text: str) -> int | float | None:
    """Read `7`, `1e-4` or `2_000_000`. Anything else gives None."""
    if len(text) > _LONGEST_NUMBER or not _NUMBER.fullmatch(text):
        return None
    return float(text) if set(text) & set(".eE") else int(text)


def scalar(text: str) -> Any:
    """Read an unquoted value, with no knowledge of what is expected."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    # `5.000` stays text, so that a field for whole numbers can ask what is meant.
    number = None if _THOUSANDS_OR_WHOLE.fullmatch(text) else plain_number(text)
    return text if number is None else with_spelling(number, text)


def typed_number(text: str, *, whole: bool = False) -> int | float | None:
    """Read a number where one is expected, so also `0,98` and `2 000 000`."""
    text = text.strip().replace("\u2212", "-")
    if _THOUSANDS_OR_DECIMAL.fullmatch(text) or (whole and _THOUSANDS_OR_WHOLE.fullmatch(text)):
        large, small = re.sub("[,.]", "", text), float(text.replace(",", "."))
        raise FaultError(f"{quoted(text)} could mean {large} or {small:g}. Write one of these.")
    if _GROUPED.fullmatch(text):
        return plain_number(re.sub("[, .]", "", text))
    return plain_number(text.replace(",", "."))
