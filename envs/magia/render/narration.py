"""Magia in words: what happened, and what each action would do."""

from collections.abc import Mapping
from typing import Any

from mazemage.common.drawing.words import counted
from mazemage.envs.core.game import View
from mazemage.envs.magia.board import BLACK_SQUARE, MAIN, Cell
from mazemage.envs.magia.constants import ACTION_NAMES, POWERS, Action, Sign
from mazemage.envs.magia.options import MagiaOptions
from mazemage.envs.magia.render.layout import layout_of
from mazemage.envs.magia.render.preview import Outcome, domain_of, next_arrow, play_for_outcome

_SIGNS = {
    Sign.BLANK: "blank",
    Sign.GAIN: "triangle {}",
    Sign.LOSE_ALL: "crossed-out triangle",
    Sign.ENVELOPE: "envelope: pay {0} or skip {0}",
    Sign.BLACK: "black square: pay {}",
    Sign.SPIRIT: "the {}'s domain, toll {}",
    Sign.PORTRAIT: "the {}'s portrait",
    Sign.PROTECT: "letter T",
    Sign.SKULL: "envelope with a skull",
    Sign.POWER: "{} power talisman",
    Sign.TUNNEL: "space tunnel",
    Sign.LINE: "blue circle, line to cells {}-{}",
    Sign.ARROW: "{colour} arrow to the {}",
    Sign.DIAMOND: "red diamond",
}
_QUESTIONS = {
    "labyrinth": "{steps} left in the labyrinth: which way?",
    "arrow": "{steps} left at an arrow: which way?",
    "protect": "which protection talisman will you take?",
    "skull": "the skull takes a talisman: which?",
    "exile": "you are sent to the Black Square: will you spend your portrait?",
    "tunnel": "will you take the tunnel?",
    "escape": "you leave the Black Square: by which tunnel?",
    "line": "will you move along the light blue line?",
}
# What a sign offers or demands when it leaves the hero a choice.
_NEXT_DECISIONS = {
    "protect": "take a protection",
    "skull": "lose a protection",
    "exile": "go to the Black Square, or spend the portrait",
    "tunnel": "you may move to any tunnel",
    "escape": "leave the Black Square",
    "line": "you may move to any cell of the line",
}


def with_spaces(name: str) -> str:
    """Give a spirit's or a track's key as words."""
    return name.replace("_", " ")


def initials(name: str) -> str:
    """Give the two letters that stand for a hero, a spirit or a power."""
    return name[:2].title()


def seat_names(options: MagiaOptions) -> list[str]:
    """Name the players."""
    return [hero.title() for hero in options.heroes]


def track_name(track: str) -> str:
    """Name a track for a reader."""
    return "Black Square" if track == BLACK_SQUARE else with_spaces(track)


def cell_name(cell: str) -> str:
    """Name a cell for a reader. Numbers count from 0, as in board files."""
    track, _, index = cell.rpartition(".")
    if not track:
        return "the start"
    if track.startswith("labyrinth."):
        return f"labyrinth {with_spaces(cell.partition('.')[2])}"
    return f"{'cell' if track == MAIN else track_name(track)} {index}"


def cell_at(name: str, options: MagiaOptions) -> Cell:
    """Look a cell up by its name."""
    return options.board.cells[options.board.numbers[name]]


def _with_sign(name: str, options: MagiaOptions) -> str:
    cell = cell_at(name, options)
    colour = "light blue" if layout_of(options.board).leads_to_pyramid(cell) else "green"
    sign = _SIGNS[cell.sign].format(*(with_spaces(str(word)) for word in cell.words), colour=colour)
    return f"{cell_name(name)} ({sign})"


def goal(options: MagiaOptions) -> str:
    """Say how the game is won."""
    needs = f"{counted(options.protections, 'protection')} and {counted(options.powers, 'power')}"
    arrive = "reach" if options.apex == "stop" else "end a roll on"
    forced = "Moves that leave no choice are played for you."
    return f"Gather {needs}, then {arrive} the red diamond. {forced}"


def narrate(event: Mapping[str, Any], options: MagiaOptions) -> str:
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
            return "moves along the line"
        return f"comes out at {cell_name(event['cell'])}"
    if kind == "mage":
        place = f" in place {event['place']}" if options.end == "all" else ""
        return f"takes the Mage talisman and becomes a Mage{place}"
    phrase = {
        "roll": "rolls {roll}",
        "dead_end": "turns round in a dead end",
        "exile": "is sent to the Black Square",
        "portrait": "is saved by the portrait talisman",
        "roll_again": "earns another roll",
        "protection": "takes protection from the {spirit}",
        "protection_lost": "gives up protection from the {spirit}",
        "power": "takes it",
        "stay": "stays",
    }.get(kind, "")
    return with_spaces(phrase.format_map(event))


def question(view: View, options: MagiaOptions) -> str:
    """Ask for the decision that is due."""
    state = view.state()
    return _QUESTIONS[state["decision"]].format(steps=counted(state["steps_left"], "step"))


def _spirit_choice(spirit: str, state: Mapping[str, Any], options: MagiaOptions) -> str:
    pawn = state["pawns"][state["player"]]
    steps, tolls = domain_of(spirit, pawn["cell"], options)
    if not tolls:
        return "no domain on this board"
    toll = counted(tolls[0], "triangle") if len(tolls) == 1 else f"{tolls[0]}-{tolls[-1]} triangles"
    verb = "earns" if len(pawn["powers"]) == len(POWERS) else "saves"
    effect = f"{verb if state['decision'] == 'protect' else 'costs'} {toll} a stop"
    return f"{effect}, {counted(steps, 'step') + ' ahead' if steps else 'not on the way'}"


def _before_arrow(tunnel: str, options: MagiaOptions) -> str:
    if not (arrow := next_arrow(tunnel, options)):
        return ""
    return f", {counted(arrow.steps, 'step')} before the arrow to the {with_spaces(arrow.track)}"


def _landing(outcome: Outcome, has_portrait: bool, options: MagiaOptions) -> str:
    """Word an outcome in which the pawn stops on a sign."""
    at = [event["kind"] for event in outcome.events].index("land")
    landing, *effects = outcome.events[at:]
    phrases = [narrate(event, options) for event in effects]
    text = ", ".join([f"ends on {_with_sign(landing['cell'], options)}", *phrases])
    if outcome.decision:
        instead = ", or the portrait" if outcome.decision == "skull" and has_portrait else ""
        return f"{text}; {_NEXT_DECISIONS[outcome.decision]}{instead}"
    return text if effects else f"{text}; no gain, no cost"


def describe(view: View, action: int, options: MagiaOptions) -> str:
    """Say where a legal action leads, and what it gives and costs, as far as anyone knows."""
    state = view.state()
    pawn, decision = state["pawns"][view.player], state["decision"]
    if Action.SPIRIT <= action < Action.TARGET:
        return _spirit_choice(ACTION_NAMES[action].split()[1], state, options)
    if action == Action.PORTRAIT:
        saved = "stay here and pay nothing" if decision == "exile" else "keep every protection"
        return f"spend the portrait talisman (once a game), {saved}"
    if decision == "exile":
        return "keep the portrait, and walk the Black Square until you stop on a tunnel"
    if action == Action.DECLINE:
        ahead = _before_arrow(pawn["cell"], options) if decision == "tunnel" else ""
        return f"stay here{ahead or '; no gain, no cost'}"
    if decision in ("tunnel", "escape"):
        tunnel = state["targets"][ACTION_NAMES[action]]
        return f"free, to {cell_name(tunnel)}{_before_arrow(tunnel, options)}"
    imagined = view.imagine(0)
    outcome = play_for_outcome(imagined, action)
    if decision == "labyrinth" and options.walls == "hidden" and state["steps_left"] > 1:
        # Any later step would rest on the imagined game's walls.
        cell, steps_left = outcome.events[0]["cell"], state["steps_left"] - 1
    elif any(event["kind"] == "land" for event in outcome.events):
        return _landing(outcome, pawn["portrait"], options)
    else:
        cell, steps_left = outcome.events[-1]["cell"], imagined.state()["steps_left"]
    return f"on to {_with_sign(cell, options)}, with {counted(steps_left, 'step')} left"
