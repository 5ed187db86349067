import numpy as np
import pytest
import torch
from tiny_runs import ROLLOUT, runner_of, tiny

from mazemage.agents.neural.distributions import entropy_of, masked_log_probs, sample
from mazemage.train import train


def collected(**changes):
    """A model that has filled its buffer and learnt nothing yet."""
    model = runner_of(tiny(**changes)).algorithm
    _, callback = model._setup_learn(ROLLOUT)
    model.collect_rollouts(model.env, callback, model.rollout_buffer, model.n_steps)
    return model


NETWORKS = [
    ("features", {}),
    ("map_centred", {}),
    ("map", {"kind": "maze"}),
    ("local", {"memory": 8}),
    ("local", {"kind": "maze", "memory": 2}),
]


@pytest.mark.parametrize(("observation", "network"), NETWORKS)
def test_learning_sees_the_same_policy_that_acted(observation, network):
    """For a recurrent network this holds only if memories are replayed and cleared alike."""
    model = collected(observation=observation, network=network | {"hidden": [16]})
    model.collect_rollouts(model.env, model._init_callback(None), model.rollout_buffer, 8)
    assert model.rollout_buffer.episode_starts.any()
    buffer, (batch,) = model.rollout_buffer, model.rollout.minibatches(ROLLOUT)
    log_probs = batch.outputs.log_softmax(1).gather(1, batch.actions[:, None])[:, 0]
    torch.testing.assert_close(log_probs, batch.take(torch.tensor(buffer.log_probs)))
    values = torch.tensor(buffer.returns - buffer.advantages)
    torch.testing.assert_close(batch.values, batch.take(values))
    assert batch.masks.gather(1, batch.actions[:, None]).all()


def test_gradients_reach_the_memory():
    model = collected(observation="local", network={"kind": "maze", "memory": 2})
    before = model.policy.network.encoder.write.detach().clone()
    model.train()
    assert not torch.equal(before, model.policy.network.encoder.write)


def test_a_game_that_is_cut_off_is_bootstrapped_from_its_value():
    options = {"max_turns": 2, "tokens_to_win": 12}
    trainer = runner_of(tiny(options=options, reward="outcome"))
    with torch.no_grad():
        trainer.network.critic[-1].weight.zero_()
        trainer.network.critic[-1].bias.fill_(2.0)
    model = trainer.algorithm
    model.collect_rollouts(model.env, model._setup_learn(ROLLOUT)[1], model.rollout_buffer, 8)
    buffer = model.rollout_buffer
    assert buffer.episode_starts.any()
    np.testing.assert_allclose(buffer.rewards[:-1], 0.98 * 2 * buffer.episode_starts[1:], atol=1e-6)


@pytest.mark.parametrize("scale", [1.0, 1e9, 3e38])
def test_extreme_logits_and_one_action_masks_give_finite_losses_and_legal_actions(scale):
    logits = (torch.tensor([[1.0, -1, 1], [1, -1, 0], [-1, -1, 1]]) * scale).requires_grad_()
    masks = torch.tensor([[False, True, False], [True, True, True], [True, True, False]])
    log_probs = masked_log_probs(logits, masks)
    loss = entropy_of(log_probs).sum() + log_probs[1, 0]
    loss.backward()
    assert loss.isfinite() and logits.grad.isfinite().all()
    assert log_probs[1, 0] == 0
    for uniform in (0.0, 0.5, 1 - 1e-12):
        actions = sample(log_probs.detach().numpy(), np.full(3, uniform))
        assert masks[range(3), actions].all()


def test_sampling_follows_the_probabilities():
    wanted = np.array([0.2, 0.0, 0.7, 0.1], np.float32)
    log_probs = np.repeat(np.log(wanted + 1e-45)[:, None], 1000, axis=1)
    drawn = sample(log_probs, (np.arange(1000) + 0.5) / 1000)
    np.testing.assert_allclose(np.bincount(drawn) / 1000, wanted, atol=1e-3)


def test_predict_needs_a_mask_and_obeys_it():
    model = collected(observation="local", network={"memory": 4})
    observation = model.env.reset()
    with pytest.raises(ValueError, match="action_masks"):
        model.predict(observation)
    masks = np.eye(5, dtype=bool)[np.arange(16) % 5]
    actions, state = model.predict(observation, action_masks=masks)
    assert actions.tolist() == [row % 5 for row in range(16)]
    _, later = model.predict(observation, state, np.arange(16) < 8, action_masks=masks)
    np.testing.assert_array_equal(later[0][:8], state[0][:8])
    assert not np.allclose(later[0][8:], state[0][8:])
    assert model.predict(observation[0], action_masks=masks[3], deterministic=True)[0] == 3


@pytest.mark.slow
def test_a_short_run_learns_to_beat_greedy(cli, tmp_path):
    config = {"game": "labyrinth", "steps": 200_000, "envs": 256, "ppo": {"batch_size": 512}}
    config["threads"] = 1  # The other cores run other tests.
    train(config | {"evaluation": {"games": 2, "against": "greedy", "every": 1e9}}, tmp_path)
    (row,) = cli("eval", tmp_path, "--against", "greedy", "--games", 400, "--json").json
    assert row["ci95"][0] > 0.6
