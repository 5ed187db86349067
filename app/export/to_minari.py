"""An agent's games as a Minari dataset, with the masks in its infos."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium
import h5py  # type: ignore[import-untyped]  # noqa: F401 - else Minari would miss it later
import minari  # type: ignore[import-untyped]
import numpy as np
from gymnasium.envs.registration import EnvSpec
from minari.data_collector import EpisodeBuffer  # type: ignore[import-untyped]
from minari.dataset.minari_storage import MinariStorage  # type: ignore[import-untyped]

from mazemage.common.errors import InputError
from mazemage.common.io.disk import shown, writing
from mazemage.common.io.schema import FORMAT
from mazemage.envs.adapters.common import action_space, observation_space
from mazemage.envs.ids import game_ids
from mazemage.eval.report.formatting import label
from mazemage.export.episodes import Demonstration, Episode

_DATASET_ID = re.compile(r"[-\w]+-v\d+")


def _buffer(episode: Episode) -> EpisodeBuffer:
    results, seats = episode.results, np.full(len(episode.masks), episode.seat)
    arrays = {
        "observations": episode.observations,
        "actions": episode.actions,
        "rewards": results["reward"],
        "terminations": results["terminated"],
        "truncations": results["truncated"],
    }
    infos = {"action_mask": episode.masks, "seat": seats}
    return EpisodeBuffer(seed=episode.seed, infos=infos, **arrays)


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
            yield _buffer(episode)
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
