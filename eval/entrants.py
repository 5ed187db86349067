"""The agents of an evaluation as a user named them: their labels, files and options."""

import hashlib
import os
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mazemage.agents.loading import load_agent
from mazemage.agents.neural import BEST, LAST
from mazemage.agents.registry import AgentEntry, agents_of, baselines
from mazemage.common.console import notify
from mazemage.common.errors import InputError, plain_name, printable
from mazemage.common.identity import Contents
from mazemage.common.io.disk import expanded
from mazemage.common.plugins import has_registrations
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec
from mazemage.envs.ids import game_ids
from mazemage.eval.table import ResultRow


def bot_facts(agent: Agent) -> ResultRow:
    """Say what a network observes and, of a bot, what went into it. `steps` includes inherited."""
    facts: ResultRow = {"observation": agent.observation, "imitated": []}
    if not (manifest := getattr(agent, "manifest", None)):
        stated = getattr(agent, "stated_steps", None)
        return facts | {"steps": stated, "inherited_steps": None if stated is None else 0}
    steps = {"steps": manifest.total_steps, "inherited_steps": manifest.inherited_steps}
    return facts | {"imitated": list(manifest.imitated)} | steps


@dataclass(frozen=True)
class Entrant:
    """One agent, under a name that no other in its list has."""

    name: str
    agent: Agent
    file: Path | None = None
    """Where its weights or its code came from, unless it is built in."""
    digest: str | None = None
    """The SHA-256 of that file, when it was loaded."""
    is_identified: bool = False
    """Whether its name and digest fix how it plays. Users' code may load or import anything."""
    source: Hashable = None
    """The same for one agent that is given twice."""
    shared: ResultRow = field(default_factory=dict)
    """What it shares with its method's other seeds: `condition`, `values` and their failures."""

    @property
    def condition(self) -> str:
        """The name of its method, which is empty where there is no other to tell it from."""
        return str(self.shared.get("condition", ""))

    @property
    def config(self) -> dict[str, Any]:
        """The config that trained a bot."""
        manifest = getattr(self.agent, "manifest", None)
        return manifest.config if manifest else {}

    @cached_property
    def identity(self) -> str:
        """A digest of its weights or its code, as they were before it played."""
        return Contents(*self.agent.made_of()).digest

    def facts(self, game_config: GameConfig) -> ResultRow:
        """Say who played. Every row of results begins with this."""
        own = {"agent": self.name, "identity": self.identity, "fair": self.agent.fair}
        return self.shared | own | bot_facts(self.agent.for_game(game_config))


def as_opponent(facts: ResultRow | None) -> ResultRow:
    """Give an entrant's facts under the keys of a row's opponent. Solitaire has None."""
    facts = facts or {"agent": None, "imitated": []}
    keys = "identity", "fair", "observation", "imitated", "inherited_steps"
    return {"opponent": facts["agent"]} | {f"opponent_{key}": facts.get(key) for key in keys}


def built_in_entry(given: Any, game: str) -> AgentEntry | None:
    """Find the built-in agent that this names, if any."""
    name = plain_name(given.partition("(")[0]) if isinstance(given, str) else ""
    return agents_of(game).get(name)


def _text_of(given: Any) -> str | None:
    return os.fspath(given) if isinstance(given, str | os.PathLike) else None


def _file_of(text: str) -> Path | None:
    with suppress(OSError, ValueError):
        path = expanded(text)
        module = str(path).rpartition(":")[0]
        in_run = [path / name for name in (BEST, LAST)]
        for file in (path, *in_run, Path(module), Path(f"{module}.py")):
            if file.is_file():
                return file
    return None


def _entrant(name: str, agent: Agent, given: Any, game: str) -> Entrant:
    if (text := _text_of(given)) is None:
        return Entrant(name, agent, source=id(given))
    # A user's registration may define the game, an agent or a network, and may have changed since.
    is_stock = not has_registrations()
    if built_in_entry(given, game):
        return Entrant(name, agent, is_identified=is_stock, source=agent.name)
    if (file := _file_of(text)) is None:
        return Entrant(name, agent, source=agent.name)
    with file.open("rb") as source:
        digest = hashlib.file_digest(source, "sha256").hexdigest()
    if expanded(text) in (file, file.parent):
        return Entrant(name, agent, file, digest, is_identified=is_stock, source=digest)
    return Entrant(name, agent, file, digest, source=(file.resolve(), text.rpartition(":")[2]))


def game_of(agents: Sequence[Any], game: str | None) -> str:
    """Give the game that was named or, failing that, the one that a trained bot plays."""
    if game is not None:
        return game_spec(game).name
    for given in agents:
        built_in = any(built_in_entry(given, each) for each in game_ids())
        if not built_in and (own := load_agent(given).game):
            return own
    raise InputError(f"say which game to play: --game {' or --game '.join(game_ids())}.")


def load_entrants(agents: Sequence[Any], game: str) -> list[Entrant]:
    """Load agents. Those that share a name go by what was typed, and then by a number."""
    loaded = [load_agent(given, game) for given in agents]
    own_names = [agent.name for agent in loaded]
    entrants: dict[str, Entrant] = {}
    for given, agent in zip(agents, loaded, strict=True):
        typed = _text_of(given) if own_names.count(agent.name) > 1 else None
        name = wanted = printable(typed or agent.name)
        number = 1
        while name in entrants:
            number += 1
            name = f"{wanted} #{number}"
        entrants[name] = _entrant(name, agent, given, game)
    return list(entrants.values())


def with_deterministic(entrants: Sequence[Entrant], choice: bool | None) -> list[Entrant]:
    """Have each network play its likeliest action or sample. Refuse a choice that is idle."""
    if choice is not None and not any(each.agent.is_network for each in entrants):
        flag = "--deterministic" if choice else "--sample"
        raise InputError(f"{flag} is for networks, and none plays here. Leave it out.")
    return [
        replace(e, agent=load_agent(e.agent, deterministic=choice)) if e.agent.is_network else e
        for e in entrants
    ]


def load_baselines(game_config: GameConfig) -> list[Entrant]:
    """Load the game's baselines, except those that cannot play with these options."""
    able = []
    for entrant in load_entrants(baselines(game_config.spec.name), game_config.spec.name):
        try:
            entrant.agent.check(game_config.public)
            able.append(entrant)
        except InputError as error:
            notify(f"{entrant.name} is left out: {error}")
    return able
