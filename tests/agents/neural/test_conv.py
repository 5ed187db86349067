from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import CheckpointCallback
from tiny_runs import ROLLOUT, same_tensors, stop_at, tiny

import mazemage
from mazemage.agents.neural.conv import compiled
from mazemage.agents.neural.encoders import Encoder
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


def played(game, observation, steps=12, games=32, **options):
    """Give flat observations and masks after each of some random steps."""
    env = mazemage.self_play_env(game, games, observation=observation, **options)
    info, random = env.reset(seed=1)[1], np.random.default_rng(0)
    for _ in range(steps):
        masks = info["action_mask"]
        observations, *_, info = env.step((random.random(masks.shape) + masks).argmax(1))
        yield observations.reshape(games, -1), info["action_mask"].astype(bool)


def layout_of(game, observation):
    declared = game_spec(game).observation(observation)
    return declared.layout(declared.indexes)


def sequences(game, observation, steps=5, games=6, **options):
    """Give `(steps, games, values)` observations, and where episodes are said to start."""
    seen = [each for each, _ in played(game, observation, steps, games, **options)]
    return torch.tensor(np.stack(seen)), (torch.arange(steps * games) % 7 == 3).view(
        steps, -1
    ) * 1.0


def features_and_gradients(encoder, observations, starts):
    generator = torch.Generator().manual_seed(1)
    memory = torch.rand(starts.shape[1], encoder.memory_size, generator=generator)
    if encoder.memory_size:
        features = encoder.forward_sequence(observations, memory.requires_grad_(), starts)
    else:
        features = encoder(observations[-1], memory)
    total = (features * torch.randn(features.shape, generator=generator)).sum()
    inputs = [*encoder.parameters(), *[memory] * memory.requires_grad]
    return [features.detach(), *torch.autograd.grad(total, inputs)]


@pytest.mark.parametrize(
    ("game", "observation", "options", "shape"),
    [
        ("labyrinth", "map", {}, {"channels": 16, "layers": 8}),
        ("labyrinth", "map", {"size": 3}, {"channels": 3, "layers": 1, "distances": 1}),
        ("labyrinth", "map", {"size": 12}, {"channels": 19, "distances": 3}),
        ("labyrinth", "map_centred", {"players": 1}, {"distances": 2}),
        ("labyrinth", "local", {"players": 4}, {"memory": 3, "distances": 3}),
        ("labyrinth", "local", {"size": 9}, {"memory": 17, "channels": 32}),
        ("magia", "map", {}, {"channels": 5}),
        ("magia", "local", {}, {"memory": 2}),
    ],
)
def test_the_compiled_form_and_its_gradients_are_torchs(
    game, observation, options, shape, monkeypatch
):
    torch.manual_seed(0)
    config = GameConfig(game, options)
    encoder = Network(Architecture(**SMALL | shape), config, observation).encoder
    inputs = sequences(game, observation, **options)
    found = features_and_gradients(encoder, *inputs)
    monkeypatch.setattr(compiled, "can_run", lambda observations: False)
    for own, plain in zip(found, features_and_gradients(encoder, *inputs), strict=True):
        assert (own - plain).norm() < 1e-3 * plain.norm()


@pytest.mark.parametrize("sizes", [[6], [4, 6]])
def test_a_whole_sequence_gives_what_single_steps_do(sizes):
    games = [GameConfig("labyrinth", {"size": size}) for size in sizes]
    shape = Architecture(**SMALL, memory=2, distances=2)
    network = Network(shape, games[0], "local").for_games(games)
    parts, starts = zip(*(sequences("labyrinth", "local", size=n) for n in sizes), strict=True)
    observations = torch.zeros(5, 6 * len(sizes), network.observation_size)
    for at, (size, part) in enumerate(zip(sizes, parts, strict=True)):
        observations[:, at :: len(sizes), -1] = size
        observations[:, at :: len(sizes), : part.shape[2]] = part
    inputs = observations, torch.zeros(6 * len(sizes), network.memory_size), torch.cat(starts, 1)
    by_step = Encoder.forward_sequence(network.encoder, *inputs)
    torch.testing.assert_close(network.encoder.forward_sequence(*inputs), by_step)


def test_distances_follow_a_corridor_through_every_cell():
    layout, shape = layout_of("labyrinth", "map"), Architecture(**SMALL, distances=1)
    encoder = Network(shape, GameConfig("labyrinth", {}), "map").encoder
    observations = torch.zeros(1, 33 * 36)
    walls, (pawn, *_, target) = layout.sides[0], layout.planes[:5]
    for row in range(5):
        shut = slice(1, 6) if row % 2 else slice(0, 5)
        observations[0, walls[2, row, shut]] = observations[0, walls[0, row + 1, shut]] = 1
    observations[0, pawn[0, 0]] = observations[0, target[5, 0]] = 1
    encoder.cost.data = torch.tensor([[1.0, 0]])
    by_side = encoder(observations, observations[:, :0])[0, : encoder.sizes[0]].view(4, -1)
    on_way, near = by_side[1:3, -2:].T
    assert on_way.tolist() == pytest.approx([1, 0], abs=0.01)
    assert near.tolist() == pytest.approx([8 / (8 + 34), 8 / (8 + 24)], rel=1e-4)


@pytest.mark.slow
def test_learnt_distances_play_a_size_that_they_never_saw(tmp_path):
    options = {"players": 1, "size": 4, "walls": "hard", "tokens_to_win": 6}
    network = {"kind": "conv", "hidden": [16], "channels": 8, "layers": 1, "distances": 1}
    config = {"game": "labyrinth", "observation": "map", "options": options, "network": network}
    config |= {"steps": 60_000, "envs": 128, "batch_size": 256, "lr": 0.02, "vf_coef": 12.5}
    run = train(config | {"threads": 1, "evaluation": {"games": 1, "every": 1e9}}, tmp_path).folder
    larger = {"size": 9, "walls": "easy", "tokens_to_win": 3}
    (row,) = mazemage.evaluate(run, games=100, options=larger).rows
    # With no distances it wins one or two. So short a run varies with the processor's rounding.
    assert row["wins"] >= 60


def test_with_distances_a_memory_keeps_what_nothing_overwrites():
    shape = Architecture(**SMALL, memory=2, distances=1)
    network = Network(shape, GameConfig("labyrinth", {}), "local")
    memory, no_news = torch.rand(3, network.memory_size), torch.zeros(3, network.observation_size)
    assert torch.equal(network(no_news, memory)[2], memory)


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
