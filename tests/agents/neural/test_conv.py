from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import CheckpointCallback
from tiny_runs import ROLLOUT, same_tensors, stop_at, tiny

import mazemage
from mazemage.agents.neural.conv.distances import distance_facts, plain_distance_facts
from mazemage.agents.neural.conv.encoder import Board
from mazemage.agents.neural.conv.trunk import plain_trunk, trunk
from mazemage.agents.neural.networks import Architecture, Network
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.observation import NO_VALUE
from mazemage.envs.core.spec import game_spec
from mazemage.train import train
from mazemage.train.algorithms.optimizers import make_optimizer
from mazemage.train.config import read_config

SMALL = {"kind": "conv", "channels": 4, "layers": 2, "hidden": [8]}
LAID_OUT = [
    ("labyrinth", "map"),
    ("labyrinth", "map_centred"),
    ("labyrinth", "local"),
    ("magia", "map"),
    ("magia", "local"),
]


def played(game, observation, steps=12, games=32):
    """Give flat observations and masks after each of some random steps."""
    env = mazemage.self_play_env(game, games, observation=observation)
    info, random = env.reset(seed=1)[1], np.random.default_rng(0)
    for _ in range(steps):
        masks = info["action_mask"]
        observations, *_, info = env.step((random.random(masks.shape) + masks).argmax(1))
        yield observations.reshape(games, -1), info["action_mask"].astype(bool)


def layout_of(game, observation):
    declared = game_spec(game).observation(observation)
    return declared.layout(declared.indexes)


@pytest.mark.parametrize(
    ("rows", "columns", "games", "channels"),
    [(6, 6, 19, 5), (3, 7, 1, 1), (1, 4, 3, 2), (18, 17, 2, 3)],
)
def test_the_compiled_layers_and_their_gradients_are_torchs(rows, columns, games, channels):
    generator, cells = torch.Generator().manual_seed(0), rows * columns
    planes = torch.randn(games, 3, cells, generator=generator).relu()
    shapes = [(games, 2, 4, cells), (3, cells, cells), (channels, 9), (channels, 3)]
    shapes.append((3, channels, 2 * channels + 1))
    operands = [(torch.randn(each, generator=generator) + 0.3).requires_grad_() for each in shapes]
    inside = torch.ones(4, rows, columns)
    inside[0, 0] = inside[1, :, -1] = inside[2, -1] = inside[3, :, 0] = 0
    places = torch.randint(cells, (games, 6), generator=generator)
    results = []
    for function in (trunk, plain_trunk):
        features = function(planes, places, inside, *operands)
        results.append([features.detach(), *torch.autograd.grad(features.square().sum(), operands)])
    for compiled, plain in zip(*results, strict=True):
        assert (compiled - plain).norm() < 1e-4 * plain.norm()


@pytest.mark.parametrize("size", [3, 6, 12])
def test_the_compiled_distances_and_their_gradients_are_torchs(size):
    generator = torch.Generator().manual_seed(size)
    beside = Board(GameConfig("labyrinth", {"size": size}), "map").beside.T
    costs = (1.5 * torch.randn(20, *beside.shape, generator=generator)).exp().requires_grad_()
    goals = (torch.rand(20, size**2, generator=generator) < 1.5 / size**2).float()
    assert {0, 1, 2} <= set(goals.sum(1).tolist())
    weights, results = torch.randn(20, 2, *beside.shape, generator=generator), []
    for function in (distance_facts, plain_distance_facts):
        facts = function(costs, goals, beside)
        results.append([facts.detach(), *torch.autograd.grad((weights * facts).sum(), costs)])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-3)


def test_distances_follow_a_corridor_through_every_cell():
    beside, cells = Board(GameConfig("labyrinth", {"size": 12}), "map").beside.T, torch.arange(144)
    order = torch.cat([row.flip(0) if at % 2 else row for at, row in enumerate(cells.split(12))])
    along = order.argsort()
    costs = torch.where((along[beside] - along).abs() == 1, 1.0, 400.0)
    on_way, near = distance_facts(costs[None], (along == 0).float()[None], beside)[0]
    torch.testing.assert_close(near, 8 / (8 + along[beside]))
    assert torch.equal(on_way == 1, along[beside] == along - 1 - 999 * (costs > 1))


@pytest.mark.slow
def test_learnt_distances_play_a_size_that_they_never_saw(tmp_path):
    options = {"players": 1, "size": 4, "walls": "hard", "tokens_to_win": 6}
    network = {"kind": "conv", "hidden": [16], "channels": 8, "layers": 1, "distances": 1}
    config = {"game": "labyrinth", "observation": "map", "options": options, "network": network}
    config |= {"steps": 60_000, "envs": 128, "batch_size": 256, "lr": 0.02, "vf_coef": 12.5}
    run = train(config | {"threads": 1, "evaluation": {"games": 1, "every": 1e9}}, tmp_path).folder
    larger = {"size": 9, "walls": "easy", "tokens_to_win": 3}
    (row,) = mazemage.evaluate(run, games=100, options=larger).rows
    assert row["wins"] >= 90


def test_distances_are_refused_where_no_goal_is_marked():
    with pytest.raises(mazemage.InputError, match='"distances" must be 0'):
        Network(Architecture(**SMALL, distances=1), GameConfig("magia", {}), "map")


@pytest.mark.parametrize(("game", "observation"), LAID_OUT)
def test_a_layout_fits_the_game(game, observation):
    layout, moves = layout_of(game, observation), 0
    named = np.concatenate([layout.planes.ravel(), layout.sides.ravel(), layout.numbers])
    for name, indexes in game_spec(game).observation(observation).indexes.items():
        assert np.isin(
            indexes[:, 0, 0] if name == "numbers" and indexes.ndim > 1 else indexes, named
        ).all()
    for observations, masks in played(game, observation):
        sides = np.where(layout.sides == NO_VALUE, 0, observations[:, layout.sides])
        shut = sides[:, 0] < 0 if len(layout.sides) == 1 else sides[:, 0] > 0
        if observation != "map_centred":
            assert (shut[:, 1, :, :-1] == shut[:, 3, :, 1:]).all()
            assert (shut[:, 2, :-1] == shut[:, 0, 1:]).all()
        assert ((observations[:, layout.planes[: layout.marks]] == 1).sum((2, 3)) <= 1).all()
        for at, row, column in np.argwhere(observations[:, layout.planes[0]]):
            legal = masks[at, : layout.moves]
            rows, columns = layout.planes.shape[1:]
            inside = [row > 0, game == "magia" or column < columns - 1, row < rows - 1, column > 0]
            assert not (legal & ~np.array(inside[: layout.moves])).any()
            if game == "magia":
                assert not (legal & shut[at, : layout.moves, row, column]).any()
            moves += legal.sum()
    assert moves > 100


@pytest.mark.parametrize("observation", ["map", "map_centred"])
def test_turning_the_board_turns_the_policy(observation):
    layout = layout_of("labyrinth", observation)
    network = Network(Architecture(**SMALL, distances=2), GameConfig("labyrinth", {}), observation)
    *_, (observations, _) = played("labyrinth", observation)
    turned = observations.copy()
    turned[:, layout.planes] = np.rot90(observations[:, layout.planes], -1, (2, 3))
    turned[:, layout.sides] = np.roll(np.rot90(observations[:, layout.sides], -1, (3, 4)), 1, 2)
    before, after = (
        network(torch.tensor(each), torch.zeros(len(each), 0))[0][:, :4]
        for each in (observations, turned)
    )
    assert not torch.allclose(after, before, atol=1e-6)
    assert torch.allclose(after, before.roll(1, 1), atol=1e-6)


@pytest.mark.parametrize("memory", [0, 2])
@pytest.mark.parametrize(("game", "observation"), LAID_OUT)
def test_every_weight_gets_a_gradient(game, observation, memory):
    shape = Architecture(**SMALL, memory=memory, distances=2 * (game == "labyrinth"))
    network = Network(shape, GameConfig(game, {}), observation)
    held = torch.zeros(32, network.memory_size)
    for observations, _ in played(game, observation, steps=4):
        logits, values, held = network(torch.tensor(observations), held)
    assert logits.shape == (32, len(game_spec(game).actions))
    (logits.exp().sum() + values.sum()).backward()
    for name, parameter in network.named_parameters():
        assert parameter.grad.isfinite().all() and parameter.grad.any(), name


@pytest.mark.parametrize(
    "changes",
    [
        {"observation": "map", "network": SMALL, "precision": "bfloat16"},
        {"observation": "local", "network": SMALL | {"memory": 2, "optimizer": "muon"}},
        {"observation": "local", "network": {"kind": "gru", "memory": 4, "hidden": [8]}},
    ],
)
def test_a_run_with_a_league_resumes_exactly(changes, tmp_path):
    config = tiny(league={"size": 2, "every": ROLLOUT}, **changes)
    assert not train(config, tmp_path / "parts", listener=stop_at(2 * ROLLOUT)).finished
    train(tmp_path / "parts" / "config.yaml", tmp_path / "parts", resume=True)
    train(config, tmp_path / "whole")
    assert same_tensors(*(tmp_path / run / "checkpoint.safetensors" for run in ("parts", "whole")))


def test_a_zip_of_a_run_with_muon_goes_on_learning(tmp_path):
    config = tiny(observation="map", network=SMALL | {"optimizer": "muon"})
    train(config, tmp_path / "run", callbacks=[CheckpointCallback(20, tmp_path / "zips")])
    envs = mazemage.sb3_vec_env("labyrinth", 16, observation="map")
    model = MaskablePPO.load(next((tmp_path / "zips").iterdir()), envs)
    before = model.policy.network.encoder.layers.detach().clone()
    model.learn(ROLLOUT)
    assert not torch.equal(before, model.policy.network.encoder.layers)


def test_the_stored_sample_still_plays_as_it_was_trained_to(cli):
    sample = Path(__file__).parents[2] / "samples" / "conv.safetensors"
    (row,) = cli("eval", sample, "--against", "explorer", "--games", 200, "--json").json
    assert row["win_rate"] > 0.5


def test_muon_steps_every_direction_of_a_hidden_matrix_about_equally():
    shape = Architecture(**SMALL, optimizer="muon")
    network = Network(shape, GameConfig("labyrinth", {}), "map")
    layers, bias = network.encoder.layers, network.critic.layers[0].bias
    layers.grad = torch.eye(4, 9).expand(2, -1, -1) * torch.tensor([[1], [3], [10], [30]])
    bias.grad = torch.arange(1.0, 9)
    before = layers.detach().clone()
    make_optimizer(network, 0.1).step()
    sizes = (before - layers).diagonal(dim1=1, dim2=2) / (0.1 * 0.3 * 3)
    assert ((sizes > 0.6) & (sizes < 1.3)).all()
    assert torch.allclose(bias, torch.tensor(-0.1), atol=1e-4)


@pytest.mark.parametrize(
    ("game", "fitting"),
    [("labyrinth", "map, map_centred, local, revealed"), ("magia", "map, local, revealed")],
)
def test_an_observation_with_no_layout_is_refused(game, fitting, tmp_path):
    with pytest.raises(mazemage.InputError, match=f'"features" is not.*one of: {fitting}\\.'):
        train({"game": game, "network": {"kind": "conv"}}, tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ({"kind": "conv", "rounds": 3}, 'network.rounds.*"conv" network has no such setting'),
        ({"kind": "conv", "args": {"channels": 3}}, "network.args.*It takes:.*channels"),
        ({"kind": "gru", "memory": 4, "rounds": 3}, "no such setting"),
        ({"kind": "gru"}, 'Give it a "memory"'),
        ({"channels": 8}, '"mlp" network has no such setting'),
        ({"kind": "maze", "optimizer": "muon"}, "no such setting"),
        ({"kind": "cnov"}, 'Did you mean "conv"'),
    ],
)
def test_a_key_that_the_kind_does_not_read_is_refused(network, message):
    with pytest.raises(mazemage.InputError, match=message):
        read_config({"game": "labyrinth", "observation": "map", "network": network})


@pytest.mark.slow
@pytest.mark.parametrize("name", ["labyrinth-map-quick", "labyrinth-local"])
def test_a_shipped_config_learns_from_raw_observations(name, cli, tmp_path):
    changes = ["steps=120000", "ppo.anneal_to=0.5", "evaluation={against: explorer, games: 2}"]
    flags = [word for each in changes for word in ("--set", each)]
    assert cli("train", name, "--out", tmp_path / "run", *flags).code == 0
    last = tmp_path / "run" / "last.safetensors"
    (row,) = cli("eval", last, "--against", "explorer", "--games", 400, "--json").json
    assert row["win_rate"] > 0.4
