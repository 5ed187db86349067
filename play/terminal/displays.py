"""The two ways to talk to a person: a screen with single keys, and lines of text."""

import io
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console

from mazemage.common.drawing import ansi
from mazemage.common.drawing.ansi import BOLD, DIM, paint
from mazemage.common.errors import printable
from mazemage.common.streams import output_is_closed
from mazemage.play.terminal.keys import ARROWS, Keyboard, single_keys
from mazemage.play.terminal.narrator import (
    LONGEST_TEXT,
    Choice,
    Narrator,
    Sentence,
    lines_of,
    wrapped,
)

SECONDS_A_BOT_MOVE = 0.25
_EARLIER_EVENTS = 300
_LEAST_LOG_LINES = 3


class Display(ABC):
    """Shows one game, and takes what a person says."""

    hint: str
    """How to answer."""

    def __init__(self, narrator: Narrator, console: Console) -> None:
        self.narrator, self.console = narrator, console
        self.shown_events = 0
        """How many events have been shown."""

    def write(self, lines: Sequence[str]) -> None:
        """Print lines that are already laid out."""
        if lines:
            ansi.show("\n".join(lines), self.console)

    def print_wrapped(self, text: str) -> None:
        """Print plain text."""
        self.write(wrapped(text, self.console.width))

    def print_line(self, text: str) -> None:
        """Print plain text unbroken, so that it can be copied."""
        self.write([printable(text, LONGEST_TEXT)])

    def menu(self, choices: Sequence[Choice]) -> list[str]:
        """Lay out the question and its numbered choices."""
        width, entries = self.console.width, []
        for number, (_, name, meaning) in enumerate(choices, 1):
            arrow = f"{ARROWS[name]} " if name in ARROWS else ""
            lines = wrapped(f"{number} {arrow}{name}: {meaning}", width)
            entries.append([paint(lines[0][:1], BOLD, ansi.CYAN) + lines[0][1:], *lines[1:]])
        column = max(ansi.width_of(entry[0]) for entry in entries)
        rows = [line for entry in entries for line in entry]
        if len(rows) == len(entries):
            rows = ansi.pack_lines((ansi.padded(row, column) for row in rows), width)
        return [*wrapped(self.narrator.question(), width, BOLD), *map(str.rstrip, rows)]

    def help(self, heading: Sequence[str]) -> None:
        """Explain the game, the board and how to answer."""
        for text in (*heading, self.narrator.goal(), self.hint):
            self.print_wrapped(text)
        self.write(self.narrator.legend(self.console.width))

    @abstractmethod
    def begin(self, heading: Sequence[str]) -> None:
        """Introduce the game."""

    @abstractmethod
    def ask(self, choices: Sequence[Choice], notice: str) -> str | None:
        """Give the person's answer, or None at the end of input. A notice asks again."""

    @abstractmethod
    def show_bot_turn(self) -> None:
        """Show the game while a bot is to move."""

    @abstractmethod
    def finish(self) -> None:
        """Show the end, with the walls revealed."""

    def confirm(self, question: str) -> bool:
        """Ask for a yes, if there is somebody to ask."""
        return False

    def skip_old_events(self) -> None:
        """In a resumed game, mark the events before the latest roll as shown."""
        rolls = (
            at for at, each in enumerate(self.narrator.game.events()) if each["kind"] == "roll"
        )
        self.shown_events = max(rolls, default=0)

    def mark_shown(self) -> None:
        """Mark all events so far as shown."""
        self.shown_events += len(self.narrator.game.events(self.shown_events))


class Lines(Display):
    """For pipes and plain terminals: the output only grows, and each answer is a line."""

    hint = "Answer with a choice's number or name, or with save, quit or help."

    def _narrate(self) -> bool:
        sentences, self.shown_events = self.narrator.narrate(self.shown_events)
        self.write(lines_of(sentences, self.console.width))
        return bool(sentences)

    def begin(self, heading: Sequence[str]) -> None:
        """Introduce the game."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        for text in heading:
            self.print_line(text)
        self.print_wrapped(self.narrator.goal())
        self.print_wrapped(self.hint)

    def ask(self, choices: Sequence[Choice], notice: str) -> str | None:
        """Give the next line that is not blank."""
        if self._narrate() or not notice:
            self.write(["", *self.narrator.board(self.console.width)])
        self.print_wrapped(notice)
        self.write(self.menu(choices))
        if notice and output_is_closed():  # Nobody can read that the answer was refused.
            return None
        while line := sys.stdin and sys.stdin.readline():
            if answer := line.replace("\ufeff", "").strip():
                return answer
        return None

    def show_bot_turn(self) -> None:
        """Show nothing: whole turns are narrated before the next question."""

    def finish(self) -> None:
        """Show the end, with the walls revealed."""
        if self.narrator.game.over:
            self._narrate()
            self.write(["", *self.narrator.board(self.console.width, reveal=True)])


class Screen(Display):
    """For a terminal: the board is drawn in place, and each answer is one key."""

    hint = "Press a number or an arrow. s saves, q quits, ? explains the board."

    def __init__(self, narrator: Narrator, console: Console) -> None:
        super().__init__(narrator, console)
        self.keyboard = Keyboard()
        self._others_moved = False
        self._heading: list[Sentence] = []

    def draw(self, footer: Sequence[str], *, reveal: bool = False, waits: bool = True) -> None:
        """Draw the board, then as much of the log as there is room for, then `footer`."""
        width, height = self.console.size
        board = self.narrator.board(width, reveal=reveal)
        if len(board) + _LEAST_LOG_LINES + len(footer) >= height:
            board = self.narrator.board(width, reveal=reveal, brief=True)
        room = max(_LEAST_LOG_LINES, height - len(board) - len(footer) - 1)
        sentences, _ = self.narrator.narrate(self.shown_events, earlier=_EARLIER_EVENTS)
        old = lines_of([each for each in sentences if not each.is_new], width)
        new = lines_of(self._heading + [each for each in sentences if each.is_new], width)
        above, log = [], (old + new)[-room:]
        if len(new) > room and waits:
            above, log[0] = new[: 1 - room], paint("(scroll up for what came before)", DIM)
        with self.console:
            self.console.clear()
            self.write([*above, *board, *log, *footer])

    def begin(self, heading: Sequence[str]) -> None:
        """Introduce the game, at the top of the log."""
        self._heading = [Sentence(text) for text in (*heading, self.narrator.goal())]

    def ask(self, choices: Sequence[Choice], notice: str) -> str | None:
        """Give the next key."""
        if self._others_moved:
            # Keys pressed for a move that a bump cut short must not play the next turn.
            self.keyboard.flush()
            self._others_moved = False
        style = (BOLD, ansi.YELLOW) if notice else (DIM,)
        self.draw([*self.menu(choices), *wrapped(notice or self.hint, self.console.width, *style)])
        key = self.keyboard.key()
        return {"s": "save", "q": "quit"}.get(key or "", key)

    def mark_shown(self) -> None:
        """Mark all events so far as shown."""
        super().mark_shown()
        self._heading = []

    def show_bot_turn(self) -> None:
        """Show the game for a moment."""
        mover = self.narrator.names[self.narrator.game.player]
        self.draw([paint(f"{mover} is thinking...", DIM)], waits=False)
        self._others_moved = True
        time.sleep(SECONDS_A_BOT_MOVE)

    def finish(self) -> None:
        """Show the end, with the walls revealed."""
        if self.narrator.game.over:
            self.draw([""], reveal=True)

    def help(self, heading: Sequence[str]) -> None:
        """Explain the game on a screen of its own."""
        self.console.clear()
        super().help(heading)
        self.write([paint("Press any key to go on.", DIM)])
        self.keyboard.key()

    def confirm(self, question: str) -> bool:
        """Ask until the answer is y or n."""
        self.write([paint(f"{question} (y/n)", BOLD)])
        while (key := self.keyboard.key()) not in ("y", "n", "q", "escape", None):
            pass
        return key == "y"


@contextmanager
def display_for(narrator: Narrator) -> Iterator[Display]:
    """Open the display that suits standard input and output."""
    console = Console()
    at_keys = bool(sys.stdin) and sys.stdin.isatty()
    if at_keys and console.file.isatty() and console.is_terminal and not console.is_dumb_terminal:
        with single_keys():
            yield Screen(narrator, console)
    else:
        yield Lines(narrator, console)
