"""Magia in words: what happened, and what each action would do."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from mazemage.common.drawing.words import counted
from mazemage.envs.core.game import View
from mazemage.envs.magia.board import BLACK_SQUARE, MAIN, Cell
from mazemage.envs.magia.constants import ACTION_NAMES, Action, Sign
from mazemage.envs.magia.options import MagiaOptions

_SIGNS = {
    Sign.BLANK: "blank",
    Sign.GAIN: "gain {}",
    Sign.LOSE_ALL: "lose all triangles",
    Sign.ENVELOPE: "envelope: pay {0} or skip {0}",
    Sign.BLACK: "black sign: pay {}",
    Sign.SPIRIT: "the {}, toll {}",
    Sign.PORTRAIT: "the {}'s portrait",
    Sign.PROTECT: "a protection",
    Sign.SKULL: "a skull",
    Sign.POWER: "power of the {}",
    Sign.TUNNEL: "a tunnel",
    Sign.LINE: "a line to cells {}-{}",
    Sign.ARROW: "arrow to the {}",
    Sign.DIAMOND: "the diamond",
}
_QUESTIONS = {
    "labyrinth": "{steps} left in the labyrinth: which way?",
    "arrow": "{steps} left at an arrow: which way?",
    "protect": "which protection will you take?",
    "skull": "the skull takes a protection: which?",
    "exile": "the Black Square calls: will you spend your portrait?",
    "tunnel": "will you take the tunnel?",
    "escape": "a way out: to which tunnel?",
    "line": "will you ride the line?",
}


def spoken(name: str) -> str:
    """Give a spirit's or a track's name as it is said."""
    return name.replace("_", " ")


def initials(name: str) -> str:
    """Give the two letters that stand for a hero, a spirit or a power."""
    return name[:2].title()


def seat_names(options: MagiaOptions) -> list[str]:
    """Name the players."""
    return [hero.title() for hero in options.heroes]


def track_name(track: str) -> str:
    """Name a track as it is said."""
    return "Black Square" if track == BLACK_SQUARE else spoken(track)


def cell_name(cell: str) -> str:
    """Name a cell as it is said."""
    track, _, index = cell.rpartition(".")
    if not track:
        return "the start"
    if track.startswith("labyrinth."):
        return f"labyrinth {spoken(cell.partition('.')[2])}"
    return f"{'cell' if track == MAIN else track_name(track)} {index}"


def cell_at(name: str, options: MagiaOptions) -> Cell:
    """Look a cell up by its name."""
    return options.board.cells[options.board.numbers[name]]


def _with_sign(name: str, options: MagiaOptions) -> str:
    cell = cell_at(name, options)
    sign = _SIGNS[cell.sign].format(*(spoken(str(word)) for word in cell.words))
    return f"{cell_name(name)} ({sign})"


def goal(options: MagiaOptions) -> str:
    """Say how the game is won."""
    needs = f"{counted(options.protections, 'protection')} and {counted(options.powers, 'power')}"
    arrive = "reach the diamond" if options.apex == "stop" else "end a roll on the diamond"
    return f"Gather {needs}, then {arrive}. Moves that leave no choice are played for you."


def tell(event: Mapping[str, Any], options: MagiaOptions) -> str:
    """Say what the event's seat does. A capital letter starts a sentence with its own subject."""
    kind = event["kind"]
    if kind == "skip":
        more = f" ({event['turns']} more to skip)" if event["turns"] else ""
        return f"{seat_names(options)[event['seat']]} skips a turn{more}"
    if kind == "land":
        return f"stops on {_with_sign(event['cell'], options)}"
    if kind == "triangles":
        change = event["change"]
        lost = "loses" if cell_at(event["cell"], options).sign == Sign.LOSE_ALL else "pays"
        return f"{'takes' if change > 0 else lost} {counted(abs(change), 'triangle')}"
    if kind == "must_skip":
        return f"cannot pay, must skip {counted(event['turns'], 'turn')}"
    if kind == "jump":
        if cell_at(event["from"], options).sign == Sign.LINE:
            return "rides the line"
        return f"comes out at {cell_name(event['cell'])}"
    if kind == "mage":
        return "becomes a Mage" + (f" in place {event['place']}" if options.end == "all" else "")
    phrase = {
        "roll": "rolls {roll}",
        "dead_end": "turns round in a dead end",
        "exile": "is sent to the Black Square",
        "portrait": "is saved by the portrait talisman",
        "roll_again": "earns another roll",
        "protection": "takes protection from the {spirit}",
        "protection_lost": "gives up protection from the {spirit}",
        "power": "takes that power",
        "stay": "stays",
    }.get(kind, "")
    return spoken(phrase.format_map(event))


def question(view: View, options: MagiaOptions) -> str:
    """Ask for the decision that is due."""
    state = view.state()
    return _QUESTIONS[state["decision"]].format(steps=counted(state["steps_left"], "step"))


def _ahead(here: str, options: MagiaOptions) -> Iterator[tuple[str, Cell]]:
    """Give each cell on the way of a pawn that turns at no arrow, and how far it is."""
    cell, following = options.board.numbers[here], options.routes.next
    for steps in range(1, len(following) + 1):
        cell = following[cell]
        yield counted(steps, "step"), options.board.cells[cell]


def _domain(spirit: str, here: str, options: MagiaOptions) -> str:
    for steps, cell in _ahead(here, options):
        if cell.sign == Sign.SPIRIT and cell.words[0] == spirit:
            return f"{steps} ahead"
    return "not on the way"


def _tunnel(there: str, options: MagiaOptions) -> str:
    for steps, cell in _ahead(there, options):
        if cell.sign == Sign.ARROW:
            return f"to {cell_name(there)}, {steps} before the arrow to the {spoken(cell.words[0])}"
    return f"to {cell_name(there)}"


def describe(view: View, action: int, options: MagiaOptions) -> str:
    """Say where a legal action leads, as far as anyone knows."""
    state = view.state()
    here, decision = state["pawns"][view.player]["cell"], state["decision"]
    if Action.SPIRIT <= action < Action.TARGET:
        return _domain(ACTION_NAMES[action].split()[1], here, options)
    if action == Action.PORTRAIT:
        return "spend the portrait talisman, and lose nothing else"
    if action == Action.DECLINE:
        exile = decision == "exile"
        return "keep the portrait, and go to the Black Square" if exile else "stay here"
    if decision in ("tunnel", "escape"):
        return _tunnel(state["targets"][ACTION_NAMES[action]], options)
    # The engine plays the action in an imagined game. What rests on its guesses is left untold:
    # any later roll, and in the labyrinth any later step.
    trial = view.imagine(0)
    trial.play(action)
    events = list(takewhile(lambda event: event["kind"] not in ("roll", "skip"), trial.events()))
    landings = [at for at, event in enumerate(events) if event["kind"] == "land"]
    if decision == "labyrinth":
        return f"to {_with_sign(events[0]['cell'], options)}"
    if not landings:
        steps = counted(trial.state()["steps_left"], "step")
        return f"on to {_with_sign(events[-1]['cell'], options)}, with {steps} left"
    effects = [tell(event, options) for event in events[landings[0] + 1 :]]
    return ", ".join([f"ends on {_with_sign(events[landings[0]]['cell'], options)}", *effects])
