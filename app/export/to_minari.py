"""An agent's games as a Minari dataset, with the masks in its infos."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium
import h5py  # type: ignore[import-untyped]  # noqa: F401 - else Minari would miss it later
import minari  # type: ignore[import-untyped]
import numpy as np
from gymnasium.envs.registration import EnvSpec
from minari.data_collector import EpisodeBuffer  # type: ignore[import-untyped]
from minari.dataset.minari_storage import MinariStorage  # type: ignore[import-untyped]

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown, writing
from mazemage.common.io.schema import FORMAT
from mazemage.envs.adapters.common import action_space, observation_space, refuse_illegal
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.single_agent import SingleAgentBatch
from mazemage.envs.engine.rng import Purpose, derived_seeds
from mazemage.envs.ids import game_ids
from mazemage.eval.report.formatting import label

_GAMES_AT_ONCE = 128
_DATASET_ID = re.compile(r"[-\w]+-v\d+")


class _StepLog:
    """Collects rows step by step for many games, and gives them back game by game."""

    def __init__(self) -> None:
        self.rows: defaultdict[str, list[tuple[Array, Array]]] = defaultdict(list)

    def add(self, slots: Array, **arrays: Array) -> None:
        for name, array in arrays.items():
            self.rows[name].append((slots, array.take(slots, axis=0)))

    def by_game(self) -> Iterator[tuple[Array, ...]]:
        columns = []
        for steps in self.rows.values():
            slots, rows = map(np.concatenate, zip(*steps, strict=True))
            ends = np.bincount(slots).cumsum()[:-1]
            columns.append(np.split(rows[np.argsort(slots, kind="stable")], ends))
        return zip(*columns, strict=True)


@dataclass(frozen=True)
class Demonstration:
    """An agent in the learner's seat, and an opponent in every other."""

    game_config: GameConfig
    agent: Agent
    opponent: Agent | None
    """None in solitaire."""
    observation: str
    reward: str

    def episodes(self, games: int, seed: int) -> Iterator[EpisodeBuffer]:
        """Play whole games, on training seeds, so that no evaluation uses the same games."""
        for start in range(0, games, _GAMES_AT_ONCE):
            count = min(_GAMES_AT_ONCE, games - start)
            yield from self._play(derived_seeds(seed, Purpose.TRAINING, count, start))

    def _play(self, seeds: Array) -> Iterator[EpisodeBuffer]:
        # The agent is listed only so that the batch has room for its memory.
        agents = [self.opponent or self.agent, self.agent]
        batch = SingleAgentBatch(
            self.game_config, len(seeds), agents, observation=self.observation, reward=self.reward
        )
        batch.episodes["opponents"] = 0
        batch.reset(seeds)
        seats, (observations, masks) = batch.episodes["seat"], batch.new_outputs()
        batch.observe(observations, masks)
        log, running = _StepLog(), batch.slots
        outputs = {"observations": observations.reshape(-1, *batch.shape), "masks": masks}
        log.add(running, **outputs)
        while len(running):
            # A game that ended before its first decision takes action 0.
            actions = np.zeros(batch.size, np.int64)
            if len(deciding := np.flatnonzero(~batch.views.over)):
                actions[deciding] = batch.choices_of(self.agent, deciding)
                refuse_illegal(batch, actions)
            batch.step(actions, observations, masks)
            log.add(running, actions=actions, results=batch.results, **outputs)
            running = np.flatnonzero(~batch.episodes["ended"])
            # A game that has ended then stays as it is, instead of being reset.
            batch.episodes["ended"] = False
        for slot, (seen, legal, played, results) in enumerate(log.by_game()):
            yield EpisodeBuffer(
                seed=int(seeds[slot]),
                observations=seen,
                actions=played,
                rewards=results["reward"],
                terminations=results["terminated"],
                truncations=results["truncated"],
                infos={"action_mask": legal, "seat": np.full(len(legal), int(seats[slot]))},
            )


def _env_spec(demonstration: Demonstration, opponent: str | None) -> EnvSpec:
    spec = gymnasium.spec(game_ids()[demonstration.game_config.spec.name])
    own = {
        "opponent": opponent,
        "observation": demonstration.observation,
        "reward": demonstration.reward,
    }
    return replace(spec, kwargs=spec.kwargs | own | demonstration.game_config.options.in_brief())


def write_minari(
    demonstration: Demonstration,
    folder: Path,
    *,
    opponent: str | None,
    games: int,
    seed: int,
    advance: Callable[[int], None],
) -> dict[str, int | str]:
    """Write a dataset whose id is the folder's name. The recovered env loads `opponent`."""
    if not _DATASET_ID.fullmatch(folder.name):
        wanted = "letters, digits, - and _, then a version, as in my-games-v0"
        raise InputError(f"{shown(folder)}: Minari needs a dataset's name to be {wanted}.")

    def buffers() -> Iterator[EpisodeBuffer]:
        for episode in demonstration.episodes(games, seed):
            yield episode
            advance(1)

    game_config, agent = demonstration.game_config, demonstration.agent
    player = label(agent.name, agent.fair)
    opposition = f"against {opponent}" if opponent else "alone"
    # Minari fails to add up its files' sizes under a relative path.
    parent = folder.absolute().parent
    with writing(folder):
        parent.mkdir(parents=True, exist_ok=True)
    with writing(folder), TemporaryDirectory(".part", ".", parent) as hidden:
        draft = Path(hidden, folder.name)
        draft.mkdir()
        storage = MinariStorage.new(
            draft / "data",
            observation_space(game_config, demonstration.observation),
            action_space(game_config),
            _env_spec(demonstration, opponent),
            "hdf5",
        )
        storage.update_metadata(
            {
                "dataset_id": folder.name,
                "minari_version": minari.__version__,
                "algorithm_name": player,
                "description": f"{game_config.spec.title}, played by {player} {opposition}.",
                "requirements": ["mazemage"],
                "mazemage": {"format": FORMAT, "seed": seed, "fair": agent.fair},
            }
        )
        storage.update_episodes(buffers())
        steps = storage.total_steps
        draft.rename(folder)
    return {"dataset_id": folder.name, "games": games, "steps": steps}
