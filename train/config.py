"""A training config, and how one is read."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PrivateAttr,
    ValidationInfo,
    create_model,
    model_validator,
)

from mazemage.agents.loading import split_names
from mazemage.agents.neural.architecture import Architecture, Heads
from mazemage.common import migrations
from mazemage.common.errors import FaultError, InputError, known_name, plain_name, prefixed, quoted
from mazemage.common.io.disk import PathLike
from mazemage.common.io.documents import Source, read_document
from mazemage.common.io.schema import FORMAT, Format, Schema, Seed, Unchecked
from mazemage.common.threads import MAX_THREADS
from mazemage.configs import config_path
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.rewards import reward_name
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, game_spec
from mazemage.envs.engine.batch import MAX_BATCH_SIZE
from mazemage.eval.curves import CONFIG
from mazemage.train.algorithms import DEFAULT_ALGORITHM, algorithm_class, algorithm_names
from mazemage.train.config_keys import KeyReader
from mazemage.train.variants import Variant, Weight, weighted_options

if TYPE_CHECKING:
    from mazemage.train.algorithms.base import Algorithm
    from mazemage.train.collector import RolloutSettings

FREE_ON_RESUME = ("steps", "checkpoint_every", "device", "precision", "threads")
Steps = Annotated[int, Field(ge=1, le=10**13)]
Share = Annotated[float, Field(ge=0, le=1)]
_LEAGUE_SWITCH: dict[str, Any] = dict.fromkeys(("false", "no", "off"))
_LEAGUE_SWITCH |= {word: {} for word in ("true", "yes", "on")}


def _as_list(agents: Any) -> Any:
    return split_names(agents) if isinstance(agents, str) else agents


def _as_mix(opponents: Any) -> Any:
    """Read one opponent, or a list of them, as a mix in which each mention weighs the same."""
    names = _as_list(opponents)
    return dict(Counter(map(str, names))) if isinstance(names, list) else names


def _as_name(agent: Any) -> Any:
    return os.fspath(agent) if isinstance(agent, os.PathLike) else agent


AgentName = Annotated[str, BeforeValidator(_as_name)]
Mix = Annotated[dict[str, Weight], Field(max_length=32), BeforeValidator(_as_mix)]


class Imitation(Schema):
    """A first phase in which the policy learns a teacher's choices, on the learner's own games."""

    agent: AgentName
    """The [teacher](training.md#learning-from-a-teacher-imitate): any agent."""
    steps: Steps
    """How many of the run's `steps` imitate, rounded up to whole rollouts."""


class CurriculumStage(Schema):
    """One stage of a curriculum."""

    opponents: Mix = Field(min_length=1)
    """Whom to play in this stage."""
    until: Share
    """The win rate in training, over at least 1,000 games, that ends the stage."""


class League(Schema):
    """Self-play against snapshots of the learner, beside the other opponents."""

    size: int = Field(4, ge=1, le=32)
    """How many snapshots are kept. A new one replaces the one beaten most often."""
    every: Steps = 500_000
    """Steps between snapshots."""
    share: Share = 0.5
    """The snapshots' share of the games, before `focus` shifts it."""
    focus: float = Field(2, ge=0, le=10)
    """How strongly the mix [favours opponents](training.md#opponents) that beat the learner."""


class Evaluation(Schema):
    """The matches that draw the learning curve and pick the best bot."""

    every: Steps | None = None
    """Steps between evaluations. By default a tenth of the run."""
    games: int = Field(1000, ge=1, le=1_000_000)
    """Games against each opponent. A match ends after 96 if the bot has won none of them.
    On a task, at least 20 [validation games](tasks.md#during-training) are played, all of them."""
    against: Annotated[list[str], Field(max_length=32), BeforeValidator(_as_list)] = Field([])
    """By default, the game's scripted baselines."""


class Config(Schema):
    """Everything that decides a run."""

    format: Format = FORMAT
    """The version of this file format."""
    game: str
    """The game's name."""
    options: dict[str, Unchecked] = Field(default_factory=dict)
    """The game's options. The bot is evaluated under them, and plays them by default."""
    variants: list[Variant] = Field(default_factory=list, max_length=64)
    """If given, the envs are shared out among these instead of all playing `options`."""
    seed: Seed = 0
    """Decides the first weights, the games and the sampling."""
    steps: Steps = 3_000_000
    """The learner's decisions over all envs, rounded up to whole rollouts."""
    envs: int = Field(1024, ge=1, le=MAX_BATCH_SIZE)
    """Games played side by side."""
    observation: str = DEFAULT_OBSERVATION
    """What the learner observes."""
    reward: str = "shaped"
    """`shaped`, `outcome`, or a name given to `register_reward`. Win rates never include it."""
    opponents: Mix = Field(default_factory=dict)
    """An agent, a list of them, or agents with weights. By default the game's usual opponent."""
    curriculum: list[CurriculumStage] = Field(default_factory=list, max_length=16)
    """Stages to pass, in order, before training against `opponents`."""
    league: League | None = None
    """Turns self-play on. `{}`, `true` or nothing after the key takes its defaults."""
    network: Architecture = Field(default_factory=Architecture)
    """The network's shape."""
    algorithm: str = DEFAULT_ALGORITHM
    """The [learning method](algorithms.md): `ppo`, `pqn` or your own."""
    init: AgentName | None = None
    """A run or a bot to [take the first weights from](training.md#starting-from-a-bot-init)."""
    imitate: Imitation | None = None
    """Learns an agent's choices first."""
    deterministic: bool = True
    """Whether the saved bot plays its likeliest action, rather than sampling."""
    evaluation: Evaluation = Field(default_factory=Evaluation)
    """The matches played during the run."""
    checkpoint_every: Steps = 1_000_000
    """Steps between checkpoints. One is also written at each evaluation, and on Ctrl-C."""
    device: str = "cpu"
    """Where the network learns: `cpu`, `cuda`, `cuda:N`, `mps`, or `auto` for `cuda` if there is
    one and else `cpu`. Not measured on `cuda` or `mps`."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """For training's matrix products. `auto` is `bfloat16` if `torch.cpu.get_capabilities` lists
    instructions for it, unless `hidden`, `envs` or `batch_size` is too small to gain. Weights are
    always kept, and bots always play, in float32."""
    threads: int | None = Field(None, ge=1, le=MAX_THREADS)
    """For the engine and the network. By default all cores."""
    _sections: dict[str, dict[str, Any]] = PrivateAttr(default_factory=dict)
    """Each algorithm's settings, as plain data, which a worker can read before it has the class."""

    @classmethod
    def check(cls, data: Any, source: Source | None = None, *, files: bool = True) -> Self:
        """Check the config, and each algorithm's section against that algorithm's settings."""
        source, names = source or Source(), algorithm_names()
        if not isinstance(data, Mapping):
            return super().check(data, source)
        data = migrations.upgrade_config(dict(data))
        sections = {key: data.pop(key) for key in list(data) if plain_name(key) in names}
        chosen = _algorithm_of(data, source)
        config = super().check(data, source, files=files)
        given = dict.fromkeys(map(plain_name, sections))
        if given and chosen not in given and _value_of(data, "algorithm") is None:
            other = next(iter(given))
            cause = f"{quoted(other)} would have no effect, as {quoted(chosen)} is the default."
            raise source.error((other,), f'{cause} Add "algorithm: {other}".')
        kinds = tuple((name, algorithm_class(name).Settings) for name in {chosen: None} | given)
        config._sections = _schema_of(kinds).check(sections, source).model_dump(mode="json")
        if config.envs * config.settings.n_steps < 2:
            raise source.error(("envs",), '"envs": a rollout needs two steps or more. Raise it.')
        return config

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Check the names that depend on the game, and fill in its usual opponent."""
        data["opponents"] = _as_mix(data.get("opponents", {}))
        data["algorithm"] = plain_name(data.get("algorithm", DEFAULT_ALGORITHM))
        if isinstance(league := data.get("league"), bool | str):
            data["league"] = _LEAGUE_SWITCH.get(plain_name(league), league)
        data["device"] = str(data.get("device", "cpu")).lower()
        if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", data["device"]):
            choices = "Choose from: cpu, auto, cuda, cuda:N, mps."
            raise FaultError(f"{quoted(data['device'])} is not a device. {choices}", "device")
        if not isinstance(data.get("game"), str):
            return data
        key = "game"
        try:
            spec = game_spec(data[key])
            key = "observation"
            data[key] = known_name(data.get(key, DEFAULT_OBSERVATION), spec.observations, key)
            key = "reward"
            data[key] = reward_name(data.get(key, cls.model_fields[key].default))
        except InputError as error:
            raise FaultError(str(error), key) from None
        data["game"] = spec.name
        data["opponents"] = data["opponents"] or {spec.default_opponent: 1.0}
        return data

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.envs < len(self.variants):
            raise FaultError(f"{len(self.variants)} variants need as many envs or more.", "envs")
        if self.imitate and not self.algorithm_class.imitates:
            cause = f"{quoted(self.algorithm)} does not learn from a teacher."
            raise FaultError(f"{cause} Leave this out, or choose another algorithm.", "imitate")
        if self.imitate and self.imitate.steps > self.steps:
            cause = f'these are a part of the run\'s {self.steps:,} "steps", so cannot be more.'
            raise FaultError(f'{cause} Lower them, or raise "steps".', "imitate", "steps")
        return self

    @property
    def game_config(self) -> GameConfig:
        """The game as the bot is evaluated on it."""
        return GameConfig(self.game, self.options)

    @property
    def training_games(self) -> list[tuple[GameConfig, float]]:
        """The games that it is trained on, with their weights."""
        variants, own = self.variants or [Variant()], self.game_config.options
        weighted = weighted_options(variants, own, self.envs, self.seed)
        return [(GameConfig(self.game, options), weight) for options, weight in weighted]

    @property
    def algorithm_class(self) -> type["Algorithm"]:
        """The class that `algorithm` names."""
        return algorithm_class(self.algorithm)

    @property
    def settings(self) -> "RolloutSettings":
        """The section of the algorithm that trains."""
        return self.algorithm_class.Settings.check(self._sections[self.algorithm])

    @property
    def heads(self) -> Heads:
        """What that algorithm asks of the network."""
        return Heads(**{name: getattr(self.algorithm_class, name) for name in Heads.model_fields})

    @property
    def fair(self) -> bool:
        """Whether the learner observes only what is public."""
        return game_spec(self.game).observation(self.observation).fair

    def agent_names(self) -> list[str]:
        """Give each agent that the config names, once."""
        stages = (name for stage in self.curriculum for name in stage.opponents)
        names = [*self.opponents, *stages, *self.evaluation.against]
        names += [self.init] if self.init else []
        names += [self.imitate.agent] if self.imitate else []
        return list(dict.fromkeys(names))

    def stored(self, *, all_sections: bool = False) -> dict[str, Any]:
        """Give all that decides the run, JSON-ready, and perhaps the other algorithms' sections."""
        sections = self._sections if all_sections else [self.algorithm]
        own = {name: deepcopy(self._sections[name]) for name in sections}
        return self.model_dump(mode="json") | own

    def check_continues(self, earlier: Any, where: PathLike) -> None:
        """Refuse to resume a run that was started with another config."""
        now = self.stored()
        then = Config.check(migrations.config_to_resume(earlier, now), Source(str(where))).stored()
        for key in now:
            # The games in progress know their opponents by place, so the order counts.
            is_reordered = key in ("opponents", "curriculum") and str(then[key]) != str(now[key])
            if key not in FREE_ON_RESUME and (then[key] != now[key] or is_reordered):
                raise InputError(
                    f'{where}: this run has "{key}" set to {then[key]}, not {now[key]}. '
                    "Resume with its own config.yaml, or start another. "
                    f"Only these may change: {', '.join(FREE_ON_RESUME)}."
                )


@cache
def _schema_of(sections: tuple[tuple[str, type[Schema]], ...]) -> type[Schema]:
    # A default is validated too, so that a setting with no default of its own is asked for.
    fields: Any = {name: (kind, Field({}, validate_default=True)) for name, kind in sections}
    return create_model("Sections", __base__=Schema, **fields)


def _algorithm_of(data: Mapping[Any, Any], source: Source) -> str:
    name = _value_of(data, "algorithm") or DEFAULT_ALGORITHM
    with source.blaming("algorithm"):
        algorithm_class(name)
    return plain_name(name)


def _with_options_checked(config: Config, source: Source) -> Config:
    """Check the options against the game, and put the contents of the files they name in place."""
    kind = game_spec(config.game).options
    own = kind.check(config.options, source.under("options"))
    variants = [
        v.checked(own, source.under("variants", at)) for at, v in enumerate(config.variants)
    ]
    return config.model_copy(update={"options": own.in_brief(), "variants": variants})


def _value_of(data: Mapping[Any, Any], name: str) -> Any:
    return next((value for key, value in data.items() if plain_name(key) == name), None)


def key_reader(config: Mapping[Any, Any], source: Source | None = None) -> KeyReader:
    """Give what finds the place of each key, which depends on a config's game and algorithm."""
    source = source or Source()
    options: Collection[str] = ()
    with suppress(InputError):  # `Config` reports it, with its line
        options = game_spec(str(_value_of(config, "game"))).options.model_fields
    sections = {"options": options, "network": Architecture.model_fields}
    settings = {name: algorithm_class(name).Settings.model_fields for name in algorithm_names()}
    return KeyReader(Config.model_fields, sections, settings, _algorithm_of(config, source), source)


def refuse_unused_sections(keys: Iterable[str], algorithms: Collection[str]) -> None:
    """Refuse a key on a command line that sets up an algorithm which is not going to train."""
    for key in keys:
        section = plain_name(key.partition(".")[0])
        if section in algorithm_names() and section not in algorithms:
            cause = f"{quoted(key)} would have no effect, as {quoted(section)} does not train here."
            raise InputError(f"{cause} Add --set algorithm={section}, or leave it out.")


def _fill_blanks(data: dict[Any, Any], reader: KeyReader) -> None:
    """Keep a key with nothing after it from leaving its feature off without a word."""
    blanks = reader.source.blanks
    if ("league",) in blanks and _value_of(data, "league") is None:
        reader.override(data, "league", {})
    for key in ("init", "imitate"):
        if (key,) in blanks and _value_of(data, key) is None:
            raise reader.source.error((key,), f'"{key}" is empty. Name an agent, or remove it.')


def _inherit_from_init(
    data: dict[Any, Any], reader: KeyReader, agents: Mapping[str, Any], resumed: Path | None
) -> None:
    """Take the observation and the network from the bot to start from, unless they are given."""
    init, game = _value_of(data, "init"), _value_of(data, "game")
    missing = [key for key in ("observation", "network") if _value_of(data, key) is None]
    if not (missing and isinstance(init, str | os.PathLike) and isinstance(game, str)):
        return
    from mazemage.train.agent_names import bot_named

    source = reader.source
    if resumed and (resumed / CONFIG).exists():
        # That bot may be gone by now, or have been replaced.
        manifest = Config.read(resumed / CONFIG).stored()
    else:
        of_game = {key: _value_of(data, key) for key in ("game", "options")}
        game_config = _with_options_checked(Config.check(of_game, source), source).game_config
        with source.blaming("init"), prefixed('"init"'):
            bot = bot_named(os.fspath(init), game_config, agents)
        manifest = bot.manifest.model_dump(mode="json")
    for key in missing:
        reader.override(data, key, manifest[key])


def read_config(
    config: Mapping[str, Any] | PathLike,
    overrides: Mapping[str, Any] | None = None,
    *,
    agents: Mapping[str, Any] | None = None,
    resumed: Path | None = None,
) -> Config:
    """Check a config, given as data, by path or by a shipped one's name.

    `overrides` has keys as `--set` takes them. `resumed` is the folder of the run to continue.
    """
    if isinstance(config, Mapping):
        data, source = deepcopy(dict(config)), Source("config")
    else:
        data, source = read_document(config_path(config))
    if isinstance(data, dict):
        data, overrides = migrations.upgrade_config(data), overrides or {}
        deciding = {
            key: _value_of(overrides, key) or _value_of(data, key) for key in ("game", "algorithm")
        }
        reader = key_reader(deciding, source)
        reader.rearrange(data)
        _fill_blanks(data, reader)
        for key, value in overrides.items():
            reader.override(data, key, value)
        _inherit_from_init(data, reader, agents or {}, resumed)
    return _with_options_checked(Config.check(data, source), source)
