import numpy as np
import pytest
import torch
from tiny_runs import ROLLOUT, tiny

from mazemage.train import train
from mazemage.train.config import read_config
from mazemage.train.learner import Learner


def learner_of(**changes):
    return Learner(read_config(tiny(**changes)))


def tell(opponents, agent, wins, games):
    opponents.note(np.full(games, agent), np.arange(games) < wins)


def test_a_mix_is_dealt_by_its_weights_into_every_other_seat():
    learner = learner_of(opponents={"random": 3, "greedy": 1}, envs=2000, options={"players": 4})
    casts = learner.games.batches[0].episodes["seat_agents"][:, :4]
    assert ((casts == -1).sum(axis=1) == 1).all()
    assert (casts == 0).sum() / (casts >= 0).sum() == pytest.approx(0.75, abs=0.03)


def test_a_curriculum_moves_on_only_by_win_rate():
    stages = [{"opponents": "random", "until": 0.8}, {"opponents": "greedy", "until": 0.6}]
    opponents = learner_of(curriculum=stages, opponents="explorer").opponents
    tell(opponents, 0, 790, 1000)
    assert opponents.weights().tolist() == [1, 0, 0]
    tell(opponents, 0, 810, 1000)
    assert opponents.weights().tolist() == [0, 1, 0]
    tell(opponents, 0, 1000, 1000)
    assert opponents.stage == 1
    tell(opponents, 1, 600, 1000)
    assert opponents.weights().tolist() == [0, 0, 1]


def test_the_league_favours_those_who_still_win_and_drops_the_weakest():
    learner = learner_of(league={"size": 2})
    opponents = learner.opponents
    assert opponents.weights().tolist() == [1, 0, 0]
    for _ in range(2):
        opponents.add_self(learner.network)
    tell(opponents, 1, 300, 1000)
    tell(opponents, 2, 900, 1000)
    assert opponents.weights()[1] > 10 * opponents.weights()[2] > 0
    with torch.no_grad():
        learner.network.actor[0].bias.fill_(7)
    opponents.add_self(learner.network)
    assert [past.network.actor[0].bias[0].item() for past in opponents.selves] == [0, 7]


def test_past_selves_play_in_training():
    learner = learner_of(league={"size": 1, "share": 1})
    learner.opponents.add_self(learner.network)
    learner.assign_opponents()
    learner.model.learn(8 * ROLLOUT)
    assert set(np.concatenate(learner.model.finished)["opponent"]) == {1}


def test_variants_share_the_envs_by_weight():
    variants = [{"options": {"players": 4}, "weight": 3}, {"options": {"walls": 0}}]
    batches = learner_of(variants=variants, envs=102).games.batches
    found = [(b.size, b.game_config.players, b.game_config.options.walls) for b in batches]
    assert found == [(76, 4, 19), (26, 2, 0)]


def test_solitaire_is_judged_by_its_turns(tmp_path):
    run = train(tiny(game="magia", options={"players": 1, "preset": "short"}), tmp_path)
    assert all(point["turns"] > 10 and not point["win_rate"] for point in run.curve)
