"""What `Algorithm` and its rollouts promise."""

import copy
import random
from collections import deque, namedtuple

import numpy as np
import pytest
import torch
from tiny_runs import ROLLOUT, logged, same_tensors, stop_at, tiny

import mazemage
from mazemage.agents.neural import parallel
from mazemage.train import algorithms, train

CHECKPOINT = "checkpoint.safetensors"
Step = namedtuple("Step", "observation mask action reward terminated following following_mask")


@pytest.fixture(autouse=True)
def no_algorithms(monkeypatch):
    monkeypatch.setattr(algorithms, "_registered", {})


def config_for(cls, **changes):
    mazemage.register_algorithm("mine", cls)
    return tiny(algorithm="mine", mine={"n_steps": 8, "batch_size": 64}) | changes


def with_update(update, **members):
    return type("Mine", (mazemage.Algorithm,), {"update": update, **members})


def rollouts(folder, *, action_values=False, **changes):
    """Give every field of every rollout of a run that learns nothing."""
    fields = ("observations", "masks", "outputs", "values", "actions", "rewards", "dones")
    fields += ("terminated", "next_values", "next_observations", "next_masks")
    seen, networks = [], []

    def keep(algorithm, rollout):
        networks.append(algorithm.network)
        seen.append({name: getattr(rollout, name) for name in fields})

    train(config_for(with_update(keep, action_values=action_values), **changes), folder)
    return networks[0], {name: torch.cat([each[name] for each in seen]) for name in fields}


class Dqn(mazemage.Algorithm):
    """Has state of every kind, and draws from every global generator."""

    action_values = True

    def __init__(self, network, settings):
        super().__init__(network, settings)
        self.replay, self.targets = deque(maxlen=300), [copy.deepcopy(network)]
        self.scale = torch.nn.Parameter(torch.ones(()))
        self.optimizer = torch.optim.RMSprop([*network.parameters(), self.scale], 1e-3)
        self.schedule = torch.optim.lr_scheduler.LambdaLR(self.optimizer, lambda n: 0.9**n)
        self.rng, self.loss = (
            np.random.default_rng(random.getrandbits(32)),
            torch.nn.functional.mse_loss,
        )
        self.counts = {"updates": 0, 1: (np.float32(0), np.zeros(2, bool), float("inf"))}

    def update(self, rollout):
        columns = rollout.observations, rollout.masks, rollout.actions, rollout.rewards
        columns += rollout.terminated, rollout.next_observations, rollout.next_masks
        self.replay.extend(map(Step, *(each.flatten(0, 1) for each in columns)))
        drawn = random.sample(self.replay, 20 + np.random.randint(9) + self.rng.integers(9))
        batch = Step(*(torch.stack([getattr(s, name) for s in drawn]) for name in Step._fields))
        ahead = self.targets[0].evaluate(batch.following, batch.following_mask)[1].detach()
        values = self.network.evaluate(batch.observation, batch.mask)[0]
        chosen = values.gather(1, batch.action[:, None])[:, 0] * self.scale
        self.optimizer.zero_grad()
        self.loss(chosen, batch.reward + ahead * ~batch.terminated).backward()
        self.optimizer.step()
        self.schedule.step()
        self.counts["updates"] += 1
        self.latest = chosen.detach().bfloat16()
        if self.counts["updates"] % 2 == 0:
            self.targets[0].load_state_dict(self.network.state_dict())
        return {"stored": len(self.replay), "mine/scale": self.scale}


def test_a_replay_buffer_and_all_other_state_is_checkpointed(tmp_path):
    config, before = config_for(Dqn, steps=6 * ROLLOUT), random.getstate()
    whole = train(config, tmp_path / "whole").folder
    train(config, tmp_path / "parts", listener=stop_at(3 * ROLLOUT))
    train(config, tmp_path / "parts", resume=True)
    assert same_tensors(whole / CHECKPOINT, tmp_path / "parts" / CHECKPOINT)
    curves = logged(tmp_path / "parts")
    assert [size for _, size in curves["train/stored"]] == [128, 256, 300, 300, 300, 300]
    assert len({scale for _, scale in curves["mine/scale"]}) == 6
    assert random.getstate() == before


@pytest.mark.parametrize("action_values", [False, True])
def test_a_rollout_bootstraps_at_a_cut_off_and_never_after_a_result(action_values, tmp_path):
    options = {"tokens_to_win": 1, "walls": 0, "max_turns": 4}
    network, steps = rollouts(tmp_path, action_values=action_values, options=options)
    going, ended = ~steps["dones"][:-1], steps["terminated"]
    cut_off = steps["dones"] & ~ended
    assert going.any() and ended.any() and cut_off.any()
    for name in ("observations", "masks", "values"):
        torch.testing.assert_close(steps[f"next_{name}"][:-1][going], steps[name][1:][going])
    assert not steps["next_values"][ended].any()
    last = steps["next_observations"][cut_off]
    assert (last[:, None] != steps["observations"][1:][cut_off[:-1]]).any(2).all()
    torch.testing.assert_close(
        network.evaluate(last, steps["next_masks"][cut_off])[1], steps["next_values"][cut_off]
    )
    assert (steps["outputs"].softmax(2)[~steps["masks"]] == 0).all()
    assert torch.allclose(steps["outputs"].amax(2), steps["values"], atol=1e-6) == action_values


@pytest.mark.parametrize("memory", [0, 4])
@pytest.mark.parametrize("threads", [1, 3])
def test_minibatches_hold_each_step_once_as_it_was_played(memory, threads, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_A_THREAD", 1)
    taken = []

    def compare(algorithm, rollout):
        for batch in rollout.minibatches():
            for name in ("outputs", "values", "masks", "actions"):
                torch.testing.assert_close(getattr(batch, name), batch.take(getattr(rollout, name)))
            taken.append(batch.take(torch.arange(ROLLOUT).reshape(8, 16)))
            batch.values.sum().backward(retain_graph=True)
            batch.outputs.logsumexp(1).sum().backward()
        assert all(each.grad is not None for each in algorithm.network.parameters())

    network = {"hidden": [8], "memory": memory}
    train(config_for(with_update(compare), network=network, threads=threads), tmp_path)
    assert [len(each) for each in taken] == [64] * 8
    assert torch.cat(taken).bincount().tolist() == [4] * ROLLOUT


def test_pqn_regresses_on_lambda_returns(tmp_path):
    pqn, found = algorithms.algorithm_class("pqn"), []

    class Watched(pqn):
        def update(self, rollout):
            returns, lam, gamma = self.lambda_returns(rollout), 0.65, 0.98
            ahead = lam * returns[1:] + (1 - lam) * rollout.outputs[1:].amax(2)
            ahead = torch.where(rollout.dones[:-1], rollout.next_values[:-1], ahead)
            ahead = torch.cat([ahead, rollout.next_values[-1:]])
            torch.testing.assert_close(returns, rollout.rewards + gamma * ahead)
            found.append(rollout.dones.any())
            return super().update(rollout)

    run = train(config_for(Watched), tmp_path).folder
    assert any(found)
    layers = mazemage.load_agent(run).network.modules()
    assert sum(isinstance(each, torch.nn.LayerNorm) for each in layers) == 2


def test_a_bot_with_action_values_samples_epsilon_greedily(tmp_path):
    run = train(tiny(algorithm="pqn", pqn={"n_steps": 8}), tmp_path).folder
    game = mazemage.new_game("labyrinth", 1)
    best, legal = mazemage.load_agent(run).choose(game), game.legal_actions()
    sampling = mazemage.load_agent(run, deterministic=False)
    chosen = [sampling.choose(game) for _ in range(600)]
    assert set(chosen) == set(legal)
    assert chosen.count(best) / 600 == pytest.approx(0.95 + 0.05 / len(legal), abs=0.025)


def holding(value):
    def start(self, network, settings):
        mazemage.Algorithm.__init__(self, network, settings)
        self.held = {"inner": value}

    return with_update(lambda *_: None, __init__=start)


class NeedsASetting(mazemage.Algorithm):
    class Settings(mazemage.Algorithm.Settings):
        width: int

    def update(self, rollout):
        pass


@pytest.mark.parametrize(
    ("cls", "message"),
    [
        (with_update(lambda *_: None, act=lambda self, out, masks: out.argmin(1)), "not legal"),
        (
            with_update(lambda *_: None, act=lambda self, out, masks: out.argmax(1) + 99),
            "not legal",
        ),
        (with_update(lambda *_: None, act=lambda self, out, masks: out), "one whole number"),
        (with_update(lambda self, rollout: rollout.rewards), "dict of single numbers"),
        (with_update(lambda self, rollout: {"all": rollout.rewards}), "dict of single numbers"),
        (
            with_update(lambda self, rollout: setattr(self, "last", rollout)),
            '"algorithm.last" holds',
        ),
        (holding(object()), '"algorithm.held.inner" holds a object, which cannot be saved'),
        (
            with_update(lambda self, _: setattr(self, "late", self.make_optimizer(0.1))),
            "after __init__",
        ),
        (NeedsASetting, '"width" is missing under "mine"'),
    ],
)
def test_a_faulty_algorithm_gets_a_message_and_leaves_no_bot(cls, message, tmp_path):
    with pytest.raises(mazemage.InputError, match=message):
        train(config_for(cls), tmp_path)
    assert not (tmp_path / CHECKPOINT).exists()


def test_callbacks_are_refused_by_an_algorithm_that_would_never_call_them(tmp_path):
    with pytest.raises(mazemage.InputError, match="pass a listener"):
        train(tiny(algorithm="pqn"), tmp_path / "run", callbacks=lambda *_: True)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("name", "cls", "message"),
    [
        ("PPO", Dqn, "built-in"),
        ("league", Dqn, "already has a meaning"),
        ("a.b", Dqn, "letter"),
        ("mine", dict, "subclass of mazemage.Algorithm"),
        ("mine", mazemage.Algorithm, "no update method"),
        ("mine", with_update(print, Settings=dict), "Algorithm.Settings"),
    ],
)
def test_a_bad_registration_is_refused(name, cls, message):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.register_algorithm(name, cls)


def test_another_algorithms_section_is_no_part_of_a_run(tmp_path):
    train(tiny(), tmp_path, listener=stop_at(ROLLOUT))
    assert train(tiny(pqn={"gamma": 0.5}), tmp_path, resume=True).finished
    assert "pqn" not in (tmp_path / "config.yaml").read_text()
    with pytest.raises(mazemage.InputError, match='"algorithm" set to ppo, not pqn'):
        train(tiny(algorithm="pqn"), tmp_path, resume=True)
