"""`conv` has no size in its weights."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import CheckpointCallback
from staging import refusal
from tiny_runs import ROLLOUT, runner_of, same_tensors, stop_at, tiny

import mazemage
from mazemage.agents.neural.networks import Architecture, Network
from mazemage.envs.core.game_config import GameConfig
from mazemage.train import train

SMALL = {"kind": "conv", "channels": 4, "layers": 2, "hidden": [8]}
MIXED = [{"options": {"size": size}} for size in (7, 3, 6)]


def at(size):
    return GameConfig("labyrinth", {"size": size})


@pytest.mark.parametrize("observation", ["map", "map_centred", "local"])
def test_the_same_seed_gives_the_same_weights_on_every_size(observation):
    weights = []
    for size in (3, 6, 12):
        torch.manual_seed(0)
        network = Network(Architecture(**SMALL, memory=2), at(size), observation)
        weights.append(torch.nn.utils.parameters_to_vector(network.parameters()))
    assert torch.equal(weights[0], weights[1]) and torch.equal(weights[1], weights[2])


@pytest.mark.parametrize("name", ["ppo", "memory"])
@pytest.mark.parametrize(("size", "games"), [(4, 100), (9, 30)])
def test_a_shipped_bot_plays_other_sizes_well(name, size, games, cli):
    flags = "--game", "labyrinth", "--against", "forgetful", "--set", f"size={size}"
    (row,) = cli("eval", name, *flags, "--games", games, "--json").json
    assert row["win_rate"] > 0.6


def test_a_network_that_depends_on_the_size_is_refused_with_both_named(tmp_path):
    train(tiny(options={"size": 4, "max_turns": 12}, steps=ROLLOUT), tmp_path / "run")
    bot, cause = mazemage.load_agent(str(tmp_path / "run")), "at size 4, so it cannot play size 9"
    assert cause in refusal(bot.choose, mazemage.new_game("labyrinth", size=9))
    larger = tiny(options={"size": 9}, init=str(tmp_path / "run"))
    assert cause in refusal(train, larger, tmp_path / "larger")
    assert "sizes 3 and 6 and 7" in refusal(train, tiny(variants=MIXED), tmp_path / "mixed")
    maze = tiny(options={"size": 9}, observation="map", network={"kind": "maze"})
    assert "size 6 alone, not for size 9" in refusal(train, maze, tmp_path / "maze")


def test_init_carries_a_bot_to_a_larger_board(tmp_path):
    config = {"observation": "local", "network": SMALL | {"memory": 2}, "steps": ROLLOUT}
    train(tiny(options={"size": 3, "max_turns": 12}, **config), tmp_path / "small")
    frozen = {"n_steps": 8, "batch_size": 64, "learning_rate": 1e-12}
    config |= {"init": str(tmp_path / "small"), "ppo": frozen}
    train(tiny(options={"size": 8, "max_turns": 12}, **config), tmp_path / "large")
    small, large = (mazemage.load_agent(str(tmp_path / run)) for run in ("small", "large"))
    assert large.options["size"] == 8
    assert all(map(torch.allclose, small.network.parameters(), large.network.parameters()))


def test_a_mixed_rollout_holds_each_sizes_observations_and_the_bots_outputs():
    options = {"max_turns": 4, "tokens_to_win": 2}
    runner = runner_of(tiny(observation="local", network=SMALL, variants=MIXED, options=options))
    rollout, bot = runner.collector.collect(runner.algorithm.act), runner.bot()
    sizes = rollout.observations[0, :, -1]
    assert sizes.unique_consecutive().tolist() == [7, 3, 6]
    assert (rollout.dones & ~rollout.terminated).any()
    for size in (3, 6, 7):
        network = bot.network_in(at(size))
        own, width = sizes == size, network.observation_size
        for seen, values in (
            (rollout.observations[:, own].flatten(0, 1), rollout.values[:, own].flatten()),
            (
                rollout.next_observations[own & ~rollout.terminated],
                rollout.next_values[own & ~rollout.terminated],
            ),
        ):
            assert (seen[:, -1] == size).all() and not seen[:, width:-1].any()
            assert torch.allclose(network(seen[:, :width], seen[:, :0])[1], values, atol=1e-6)


def test_a_mixed_batch_has_the_memory_and_the_gradient_of_its_sizes_apart():
    mixed = Network(Architecture(**SMALL, memory=2), at(6), "local").for_games([at(5), at(3)])
    observations, memory = torch.zeros(4, mixed.observation_size), torch.zeros(4, mixed.memory_size)
    apart = []
    for row, size in enumerate((5, 3, 3, 5)):
        network, game = mixed.for_games([at(size)]), mazemage.new_game("labyrinth", row, size=size)
        seen, held = torch.tensor(game.observe(0, "local")), torch.rand(network.memory_size)
        observations[row, : len(seen)], observations[row, -1] = seen, size
        memory[row, : len(held)] = held
        apart.append(network(seen[None], held[None]))
    logits, _, after = mixed(observations, memory)
    for row, (_, _, own) in enumerate(apart):
        assert torch.allclose(after[row, : own.numel()], own[0], atol=1e-6)
    weights = list(mixed.encoder.parameters())
    together = torch.autograd.grad(logits.sum(), weights)
    one_by_one = torch.autograd.grad(sum(each[0].sum() for each in apart), weights)
    assert all(torch.allclose(*pair, atol=1e-6) for pair in zip(together, one_by_one, strict=True))


@pytest.mark.parametrize(
    "changes",
    [
        {"observation": "map", "network": SMALL, "imitate": {"agent": "planner", "steps": 384}},
        {"observation": "local", "network": SMALL | {"memory": 2}, "opponents": "memory"},
        {"observation": "local", "network": SMALL | {"memory": 2}, "algorithm": "pqn"},
    ],
)
def test_a_run_on_mixed_sizes_with_a_league_resumes_exactly(changes, tmp_path):
    config = tiny(variants=MIXED, league={"size": 2, "every": ROLLOUT}, **changes)
    if "algorithm" in changes:
        config["pqn"] = config.pop("ppo")
    assert not train(config, tmp_path / "parts", listener=stop_at(2 * ROLLOUT)).finished
    train(tmp_path / "parts" / "config.yaml", tmp_path / "parts", resume=True)
    train(config, tmp_path / "whole")
    assert same_tensors(*(tmp_path / run / "checkpoint.safetensors" for run in ("parts", "whole")))


def test_a_leagues_snapshot_is_the_learners_on_every_size():
    league = {"size": 1, "every": ROLLOUT}
    runner = runner_of(tiny(observation="map", network=SMALL, variants=MIXED, league=league))
    runner.network.encoder.layers.data.fill_(0.25)
    runner.opponents.add_snapshot(runner.network)
    assert (runner.opponents.snapshots[0].network_in(at(7)).encoder.layers == 0.25).all()


def test_a_callbacks_zip_of_a_mixed_run_opens(tmp_path):
    config = tiny(observation="map", network=SMALL, variants=MIXED, steps=ROLLOUT)
    train(config, tmp_path / "run", callbacks=[CheckpointCallback(8, tmp_path / "zips")])
    model = MaskablePPO.load(next((tmp_path / "zips").iterdir()))
    observation = np.append(mazemage.new_game("labyrinth", size=7).observe(0, "map"), 7)
    assert model.predict(observation, action_masks=np.eye(5)[2])[0] == 2


@pytest.mark.slow
def test_an_export_reads_the_size_that_is_set(cli, tmp_path):
    train(tiny(observation="map", network=SMALL, steps=ROLLOUT), tmp_path / "run")
    export = "export", "sb3", tmp_path / "run", "--out", tmp_path / "bot.zip"
    assert "only --set size=N" in cli(*export, "--set", "walls=3").err
    assert cli(*export, "--set", "size=9", "--json").json["options"]["size"] == 9
    game = mazemage.new_game("labyrinth", 0, size=9)
    bot, policy = mazemage.load_agent(str(tmp_path / "run")), MaskablePPO.load(export[-1]).policy
    value = policy.predict_values(torch.tensor(game.observe(None, "map")[None])).item()
    assert value == pytest.approx(bot.policy_and_value(bot.input_for(game))[1][0], abs=1e-5)
