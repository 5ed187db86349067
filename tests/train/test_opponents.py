import numpy as np
import pytest
import torch
from tiny_runs import ROLLOUT, runner_of, same_tensors, stop_at, tiny

from mazemage.train import train


def trainer_of(**changes):
    return runner_of(tiny(**changes))


def record(opponents, agent, wins, games):
    opponents.record(np.full(games, agent), np.arange(games) < wins)


def test_a_mix_is_drawn_by_its_weights_into_every_other_seat():
    trainer = trainer_of(opponents={"random": 3, "greedy": 1}, envs=2000, options={"players": 4})
    seat_agents = trainer.collector.env.batches[0].episodes["seat_agents"][:, :4]
    assert ((seat_agents == -1).sum(axis=1) == 1).all()
    assert (seat_agents == 0).sum() / (seat_agents >= 0).sum() == pytest.approx(0.75, abs=0.03)


def test_a_curriculum_moves_on_only_by_win_rate():
    stages = [{"opponents": "random", "until": 0.8}, {"opponents": "greedy", "until": 0.6}]
    opponents = trainer_of(curriculum=stages, opponents="explorer").opponents
    record(opponents, 0, 790, 1000)
    assert opponents.probabilities().tolist() == [1, 0, 0]
    record(opponents, 0, 810, 1000)
    assert opponents.probabilities().tolist() == [0, 1, 0]
    record(opponents, 0, 1000, 1000)
    assert opponents.stage == 1
    record(opponents, 1, 600, 1000)
    assert opponents.probabilities().tolist() == [0, 0, 1]


def test_the_league_favours_those_who_still_win_and_drops_the_weakest():
    trainer = trainer_of(league={"size": 2})
    opponents = trainer.opponents
    assert opponents.probabilities().tolist() == [1, 0, 0]
    for _ in range(2):
        opponents.add_snapshot(trainer.network)
    record(opponents, 1, 300, 1000)
    record(opponents, 2, 900, 1000)
    assert opponents.probabilities()[1] > 10 * opponents.probabilities()[2] > 0
    with torch.no_grad():
        trainer.network.actor[0].bias.fill_(7)
    opponents.add_snapshot(trainer.network)
    assert [each.network.actor[0].bias[0].item() for each in opponents.snapshots] == [0, 7]


def test_snapshots_play_in_training():
    trainer = trainer_of(league={"size": 1, "share": 1})
    trainer.opponents.add_snapshot(trainer.network)
    trainer.assign_opponents()
    trainer.algorithm.learn(8 * ROLLOUT)
    assert set(np.concatenate(trainer.collector.final_results)["opponent"]) == {1}


def test_variants_share_the_envs_by_weight():
    variants = [{"options": {"players": 4}, "weight": 3}, {"options": {"walls": 0}}]
    batches = trainer_of(variants=variants, envs=102).collector.env.batches
    found = [(b.size, b.game_config.players, b.game_config.options.walls) for b in batches]
    assert found == [(76, 4, 19), (26, 2, 0)]


def test_solitaire_is_scored_by_its_turns(tmp_path):
    run = train(tiny(game="magia", options={"players": 1, "preset": "short"}), tmp_path)
    assert all(point["turns"] > 10 and not point["win_rate"] for point in run.curve)


DRAWN = {"draw": {"walls": "3..6", "players": [1, 4], "tokens_to_win": [2, 12]}, "draws": 40}


def test_a_variant_draws_legal_options_by_the_seed():
    def drawn(**changes):
        batches = trainer_of(variants=[DRAWN, {}], envs=160, **changes).collector.env.batches
        assert [batch.size for batch in batches][-1] > 50
        options = (batch.game_config.options for batch in batches[:-1])
        return [(each.walls, each.players, each.tokens_to_win) for each in options]

    first = drawn()
    assert len(first) == 40
    assert {walls for walls, _, _ in first} == {3, 4, 5, 6}
    assert {each[1:] for each in first} == {(1, 2), (1, 12), (4, 2)}
    assert first == drawn() != drawn(seed=1)


def test_a_run_on_drawn_options_resumes_exactly_from_its_own_config(tmp_path):
    config = tiny(variants=[DRAWN, {"draw": {"walls": ["easy", "hard"]}}])
    train(config, tmp_path / "whole")
    train(config, tmp_path / "parts", listener=stop_at(ROLLOUT))
    train(tmp_path / "parts" / "config.yaml", tmp_path / "parts", resume=True)
    assert same_tensors(*(tmp_path / run / "checkpoint.safetensors" for run in ("whole", "parts")))


@pytest.mark.parametrize(
    ("variant", "message"),
    [
        ({"draw": {"walls": 5}}, "cannot be drawn"),
        ({"draw": {"walls": []}}, "cannot be drawn"),
        ({"draw": {"walls": [5]}, "options": {"walls": 5}}, "cannot be drawn"),
        ({"draw": {"walls": "5..26"}}, "25"),
        ({"draw": {"wals": [5]}}, 'Did you mean "walls"'),
        ({"draw": {"players": [2, 9]}}, "players"),
    ],
)
def test_a_value_that_could_never_be_drawn_is_refused(variant, message):
    with pytest.raises(ValueError, match=message):
        trainer_of(variants=[variant])
