"""The trainer's model beside a stock MaskablePPO: each public name works alike or is refused."""

import copy
import inspect
import random
from collections import defaultdict

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable import callbacks as maskable_callbacks
from stable_baselines3.common import callbacks
from stable_baselines3.common.logger import KVWriter, Logger, TensorBoardOutputFormat
from stable_baselines3.common.vec_env import VecMonitor
from tiny_runs import ROLLOUT, At, logged, runner_of, tiny

import mazemage
from mazemage import InputError
from mazemage.common.threads import get_threads
from mazemage.train import train
from mazemage.train.config import read_config

pytestmark = pytest.mark.filterwarnings("ignore:rich is experimental")

ENVS = 16
# One minibatch, so that the order of the samples does not matter.
PPO = {
    "n_steps": 8,
    "batch_size": ROLLOUT,
    "n_epochs": 3,
    "learning_rate": 0.03,
    "ent_coef": 0.01,
    "gamma": 0.98,
    "gae_lambda": 0.6,
}
OPTIONS = {"tokens_to_win": 1, "walls": 3, "max_turns": 6}


def stock_env(envs=ENVS, **keywords):
    arguments = {"reward": "shaped", "opponent": "greedy"} | OPTIONS | keywords
    return VecMonitor(mazemage.sb3_vec_env("labyrinth", envs, **arguments))


class Dumps(KVWriter):
    def __init__(self):
        self.rows = []

    def write(self, key_values, key_excluded, step=0):
        self.rows.append(dict(key_values))


class Pair:
    """Both models with equal weights and games. The stock one repeats the actions of ours."""

    def __init__(self, **settings):
        ppo = PPO | settings
        self.ours = runner_of(tiny(options=OPTIONS, ppo=ppo | {"anneal_to": 1})).algorithm
        self.ours.collector.env.batches[0].reset(np.arange(ENVS))
        env = stock_env()
        env.seed(0)
        shape = {"net_arch": [16], "activation_fn": torch.nn.ReLU}
        self.stock = MaskablePPO("MlpPolicy", env, policy_kwargs=shape, **ppo)
        self.models = self.ours, self.stock
        network, policy = self.ours.policy.network, self.stock.policy
        self.layers = [
            (network.actor[0], policy.mlp_extractor.policy_net[0]),
            (network.actor[2], policy.action_net),
            (network.critic[0], policy.mlp_extractor.value_net[0]),
            (network.critic[2], policy.value_net),
        ]
        for layer, twin in self.layers:
            twin.load_state_dict(layer.state_dict())
        for model in self.models:
            model.set_logger(Logger(None, [Dumps()]))

    def learn(self, steps=ROLLOUT, on_step=lambda variables: None, **keywords):
        actions = []

        def record(variables, _):
            actions.append(torch.tensor(variables["actions"]))
            return on_step(variables) is not False

        def repeat(observations, action_masks):
            chosen = actions.pop(0)
            values, log_probs, _ = self.stock.policy.evaluate_actions(
                observations, chosen, action_masks
            )
            return chosen, values, log_probs

        assert self.ours.learn(steps, record, **keywords) is self.ours
        self.stock.policy.forward = repeat
        self.stock.learn(steps, lambda variables, _: on_step(variables) is not False, **keywords)
        del self.stock.policy.forward
        return self

    def weights(self, side=0):
        layers = (pair[side] for pair in self.layers)
        return torch.cat([each.detach().ravel() for layer in layers for each in layer.parameters()])

    def assert_equal_weights(self):
        torch.testing.assert_close(self.weights(0), self.weights(1), atol=2e-4, rtol=0)


@pytest.fixture(scope="module")
def learnt():
    return Pair().learn()


HYPERPARAMETERS = {
    "learning_rate": 0.01,
    "n_epochs": 1,
    "gamma": 0.5,
    "gae_lambda": 0.99,
    "clip_range": 0.01,
    "clip_range_vf": 0.01,
    "normalize_advantage": False,
    "ent_coef": 1.0,
    "vf_coef": 0.0,
    "max_grad_norm": 1e-4,
    "target_kl": 1e-6,
}


@pytest.mark.parametrize("name", HYPERPARAMETERS)
def test_a_hyperparameter_acts_as_in_stock_from_the_config_and_from_a_callback(name, learnt):
    value = HYPERPARAMETERS[name]
    configured = Pair(**{name: value}).learn()
    configured.assert_equal_weights()
    assert (configured.weights() - learnt.weights()).abs().max() > 2e-3
    changed = Pair().ours
    changed.learn(ROLLOUT, lambda variables, _: setattr(changed, name, value) is None)
    torch.testing.assert_close(changed.policy.state_dict(), configured.ours.policy.state_dict())


@pytest.mark.parametrize("name", ["lr_schedule", "clip_range", "clip_range_vf"])
def test_a_schedule_from_a_callback_acts_as_in_stock(name, learnt):
    def change(variables):
        setattr(variables["self"], name, lambda remaining: 0.01 + remaining)

    pair = Pair().learn(on_step=change)
    pair.assert_equal_weights()
    assert (pair.weights() - learnt.weights()).abs().max() > 2e-3


@pytest.mark.parametrize("size", [None, 32, 50])
def test_batch_size_gives_as_many_gradient_steps_as_in_stock(size):
    pair = Pair().learn(on_step=lambda variables: setattr(variables["self"], "batch_size", size))
    ours, stock = (next(iter(m.policy.optimizer.state.values()))["step"] for m in pair.models)
    assert ours == stock == {None: 3, 32: 12, 50: 9}[size]


def test_a_callbacks_ent_coef_ends_its_annealing(tmp_path):
    train(tiny(), tmp_path, callbacks=At(2 * ROLLOUT, lambda m: setattr(m, "ent_coef", 0.5)))
    first, *rest = (value for _, value in logged(tmp_path)["train/ent_coef"])
    assert first < 0.01
    assert rest == [0.5] * 3


FIXED = (
    *("n_steps", "n_envs", "env", "observation_space", "action_space", "device", "seed"),
    *("policy", "policy_class", "policy_kwargs", "tensorboard_log"),
    *("rollout_buffer", "rollout_buffer_class", "rollout_buffer_kwargs"),
    *("action_noise", "use_sde", "sde_sample_freq"),
)


@pytest.mark.parametrize("name", FIXED)
def test_an_attribute_that_cannot_change_is_refused_by_name(name, learnt):
    before = getattr(learnt.ours, name)
    with pytest.raises(InputError, match=f'setting "{name}" is not possible'):
        setattr(learnt.ours, name, object())
    assert getattr(learnt.ours, name) is before


READ_ALIKE = (
    *("n_steps", "n_envs", "observation_space", "action_space", "device", "num_timesteps"),
    *("tensorboard_log", "action_noise", "use_sde", "sde_sample_freq", "policy_aliases"),
    *("batch_size", "verbose", "ep_success_buffer", "rollout_buffer_kwargs"),
)


@pytest.mark.parametrize("name", READ_ALIKE)
def test_an_attribute_reads_as_in_stock(name, learnt):
    assert getattr(learnt.ours, name) == getattr(learnt.stock, name)


CHECKS = {}


def covers(*names):
    def register(test):
        CHECKS.update(dict.fromkeys(names, test))
        return test

    return register


@covers("train", "collect_rollouts", "rollout_buffer", "logger", "set_logger")
def test_rollouts_updates_and_their_logs_are_those_of_stock():
    pair = Pair().learn(2 * ROLLOUT)
    pair.assert_equal_weights()
    ours, stock = (model.rollout_buffer for model in pair.models)
    assert (ours.pos, ours.full, ours.size()) == (stock.pos, stock.full, stock.size())
    assert ours.episode_starts[0].any() and ours.episode_starts[1:].any()
    np.testing.assert_array_equal(ours.episode_starts, stock.episode_starts)
    np.testing.assert_allclose(ours.rewards, stock.rewards, atol=1e-3)
    samples = []
    for buffer in (ours, stock):
        np.random.seed(0)
        samples.append(list(buffer.get(50)))
    torch.testing.assert_close(*samples, atol=2e-3, rtol=0)
    assert ours.observations.shape[:2] == (8, ENVS)
    ours, stock = (model.logger.name_to_value for model in pair.models)
    # Stock logs the last minibatch's loss and the last epoch's KL; ours are means over the update.
    assert set(stock) <= set(ours)
    for name in set(stock) - {"train/loss", "train/approx_kl"}:
        assert ours[name] == pytest.approx(stock[name], abs=2e-3), name


@covers("ep_info_buffer", "dump_logs", "stats_window_size", "start_time")
@pytest.mark.parametrize("window", [5, 100])
def test_episode_statistics_are_those_of_stock(window):
    pair = Pair(stats_window_size=window).learn(2 * ROLLOUT)
    ours, stock = ([(e["r"], e["l"]) for e in model.ep_info_buffer] for model in pair.models)
    assert len(ours) >= 5
    np.testing.assert_allclose(ours, stock, atol=1e-6)
    ours, stock = (model.logger.output_formats[0].rows[-1] for model in pair.models)
    for name in ("rollout/ep_rew_mean", "rollout/ep_len_mean", "rollout/success_rate"):
        assert ours[name] == pytest.approx(stock[name])
    assert ours["time/total_timesteps"] == stock["time/total_timesteps"]
    assert ours["time/fps"] > 0


def test_callbacks_get_the_locals_of_stock():
    steps = defaultdict(list)
    pair = Pair().learn(on_step=lambda v: steps[v["self"]].append(copy.copy(v)))
    for ours, stock in zip(steps[pair.ours], steps[pair.stock], strict=True):
        # The others are left over from the stock loop's bootstrapping.
        assert set(stock) - set(ours) <= {"idx", "done", "terminal_obs", "terminal_value"}
        assert ours["reports"]["terminated"].shape == (ENVS,)
        for name in ("actions", "dones", "new_obs", "obs_tensor", "action_masks", "n_steps"):
            np.testing.assert_array_equal(ours[name], stock[name], name)
        for name in ("values", "log_probs"):
            torch.testing.assert_close(ours[name], stock[name])
        for own, other in zip(ours["infos"], stock["infos"], strict=True):
            assert own.keys() == other.keys()
            for key in own.keys() - {"episode"}:
                np.testing.assert_array_equal(own[key], other[key], key)
            for key in "rl" if "episode" in own else "":
                assert own["episode"][key] == pytest.approx(other["episode"][key])
    assert any("episode" in info for step in steps[pair.ours] for info in step["infos"])


@pytest.mark.parametrize("name", ["rewards", "new_obs"])
def test_what_a_callback_writes_in_place_counts_as_in_stock(name, learnt):
    pair = Pair().learn(on_step=lambda variables: variables[name].__iadd__(0.5))
    pair.assert_equal_weights()
    assert (pair.weights() - learnt.weights()).abs().max() > 2e-3


@covers("learn", "total_timesteps", "callback", "log_interval", "reset_num_timesteps")
@covers("tb_log_name", "progress_bar")
def test_learn_takes_its_arguments_as_stock_does():
    pair = Pair().learn(ROLLOUT + 1, log_interval=2, tb_log_name="mine", progress_bar=True)
    pair.learn(reset_num_timesteps=False, log_interval=None)
    pair.learn(on_step=lambda variables: False, reset_num_timesteps=False)
    for model in pair.models:
        assert model.num_timesteps == 3 * ROLLOUT + ENVS
        assert len(model.logger.output_formats[0].rows) == 1
        assert model.learn(ROLLOUT).num_timesteps == ROLLOUT


@covers("verbose")
def test_verbose_reports_an_early_stop_as_stock_does(capsys):
    pair = Pair(target_kl=1e-6).learn(on_step=lambda v: setattr(v["self"], "verbose", 1))
    assert len(capsys.readouterr().out.splitlines()) == len(pair.models)


REFUSED_CALLS = {
    "use_masking": lambda model: model.learn(1, use_masking=False, reset_num_timesteps=False),
    "set_env": lambda model: model.set_env(stock_env()),
    "set_random_seed": lambda model: model.set_random_seed(1),
    "env": lambda model: model.collect_rollouts(stock_env(), None, model.rollout_buffer, 8),
    "rollout_buffer": lambda model: model.collect_rollouts(model.env, None, None, 8),
    "n_rollout_steps": lambda m: m.collect_rollouts(m.env, None, m.rollout_buffer, 4),
}


@pytest.mark.parametrize("name", REFUSED_CALLS)
def test_a_call_that_cannot_work_is_refused_by_name(name):
    with pytest.raises(InputError, match=f'"{name}" is not possible'):
        REFUSED_CALLS[name](Pair().ours)


@covers("get_env", "get_vec_normalize_env")
def test_the_env_can_be_read_but_not_driven(learnt):
    env = learnt.ours.get_env()
    assert learnt.ours.get_vec_normalize_env() is learnt.stock.get_vec_normalize_env() is None
    np.testing.assert_array_equal(
        env.env_method("action_masks"), learnt.stock.get_env().env_method("action_masks")
    )
    calls = {"step": [np.zeros(ENVS)], "seed": [1], "set_options": [{}], "set_attr": ["walls", 1]}
    for name, arguments in calls.items():
        with pytest.raises(TypeError, match=f'"{name}" cannot be called'):
            getattr(env, name)(*arguments)


@covers("predict")
def test_predict_gives_the_actions_of_stock(learnt):
    observations, masks = learnt.ours.env.reset(), learnt.ours.env.action_masks()
    for rows in (slice(None), 0):
        arguments = {"deterministic": True, "action_masks": masks[rows]}
        ours, stock = (model.predict(observations[rows], **arguments) for model in learnt.models)
        np.testing.assert_array_equal(ours[0], stock[0], strict=True)
        assert ours[1] is stock[1] is None


@covers("get_parameters", "set_parameters")
def test_parameters_move_between_models(learnt):
    parameters, other = learnt.ours.get_parameters(), Pair()
    assert parameters.keys() == learnt.stock.get_parameters().keys()
    other.ours.set_parameters(copy.deepcopy(parameters))
    assert torch.equal(other.weights(), learnt.weights())


@covers("save", "load")
def test_a_saved_zip_is_a_stock_model_that_predicts_and_learns(learnt, tmp_path):
    learnt.ours.save(tmp_path / "model")
    before = random.getstate()
    for loader in (MaskablePPO, learnt.ours):
        loaded = loader.load(tmp_path / "model.zip", stock_env(4))
        assert type(loaded) is MaskablePPO
        assert random.getstate() == before
        torch.testing.assert_close(loaded.policy.state_dict(), learnt.ours.policy.state_dict())
        assert loaded.learn(32, reset_num_timesteps=False).num_timesteps == ROLLOUT + 32
        weights = (model.policy.network.actor[0].weight for model in (loaded, learnt.ours))
        assert not torch.equal(*weights)
    learnt.ours.policy.save(tmp_path / "policy.pth")
    policy = type(learnt.ours.policy).load(tmp_path / "policy.pth")
    torch.testing.assert_close(policy.state_dict(), learnt.ours.policy.state_dict())


def test_a_recurrent_networks_zip_predicts_and_refuses_to_learn_without_its_memory(tmp_path):
    saver = callbacks.CheckpointCallback(8, str(tmp_path))
    train(tiny(network={"memory": 4}, steps=ROLLOUT), tmp_path / "run", callbacks=saver)
    loaded = MaskablePPO.load(tmp_path / f"rl_model_{ROLLOUT}_steps.zip", stock_env(2))
    _, state = loaded.predict(loaded.env.reset(), action_masks=np.ones((2, 5), bool))
    assert state[0].shape == (2, 4)
    with pytest.raises(InputError, match="recurrent"):
        loaded.learn(16)


def arguments_of(function):
    return {name for name in inspect.signature(function).parameters if name[0] != "_"} - {"self"}


def test_every_public_name_of_maskable_ppo_is_compared(learnt):
    names = {name for name in dir(learnt.stock) if name[0] != "_"}
    for function in (MaskablePPO, MaskablePPO.learn, MaskablePPO.collect_rollouts):
        names |= arguments_of(function)
    compared = {*HYPERPARAMETERS, *FIXED, *READ_ALIKE, *CHECKS, *REFUSED_CALLS, "lr_schedule"}
    assert names == compared


CONSTRUCTOR_ARGUMENTS = {
    **{name: (value, ("ppo", name)) for name, value in HYPERPARAMETERS.items()},
    **{name: (7, ("ppo", name)) for name in ("n_steps", "batch_size", "stats_window_size")},
    "seed": (7, ("seed",)),
    "device": ("auto", ("device",)),
}


@pytest.mark.parametrize("section", ["", "ppo."])
@pytest.mark.parametrize("name", sorted(arguments_of(MaskablePPO)))
def test_each_constructor_argument_is_a_config_key_or_is_refused_with_advice(name, section):
    value, place = CONSTRUCTOR_ARGUMENTS.get(name, ("mine", None))
    config = {"game": "labyrinth", section + name: value}
    if place is None:
        with pytest.raises(InputError, match=f'"{section}{name}" is not read\\. \\w'):
            read_config(config)
        return
    stored = read_config(config).stored()
    assert (stored[place[0]] if len(place) == 1 else stored[place[0]][place[1]]) == value


def evaluating(**keywords):
    return maskable_callbacks.MaskableEvalCallback(
        stock_env(2), eval_freq=4, n_eval_episodes=2, verbose=0, **keywords
    )


def after_evaluating(stop):
    return evaluating(callback_after_eval=stop)


def nothing(variables, _):
    return True


# How to make each of SB3's callbacks, and whether it then stops the run.
STOCK_CALLBACKS = {
    "CallbackList": (lambda _: callbacks.CallbackList([At(16, lambda model: False)]), True),
    "CheckpointCallback": (lambda path: callbacks.CheckpointCallback(8, str(path)), False),
    "ConvertCallback": (lambda _: callbacks.ConvertCallback(nothing), False),
    "EventCallback": (lambda _: callbacks.EventCallback(), False),
    "EveryNTimesteps": (lambda _: callbacks.EveryNTimesteps(200, At(208, lambda m: False)), True),
    "LogEveryNTimesteps": (lambda _: callbacks.LogEveryNTimesteps(100), False),
    "MaskableEvalCallback": (lambda path: evaluating(best_model_save_path=str(path)), False),
    "ProgressBarCallback": (lambda _: callbacks.ProgressBarCallback(), False),
    "StopTrainingOnMaxEpisodes": (lambda _: callbacks.StopTrainingOnMaxEpisodes(1), True),
    "StopTrainingOnNoModelImprovement": (
        lambda _: after_evaluating(callbacks.StopTrainingOnNoModelImprovement(0)),
        True,
    ),
    "StopTrainingOnRewardThreshold": (
        lambda _: evaluating(callback_on_new_best=callbacks.StopTrainingOnRewardThreshold(-9)),
        True,
    ),
}


def test_every_callback_of_sb3_is_tried():
    members = (vars(callbacks) | vars(maskable_callbacks)).items()
    kinds = {n for n, c in members if inspect.isclass(c) and issubclass(c, callbacks.BaseCallback)}
    assert kinds == {*STOCK_CALLBACKS, "BaseCallback", "EvalCallback"}


@pytest.mark.filterwarnings("ignore:.*not of the same type")
@pytest.mark.parametrize("name", STOCK_CALLBACKS)
def test_a_stock_callback_runs_and_leaves_a_bot(name, tmp_path):
    make, stops = STOCK_CALLBACKS[name]
    callback = make(tmp_path)
    run = train(tiny(), tmp_path / "run", callbacks=callback)
    assert run.finished != stops
    assert callback.n_calls * ENVS == callback.num_timesteps >= run.steps
    assert mazemage.load_agent(run.folder / "last.safetensors").manifest.steps == run.steps
    assert bool(list(tmp_path.glob("*.zip"))) == (
        name in ("CheckpointCallback", "MaskableEvalCallback")
    )


@pytest.mark.filterwarnings("ignore:.*not of the same type")
def test_the_eval_callback_that_forgets_the_masks_is_refused(tmp_path):
    with pytest.raises(InputError, match="MaskableEvalCallback"):
        train(tiny(), tmp_path, callbacks=callbacks.EvalCallback(stock_env(2), eval_freq=1))


@pytest.mark.parametrize("form", [lambda c: c, lambda c: [c], lambda c: iter([c])])
def test_callbacks_may_be_one_or_several_and_may_be_functions(form, tmp_path):
    assert train(tiny(), tmp_path, callbacks=form(lambda v, _: v["n_steps"] < 3)).steps == 0


@pytest.mark.parametrize("wrong", [At, [At], 3, ["mine"]])
def test_what_is_no_callback_is_refused(wrong, tmp_path):
    with pytest.raises(InputError, match="is not a callback"):
        train(tiny(), tmp_path / "run", callbacks=wrong)
    assert not (tmp_path / "run").exists()


def test_a_callback_reaches_tensorboard_and_the_model_outlives_the_run(tmp_path):
    def log(model):
        model.logger.record("mine/recorded", 1)
        (output,) = model.logger.output_formats
        assert isinstance(output, TensorBoardOutputFormat)
        output.writer.add_scalar("mine/written", 2, 16)

    callback = At(16, log)
    train(tiny(), tmp_path, callbacks=callback)
    curves = logged(tmp_path)
    assert (curves["mine/recorded"], curves["mine/written"]) == ([(ROLLOUT, 1)], [(16, 2)])
    assert callback.model.learn(ROLLOUT, reset_num_timesteps=False).num_timesteps == 5 * ROLLOUT


def process_state():
    from threadpoolctl import threadpool_info

    pools = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
    generators = random.getstate(), str(np.random.get_state()), torch.get_rng_state().tolist()
    return get_threads(), torch.get_num_threads(), pools, generators


@pytest.mark.parametrize("fails", [False, True])
def test_train_leaves_the_threads_and_generators_of_the_process_as_they_were(fails, tmp_path):
    before, during = process_state(), []

    def look(model):
        during.append((get_threads(), torch.get_num_threads()))
        if fails:
            raise ZeroDivisionError

    try:
        train(tiny(threads=3), tmp_path, callbacks=At(16, look))
    except ZeroDivisionError:
        assert fails
    assert during == [(3, 1)]
    assert process_state() == before
