"""A game as text. All that is particular to a game comes from its `text` and `narration`."""

import textwrap
from collections.abc import Mapping
from typing import Any, NamedTuple

from mazemage.common.drawing import ansi
from mazemage.common.drawing.words import status
from mazemage.common.errors import printable
from mazemage.envs.core.game import Game
from mazemage.envs.core.game_config import GameConfig

LONGEST_TEXT = 4000


class Sentence(NamedTuple):
    """A turn, or a part of one, in words."""

    text: str
    seat: int | None = None
    """Whose name it starts with."""
    is_new: bool = True


class Choice(NamedTuple):
    """A legal action."""

    action: int
    name: str
    meaning: str


class Narrator:
    """Draws one game, and puts its events and choices into words."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.game_config = GameConfig(game.name, game.options)
        self._text, self._words = map(self.game_config.spec.render_module, ("text", "narration"))
        self.names: list[str] = self._words.seat_names(self.game_config.options)

    def board(self, width: int, *, reveal: bool = False, brief: bool = False) -> list[str]:
        """Draw the position."""
        setup = self.game.record()["setup"] if reveal else None
        drawn = self._text.draw(
            self.game.state(), self.game_config.options, setup, width, brief=brief
        )
        return str(drawn).split("\n")

    def legend(self, width: int) -> list[str]:
        """Explain the board's marks."""
        return ansi.pack_lines(self._text.LEGEND, width, "   ")

    def goal(self) -> str:
        """Say how the game is won."""
        return str(self._words.goal(self.game_config.options))

    def result(self) -> str:
        """Say how the game stands."""
        places = [self.names[seat] for seat in self.game.winners]
        order = f" Places: {', '.join(places)}." if places[1:] else ""
        return f"{status(self.game.state(), self.names)}.{order}"

    def question(self) -> str:
        """Ask for the decision that is due."""
        asked = self._words.question(self.game, self.game_config.options)
        return f"{self.names[self.game.player]}, {asked}"

    def choices(self) -> list[Choice]:
        """Describe the legal actions, from what is public alone."""
        view, options = self.game.view(), self.game_config.options
        return [
            Choice(action, view.action_name(action), self._words.describe(view, action, options))
            for action in view.legal_actions()
        ]

    def narrate(self, start: int = 0, *, earlier: int = 0) -> tuple[list[Sentence], int]:
        """Describe the events from `start - earlier` on, and count all events so far."""
        first = max(0, start - earlier)
        events = self.game.events(first)
        sentences: list[Sentence] = []
        for number, event in enumerate(events, first):
            self._add(sentences, event, is_new=number >= start)
        return [each._replace(text=f"{each.text}.") for each in sentences], first + len(events)

    def _add(self, sentences: list[Sentence], event: Mapping[str, Any], *, is_new: bool) -> None:
        phrase, seat = self._words.narrate(event, self.game_config.options), event["seat"]
        if not phrase:
            return
        if phrase[0].isupper():
            sentences.append(Sentence(phrase, None, is_new))
        elif sentences and sentences[-1].seat == seat and event["kind"] != "roll":
            sentences[-1] = Sentence(f"{sentences[-1].text}, {phrase}", seat, is_new)
        else:
            sentences.append(Sentence(f"{self.names[seat]} {phrase}", seat, is_new))


def wrapped(text: str, width: int, *styles: str) -> list[str]:
    """Break plain text into lines."""
    lines = textwrap.wrap(
        printable(text, LONGEST_TEXT), max(width, 8), subsequent_indent="  ", break_on_hyphens=False
    )
    return [ansi.paint(line, *styles) for line in lines]


def lines_of(sentences: list[Sentence], width: int) -> list[str]:
    """Lay sentences out: old ones dim, and new ones with the name in its seat's colour."""
    lines = []
    for text, seat, is_new in sentences:
        first, *rest = wrapped(text, width, *(() if is_new else (ansi.DIM,)))
        if is_new and seat is not None:
            name, space, rest_of_line = first.partition(" ")
            first = ansi.paint(name, ansi.BOLD, ansi.SEAT_STYLES[seat]) + space + rest_of_line
        lines += [first, *rest]
    return lines
