"""What the first release's configs meant, and the overrides that they took."""

import pytest
from staging import SAMPLES

from mazemage.configs import config_path
from mazemage.train.config import read_config


@pytest.mark.parametrize(
    ("name", "observation", "kind", "steps"),
    [
        ("labyrinth-ppo", "forecast", "mlp", 40_000_000),
        ("labyrinth-memory", "local", "maze", 4_000_000),
        ("magia-ppo", "features", "mlp", 40_000_000),
    ],
)
def test_a_released_name_still_trains_the_same_run(name, observation, kind, steps):
    config = read_config(config_path(name))
    assert (config.observation, config.network.kind, config.steps) == (observation, kind, steps)


def test_a_stored_mlp_config_can_be_given_the_maze_network():
    stored = read_config(SAMPLES / "checkpoints" / "mlp" / "config.yaml").stored()
    network = read_config(stored, {"observation": "map", "network.kind": "maze"}).network
    assert (network.kind, network.optimizer) == ("maze", "adam")
