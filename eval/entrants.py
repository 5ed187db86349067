"""The agents of an evaluation as a user named them: their labels, files and options."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mazemage.agents.loading import load_agent
from mazemage.agents.registry import agents_of, baselines
from mazemage.common.errors import InputError, plain_name, printable, quoted
from mazemage.common.io.disk import expanded
from mazemage.common.plugins import loaded_plugins
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.spec import game_spec
from mazemage.envs.ids import game_ids
from mazemage.eval.rows import ResultRow

_BOTS_OF_A_RUN = ("best.safetensors", "last.safetensors")
Notify = Callable[[str], None]
"""Shows the user a notice beside the results."""


def bot_facts(agent: Agent) -> ResultRow:
    """Say what a network observes, and which agents a bot imitated."""
    manifest = getattr(agent, "manifest", None)
    return {
        "observation": agent.observation,
        "imitated": list(manifest.imitated if manifest else ()),
    }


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

    def facts(self, prefix: str = "") -> ResultRow:
        """Return `bot_facts`, with a prefix on each key."""
        return {f"{prefix}{key}": value for key, value in bot_facts(self.agent).items()}


def label(name: str, fair: bool) -> str:
    """Return an agent's name for display. One that sees the hidden state is marked as unfair."""
    return name if fair else f"{name} (unfair)"


def _is_built_in(text: str, game: str) -> bool:
    return plain_name(text.partition("(")[0]) in agents_of(game)


def _file_of(text: str) -> Path | None:
    with suppress(OSError, ValueError):
        path = expanded(text)
        module = str(path).rpartition(":")[0]
        in_run = [path / name for name in _BOTS_OF_A_RUN]
        for file in (path, *in_run, Path(module), Path(f"{module}.py")):
            if file.is_file():
                return file
    return None


def _entrant(name: str, agent: Agent, text: str, game: str) -> Entrant:
    # A plugin may define the game, an agent or a bot's network, and may have changed since.
    no_plugins = not loaded_plugins()
    if _is_built_in(text, game):
        return Entrant(name, agent, is_identified=no_plugins)
    if (file := _file_of(text)) is None:
        return Entrant(name, agent)
    with file.open("rb") as source:
        digest = hashlib.file_digest(source, "sha256").hexdigest()
    is_bot = expanded(text) in (file, file.parent)
    return Entrant(name, agent, file, digest, is_identified=is_bot and no_plugins)


def game_of(texts: Sequence[str], game: str | None) -> str:
    """Give the game that was named or, failing that, the one that a trained bot plays."""
    if game is not None:
        return game_spec(game).name
    for text in texts:
        built_in = any(_is_built_in(text, each) for each in game_ids())
        if not built_in and (own := load_agent(text).game):
            return own
    raise InputError(f"say which game to play: --game {' or --game '.join(game_ids())}.")


def load_entrants(texts: Sequence[str], game: str) -> list[Entrant]:
    """Load agents. Those that share a name go by what was typed, and then by a number."""
    agents = [load_agent(text, game) for text in texts]
    own_names = [agent.name for agent in agents]
    entrants: dict[str, Entrant] = {}
    for text, agent in zip(texts, agents, strict=True):
        wanted = str(agent.name) if own_names.count(agent.name) == 1 else text
        name = wanted = printable(wanted)
        number = 1
        while name in entrants:
            number += 1
            name = f"{wanted} #{number}"
        entrants[name] = _entrant(name, agent, text, game)
    return list(entrants.values())


def load_baselines(game_config: GameConfig, notify: Notify) -> list[Entrant]:
    """Load the game's baselines, except those that cannot play with these options."""
    able = []
    for entrant in load_entrants(baselines(game_config.spec.name), game_config.spec.name):
        try:
            entrant.agent.check(game_config.public)
            able.append(entrant)
        except InputError as error:
            notify(f"{entrant.name} is left out: {error}")
    return able


def require_runs(entrants: Sequence[Entrant], notify: Notify) -> None:
    """Check that several agents are trained bots. Notify if more than their seeds differ."""
    configs = []
    for entrant in entrants:
        if (manifest := getattr(entrant.agent, "manifest", None)) is None:
            cause = (
                f"several agents must be runs of one config, and {quoted(entrant.name)} is no run."
            )
            raise InputError(f"{cause} To compare agents, use --against or: mazemage arena")
        configs.append(manifest.config)
    if len({entrant.digest or entrant.agent.name for entrant in entrants}) < len(entrants):
        raise InputError("one bot is given twice, which would make the interval too narrow.")
    keys = sorted({key for config in configs for key in config} - {"seed"})
    if varied := [key for key in keys if any(c.get(key) != configs[0].get(key) for c in configs)]:
        notify(f"These runs differ in more than their seed: {', '.join(varied)}.")
