"""A record in the terminal: stepped through on a screen, or printed whole."""

from collections.abc import Sequence

from rich.console import Console

from mazemage.common.drawing import ansi
from mazemage.common.errors import printable
from mazemage.envs.core.game import Game
from mazemage.envs.core.records import replay
from mazemage.play.terminal.displays import Screen, has_screen
from mazemage.play.terminal.keys import single_keys
from mazemage.play.terminal.narrator import LONGEST_TEXT, Narrator, lines_of, wrapped

_STRIDES = {"right": 1, " ": 1, "enter": 1, "left": -1, "down": 10, "up": -10}
_HINT = "←→ one move, ↑↓ ten, Home, End; w walls, ? the board, q quits."


def transcript(game: Game, width: int = ansi.USUAL_WIDTH) -> list[str]:
    """Narrate a whole game, and draw where it stands. Walls are revealed if it is over."""
    narrator = Narrator(game)
    sentences, _ = narrator.narrate()
    return [*lines_of(sentences, width), "", *narrator.board(width, reveal=game.over)]


def _step_through(last: Game, heading: Sequence[str], console: Console) -> None:
    record = last.record()
    game, actions = replay(record, 0), record["actions"]
    start, screen = game.snapshot(), Screen(Narrator(game), console)
    screen.hint = _HINT
    screen.begin(heading)
    shown, reveal = 0, False
    while True:
        footer = f"Move {shown} of {len(actions)}. {_HINT}"
        screen.draw(wrapped(footer, console.width, ansi.DIM), reveal=reveal)
        key = screen.keyboard.key()
        if key is None or key == "q":
            return
        if key == "?":
            screen.help(heading)
        reveal ^= key == "w"
        wanted = {"home": 0, "end": len(actions)}.get(key, shown + _STRIDES.get(key, 0))
        wanted = min(max(wanted, 0), len(actions))
        if wanted < shown:
            game.restore(start)
            shown = screen.shown_events = 0
        for action in actions[shown:wanted]:
            screen.mark_shown()
            game.play(action)
        shown = wanted


def review(game: Game, heading: Sequence[str]) -> None:
    """Show how a game came to where it is."""
    console = Console()
    if has_screen(console):
        with single_keys():
            _step_through(game, heading, console)
    else:
        lines = [printable(text, LONGEST_TEXT) for text in heading]
        ansi.show("\n".join(lines + transcript(game, console.width)), console)
