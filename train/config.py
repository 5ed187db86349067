"""A training config, and how one is read."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from mazemage.agents.loading import split_names
from mazemage.agents.neural.networks import Architecture
from mazemage.common.errors import FaultError, InputError, known_name, plain_name
from mazemage.common.io.disk import PathLike
from mazemage.common.io.documents import Source, read_document
from mazemage.common.io.schema import FORMAT, Format, Schema, Seed
from mazemage.common.threads import MAX_THREADS
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.rewards import reward_name
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, game_spec
from mazemage.envs.engine.batch import MAX_GAMES

FREE_ON_RESUME = ("steps", "checkpoint_every", "device", "precision", "threads")
Steps = Annotated[int, Field(ge=1, le=10**13)]
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(gt=0, le=1e6)]
Mix = Annotated[dict[str, Weight], Field(max_length=32)]


def _as_mix(opponents: Any) -> Any:
    """Read one opponent, or a list of them, as a mix with equal weights."""
    names = split_names(opponents) if isinstance(opponents, str) else opponents
    return dict.fromkeys(map(str, names), 1.0) if isinstance(names, list) else names


class Ppo(Schema):
    """The learning algorithm's settings."""

    n_steps: int = Field(16, ge=1, le=65_536)
    """Decisions that each env makes between updates."""
    batch_size: int = Field(2048, ge=2, le=2**24)
    """Decisions in a minibatch. A recurrent network takes whole runs of `n_steps`."""
    n_epochs: int = Field(1, ge=1, le=100)
    """Passes over each rollout."""
    learning_rate: float = Field(2e-3, gt=0, le=1)
    """Adam's step size at the start."""
    ent_coef: float = Field(0.01, ge=0, le=10)
    """The weight of the entropy bonus at the start."""
    anneal_to: Share = 0.05
    """Those two fall in a straight line to this share of their start. 1 keeps them constant."""
    gamma: Share = 0.98
    """The discount for each decision."""
    gae_lambda: Share = 0.6
    """How far advantages trust sampled rewards over the value network."""
    clip_range: float = Field(0.2, gt=0, le=10)
    """How far one update may move an action's probability, as a share of it."""
    vf_coef: float = Field(0.5, ge=0, le=100)
    """The weight of the value loss."""
    max_grad_norm: float = Field(0.5, gt=0, le=1e6)
    """Gradients are scaled down to this norm."""


class CurriculumStage(Schema):
    """One stage of a curriculum."""

    opponents: Mix = Field(min_length=1)
    """Whom to play in this stage."""
    until: Share
    """The win rate in training, over at least 1,000 games, that ends the stage."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Let a name or a list stand for a mix."""
        return data | ({"opponents": _as_mix(data["opponents"])} if "opponents" in data else {})


class League(Schema):
    """Self-play against past selves, beside the other opponents."""

    size: int = Field(4, ge=1, le=32)
    """How many past selves are kept. A new one replaces the one beaten most often."""
    every: Steps = 500_000
    """Steps between new selves."""
    share: Share = 0.5
    """The past selves' share of the games, before `focus` shifts it."""
    focus: float = Field(2, ge=0, le=10)
    """Each opponent's weight is multiplied by the learner's loss rate against it, to this power."""


class Variant(Schema):
    """Other options to train under, so that one bot learns them all."""

    options: dict[str, Any] = Field(default_factory=dict)
    """Changes to the config's `options`."""
    weight: Weight = 1
    """Its share of the envs, against the other variants' weights."""


class Evaluation(Schema):
    """The matches that draw the learning curve and pick the best bot."""

    every: Steps | None = None
    """Steps between evaluations. By default a tenth of the run."""
    games: int = Field(1000, ge=1, le=1_000_000)
    """Games against each opponent."""
    against: list[str] = Field(default_factory=list, max_length=32)
    """By default, the game's scripted baselines."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Let one name stand for a list."""
        names = data.get("against")
        return data | ({"against": split_names(names)} if isinstance(names, str) else {})


class Config(Schema):
    """Everything that decides a run."""

    format: Format = FORMAT
    """The version of this file format."""
    game: str
    """The game's name. The only key that must be given."""
    options: dict[str, Any] = Field(default_factory=dict)
    """The game's options. The bot is evaluated under them, and plays them by default."""
    variants: list[Variant] = Field(default_factory=list, max_length=64)
    """If given, the envs are shared out among these instead of all playing `options`."""
    seed: Seed = 0
    """Decides the first weights, the games and the sampling."""
    steps: Steps = 3_000_000
    """The learner's decisions over all envs, rounded up to whole rollouts."""
    envs: int = Field(1024, ge=1, le=MAX_GAMES)
    """Games played side by side."""
    observation: str = DEFAULT_OBSERVATION
    """What the learner sees."""
    reward: str = "shaped"
    """`shaped`, `outcome`, or a name given to `register_reward`. Win rates never include it."""
    opponents: Mix = Field(default_factory=dict)
    """An agent, a list of them, or agents with weights. By default the game's usual opponent."""
    curriculum: list[CurriculumStage] = Field(default_factory=list, max_length=16)
    """Stages to pass, in order, before `opponents` are met."""
    league: League | None = None
    """Turns self-play on; `{}` takes its defaults."""
    network: Architecture = Field(default_factory=Architecture)
    """The network's shape."""
    ppo: Ppo = Field(default_factory=Ppo)
    """The learning algorithm's settings."""
    deterministic: bool = True
    """Whether the saved bot plays its likeliest action, rather than sampling."""
    evaluation: Evaluation = Field(default_factory=Evaluation)
    """The matches played during the run."""
    checkpoint_every: Steps = 1_000_000
    """Steps between checkpoints. One is also written at each evaluation, and on Ctrl-C."""
    device: str = Field("cpu", pattern=r"^(cpu|mps|cuda(:\d+)?)$")
    """Where the network learns: `cpu`, `cuda`, `cuda:N` or `mps`. Not measured on a GPU."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """For training's matrix products. `auto` is `bfloat16` on a CPU that has instructions for it.
    Weights are always kept, and bots always play, in float32."""
    threads: int | None = Field(None, ge=1, le=MAX_THREADS)
    """For the engine, torch and BLAS. By default all cores."""

    @classmethod
    def prepare(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Check the names that depend on the game, and fill in its usual opponent."""
        data["opponents"] = _as_mix(data.get("opponents", {}))
        if isinstance(data.get("device"), str):
            data["device"] = data["device"].lower()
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
        if self.envs * self.ppo.n_steps < 2:
            raise FaultError("a rollout needs two decisions or more. Raise it.", "envs")
        return self

    @property
    def game_config(self) -> GameConfig:
        """The game as the bot is evaluated on it."""
        return GameConfig(self.game, self.options)

    def stored(self) -> dict[str, Any]:
        """Give the whole config, JSON-ready."""
        return self.model_dump(mode="json")

    def check_continues(self, earlier: Any, where: PathLike) -> None:
        """Refuse to go on with a run that was started with another config."""
        then, now = Config.check(earlier, Source(str(where))).stored(), self.stored()
        for key in now:
            if key not in FREE_ON_RESUME and then[key] != now[key]:
                raise InputError(
                    f'{where}: this run has "{key}" set to {then[key]}, not {now[key]}. '
                    "Resume with its own config.yaml, or start another. "
                    f"Only these may change: {', '.join(FREE_ON_RESUME)}."
                )


def _with_options_checked(config: Config, source: Source) -> Config:
    """Check the options against the game, and put the contents of the files they name in place."""
    kind = game_spec(config.game).options
    own = kind.check(config.options, source.under("options")).in_brief()
    variants = []
    for at, variant in enumerate(config.variants):
        changes = {plain_name(key): value for key, value in variant.options.items()}
        full = kind.check(own | changes, source.under("variants", at, "options")).in_full()
        checked = {key: full.get(key) for key in changes}
        variants.append(variant.model_copy(update={"options": checked}))
    return config.model_copy(update={"options": own, "variants": variants})


def _assign(data: dict[str, Any], key: str, value: Any, source: Source) -> None:
    """Set a dotted key, whatever the letter case that the file uses for it."""
    path = [plain_name(part) for part in key.split(".")]
    for place in [at for at in source.lines if list(at[: len(path)]) == path]:
        del source.lines[place]
    for depth, part in enumerate(path):
        for spelling in [each for each in data if plain_name(each) == part]:
            data[part] = data.pop(spelling)
        if depth < len(path) - 1:
            if not isinstance(data.get(part), dict):
                data[part] = {}
            data = data[part]
    data[path[-1]] = value


def read_config(
    config: Mapping[str, Any] | PathLike, overrides: Mapping[str, Any] | None = None
) -> Config:
    """Check a config, given as data or by path. A game option may be overridden by its own name."""
    if isinstance(config, Mapping):
        data, source = deepcopy(dict(config)), Source("config")
    else:
        data, source = read_document(config)
    if isinstance(data, dict) and overrides:
        tidy = {plain_name(key): value for key, value in [*data.items(), *overrides.items()]}
        options = game_spec(str(tidy["game"])).options.model_fields if "game" in tidy else {}
        for key, value in overrides.items():
            _assign(data, f"options.{key}" if key in options else key, value, source)
    return _with_options_checked(Config.check(data, source), source)
