"""Coloured text. No meaning rests on colour alone, and each line character has an ASCII twin."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

BOLD, DIM, REVERSE = "1", "2", "7"
RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN = "31", "32", "33", "94", "35", "36"
SEAT_STYLES = (RED, BLUE, YELLOW, GREEN, MAGENTA, CYAN)
USUAL_WIDTH = 80

WALL, UNKNOWN, OPEN, UNFOUND, RIM = "wall", "unknown", "open", "unfound", "rim"
# How each kind of edge is drawn lying, and standing.
_EDGES = {
    WALL: ("━", "┃", (BOLD, YELLOW)),
    UNKNOWN: ("╌", "╎", (DIM,)),
    OPEN: (" ", " ", ()),
    UNFOUND: ("═", "║", (MAGENTA,)),
    RIM: ("─", "│", ()),
}
_TO_ASCII = str.maketrans("━┃╌╎═║─│┌┐└┘·★●○■◆↑→←↓▲△✉☠∩", "##.:%%-|++++.*o.#*^><v^^exn")
_STYLE = re.compile(r"\x1b\[[\d;]*m")


def paint(text: str, *styles: str) -> str:
    """Give text in these styles."""
    return f"\x1b[{';'.join(styles)}m{text}\x1b[0m" if styles and text else text


def width_of(text: str) -> int:
    """Count the characters that show."""
    return len(_STYLE.sub("", text))


def padded(text: str, width: int) -> str:
    """Fill styled text out to a width."""
    return text + " " * (width - width_of(text))


def edge(kind: str, length: int = 0) -> str:
    """Draw an edge that lies so many characters long, or else one that stands."""
    lying, standing, styles = _EDGES[kind]
    return paint(lying * length or standing, *styles)


def maze(
    cells: Sequence[Sequence[str]], sides: Sequence[Sequence[str]], floors: Sequence[Sequence[str]]
) -> list[str]:
    """Draw cells three characters wide, with each row's sides and the floors between rows."""
    rim = "─" * (4 * len(cells[0]) - 1)
    lines = [f"┌{rim}┐"]
    for row, kinds, beneath in zip_longest(cells, sides, floors):
        lines.append(
            "".join(edge(kind) + cell for kind, cell in zip(kinds, [*row, ""], strict=True))
        )
        if beneath:
            lines.append("│" + paint("·", DIM).join(edge(kind, 3) for kind in beneath) + "│")
    return [*lines, f"└{rim}┘"]


def pack_lines(pieces: Iterable[str], width: int, gap: str = "  ") -> list[str]:
    """Put as many pieces on each line as fit."""
    lines: list[str] = []
    for piece in pieces:
        if lines and width_of(lines[-1] + gap + piece) <= width:
            lines[-1] += gap + piece
        else:
            lines.append(piece)
    return lines


def beside(left: Sequence[str], right: Sequence[str], width: int) -> list[str]:
    """Put two blocks side by side, or one above the other where that is too wide."""
    column = max(map(width_of, left)) + 3
    if column + max(map(width_of, right)) > width:
        return [*left, *pack_lines(filter(None, right), width)]
    return [(padded(a, column) + b).rstrip() for a, b in zip_longest(left, right, fillvalue="")]


def show(text: str, console: "Console | None" = None) -> None:
    """Print coloured text as far as the output can take it: colour, encoding and all."""
    from rich.console import Console
    from rich.text import Text

    console = console or Console()
    if console.options.ascii_only:
        text = text.translate(_TO_ASCII)
    text = text.encode(console.encoding, "replace").decode(console.encoding)
    console.print(Text.from_ansi(text), soft_wrap=True)
