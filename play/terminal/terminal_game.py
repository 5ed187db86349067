"""One game in the terminal, from its first question to its end or to a save."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.common.shell import command_line
from mazemage.play.record_file import RecordFile
from mazemage.play.terminal.displays import Display
from mazemage.play.terminal.narrator import Choice
from mazemage.play.terminal.seats import Seat, notes_of, seats_in_words

_COMMANDS = {"save": "save", "quit": "quit", "exit": "quit", "help": "help", "?": "help"}


def parse_answer(answer: str, choices: Sequence[Choice]) -> int | str:
    """Give the action or command meant by a number, a name, or the start of a name."""
    numbered = {str(number): choice.action for number, choice in enumerate(choices, 1)}
    named: dict[str, int | str] = dict(_COMMANDS)
    for action, name, _ in choices:
        named[plain_name(name)] = action
        if not (last := name.split()[-1]).isdigit():
            named[last] = action
    typed = plain_name(answer)
    if typed in numbered or typed in named:
        return (named | numbered)[typed]
    meant = {meaning for name, meaning in named.items() if typed and name.startswith(typed)}
    if len(meant) == 1:
        return meant.pop()
    fault = "could mean several things" if meant else "is not a choice now"
    subject = quoted(answer) if typed else "That key"
    raise InputError(f"{subject} {fault}. Choose a number from 1 to {len(choices)}.")


class TerminalGame:
    """People and bots at one game. With a `file`, the game is saved there as it goes."""

    def __init__(
        self,
        display: Display,
        seats: Sequence[Seat],
        options: str,
        file: RecordFile | None = None,
        notes: Mapping[str, Any] | None = None,
    ) -> None:
        self.game, self.seats, self.file = display.narrator.game, seats, file
        self._notes = dict(notes or {}) | notes_of(seats)
        self._display, self._narrator = display, display.narrator
        self._heading = [options, seats_in_words(self._narrator.names, seats)]
        self._has_moved, self._notice = False, ""

    def save(self) -> None:
        """Write the record, to a new file in this folder if it has none."""
        fresh = (Path(f"{self.game.name}-{number}.json") for number in count(1))
        file = self.file or RecordFile(next(each for each in fresh if not each.exists()))
        file.write(self.game.record() | {"notes": self._notes})
        self.file = file

    def _save_somewhere(self) -> str:
        """Save. If the game's file cannot take it, move to a new file and say so."""
        file = self.file
        try:
            self.save()
        except InputError as error:
            if file is None:
                raise
            self.file = None
            try:
                self.save()
            except InputError:
                self.file = file
                raise error from None
            return f"{error} {self._where_saved()}"
        return ""

    def _where_saved(self) -> str:
        return f"Saved to {self.file and self.file.path}, as later moves will be."

    def _try_to_save(self) -> str:
        """Save, and give what went wrong: a full disk need not end the game."""
        try:
            return self._save_somewhere()
        except InputError as error:
            return f"Not saved: {error}"

    def _ask(self) -> int | None:
        """Give the person's action, or None if they leave."""
        choices = self._narrator.choices()
        notice = self._notice
        while (answer := self._display.ask(choices, notice)) is not None:
            try:
                meant = parse_answer(answer, choices)
            except InputError as error:
                notice = str(error)
                continue
            if isinstance(meant, int):
                return meant
            if meant == "save":
                notice = self._try_to_save() or self._where_saved()
            elif meant == "help":
                self._display.help(self._heading)
                notice = ""
            else:
                wanted = self._has_moved and not self.file and self._display.confirm("Save first?")
                if not (notice := self._try_to_save() if wanted else ""):
                    break
        return None

    def _play_moves(self) -> None:
        game, display = self.game, self._display
        people = {at for at, seat in enumerate(self.seats) if seat.agent is None}
        while not game.over:
            if agent := self.seats[game.player].agent:
                if not people.issubset(game.winners):
                    display.show_bot_turn()
                action: int | None = agent.choose(game)
            else:
                action, self._notice = self._ask(), ""
                display.mark_shown()
            if action is None:
                return
            game.play(action)
            self._has_moved = True
            if self.file and (agent is None or game.player in people):
                self._notice = self._try_to_save() or self._notice

    def play(self, *, resumed: bool = False) -> None:
        """Play until the game is over or the person leaves."""
        self._display.begin(self._heading)
        if resumed:
            self._display.skip_old_events()
        try:
            self._play_moves()
            self._display.finish()
            self._display.print_wrapped(
                self._narrator.result() if self.game.over else "The game is unfinished."
            )
            is_unsaved = self.game.over and self._has_moved and not self.file
            if is_unsaved and self._display.confirm("Save its record?"):
                self.save()
        finally:
            self._leave()

    def _leave(self) -> None:
        if self.file:
            if notice := self._has_moved and self._save_somewhere():
                self._display.print_wrapped(notice)
            words = ["replay"] if self.game.over else ["play", "--resume"]
            self._display.print_line(f"Saved. To open it: {command_line([*words, self.file.path])}")
