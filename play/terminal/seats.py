"""Who plays each seat. Records note that as the browser does, so games pass between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mazemage.agents.loading import load_agent
from mazemage.agents.registry import agents_of
from mazemage.common.errors import InputError, plain_name, quoted
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.play.web import forms

PERSON = "person"


@dataclass(frozen=True)
class Seat:
    """A bot, or without one a person."""

    bot: str | None = None
    name: str = ""
    agent: Agent | None = None

    def in_words(self) -> str:
        """Say who this is."""
        unfair = self.agent is not None and not self.agent.fair
        return (self.bot or self.name or "a person") + (" (unfair)" if unfair else "")


def load_seat(bot: str, game: str, seed: int | None) -> Seat:
    """Give the seat of an agent that the user named, or of a `person`."""
    if plain_name(bot) == PERSON:
        return Seat()
    agent = load_agent(bot, game, seed)
    return Seat(agent.name, agent=agent)


def _is_built_in(bot: str, game: str) -> bool:
    return plain_name(bot.partition("(")[0]) in agents_of(game)


def noted_seats(notes: Mapping[str, Any], players: int) -> list[Seat]:
    """Read who played from a record's notes; nobody, if they do not say."""
    noted = forms.seats_in(notes)
    return [Seat(seat.bot, seat.name) for seat in noted] if len(noted) == players else []


def notes_of(seats: Sequence[Seat]) -> dict[str, Any]:
    """Give a record's notes on who plays."""
    return forms.notes_on([forms.Seat(name=seat.name, bot=seat.bot) for seat in seats])


def fill_seats(
    game_config: GameConfig, opponents: Sequence[Seat], seed: int | None, noted: Sequence[Seat] = ()
) -> list[Seat]:
    """Seat the people of a record, or one in the first seat, and `opponents` in the other seats.

    With no opponents given, a record's own bots play on, or else the game's default opponent.
    """
    game, usual = game_config.spec.name, Seat(game_config.spec.default_opponent)
    seats = list(noted) or [usual] * game_config.players
    if all(seat.bot for seat in seats):
        seats[0] = Seat()
    vacant = [at for at, seat in enumerate(seats) if seat.bot]
    if len(opponents) not in (0, 1, len(vacant)) or (noted and opponents and not vacant):
        cause = f"this game has {len(vacant)} seat(s) for opponents, not {len(opponents)}."
        raise InputError(f"--against: {cause} Name one for each seat, or a single one for all.")
    for number, at in enumerate(vacant):
        bot = seats[at].bot or ""
        if not opponents and not _is_built_in(bot, game):
            # Opening a file that somebody sent must never load a path or a module.
            cause = f"the record's opponent {quoted(bot)} is not a built-in agent."
            raise InputError(f"{cause} Name it, or another, with --against.")
        seats[at] = opponents[number % len(opponents)] if opponents else load_seat(bot, game, seed)
        if agent := seats[at].agent:
            agent.check(game_config.public)
    return seats


def seats_in_words(names: Sequence[str], seats: Sequence[Seat]) -> str:
    """Say who plays what."""
    return "  ".join(
        f"{name}: {seat.in_words()}." for name, seat in zip(names, seats, strict=False)
    )
