"""A record in the terminal: stepped through on a screen, or printed whole."""

from collections.abc import Sequence

from mazemage.common.drawing import ansi
from mazemage.envs.core.game import Game
from mazemage.envs.core.records import replay
from mazemage.play.terminal.displays import Screen, display_for
from mazemage.play.terminal.narrator import Narrator, lines_of, wrapped

_STRIDES = {"right": 1, " ": 1, "enter": 1, "left": -1, "down": 10, "up": -10}
_HINT = "←→ one move, ↑↓ ten, Home, End; w walls, ? the board, q quits."


def transcript(game: Game, width: int = ansi.USUAL_WIDTH) -> list[str]:
    """Narrate a whole game, and draw where it stands. Walls are revealed if it is over."""
    narrator = Narrator(game)
    sentences, _ = narrator.narrate()
    return [*lines_of(sentences, width), "", *narrator.board(width, reveal=game.over)]


def _step_through(screen: Screen, actions: list[int], heading: Sequence[str]) -> None:
    game, console = screen.narrator.game, screen.console
    start = game.snapshot()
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
    record = game.record()
    with display_for(Narrator(replay(record, 0))) as display:
        if isinstance(display, Screen):
            _step_through(display, record["actions"], heading)
        else:
            for text in heading:
                display.print_line(text)
            display.write(transcript(game, display.console.width))
