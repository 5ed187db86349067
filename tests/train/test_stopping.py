"""However a run ends, its work is kept."""

import errno
import os
import threading

import numpy as np
import pytest
import torch
import yaml
from stable_baselines3.common.callbacks import StopTrainingOnMaxEpisodes
from tensorboard.summary.writer.record_writer import RecordWriter
from tiny_runs import ROLLOUT, At, logged, same_tensors, stop_at, tiny

import mazemage
from mazemage import InputError, load_agent
from mazemage.train import train

CHECKPOINT = "checkpoint.safetensors"
EVERYTHING = {
    "network": {"hidden": [8], "memory": 4},
    "variants": [{"options": {"players": 3}}, {}],
    "league": {"size": 2, "every": ROLLOUT},
    "imitate": {"agent": "planner", "steps": 2 * ROLLOUT},
}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train(tiny(**EVERYTHING), tmp_path_factory.mktemp("unbroken")).folder


@pytest.mark.slow
@pytest.mark.parametrize("step", [16, ROLLOUT, ROLLOUT + 48, 3 * ROLLOUT + 16, 4 * ROLLOUT])
def test_a_callback_that_stops_leaves_a_bot_and_resumes_as_if_unbroken(step, unbroken, tmp_path):
    stop = At(step, lambda model: False)
    run = train(tiny(**EVERYTHING), tmp_path, callbacks=[stop])
    assert (run.steps, run.finished) == ((step - 1) // ROLLOUT * ROLLOUT, False)
    for name in ("last.safetensors", CHECKPOINT):
        bot = load_agent(tmp_path / name)
        assert bot.manifest.steps == run.steps
        torch.testing.assert_close(bot.network.state_dict(), stop.model.policy.network.state_dict())
    assert train(tiny(**EVERYTHING), tmp_path, resume=True).finished
    assert same_tensors(unbroken / CHECKPOINT, tmp_path / CHECKPOINT)
    curves = [logged(folder) | {"time/steps_per_second": None} for folder in (unbroken, tmp_path)]
    assert curves[0] == curves[1]


def test_stop_training_on_max_episodes_leaves_a_bot_in_the_folder(tmp_path):
    config = tiny(steps=10**9, evaluation={"games": 2})
    run = train(config, tmp_path, callbacks=[StopTrainingOnMaxEpisodes(3)])
    assert load_agent(tmp_path).manifest.steps == run.steps > 0


class FirstLegal:
    def choose(self, view):
        return view.legal_actions()[0]


class Counting:
    """Needs `begin` before `choose`."""

    def begin(self, view, seed):
        self.moves = 0

    def choose(self, view):
        self.moves += 1
        return view.legal_actions()[self.moves % len(view.legal_actions())]


AS_OPPONENT, AS_TEACHER = (
    {"opponents": "mine"},
    {"imitate": {"agent": "mine", "steps": 3 * ROLLOUT}},
)


@pytest.mark.slow
@pytest.mark.parametrize("role", [AS_OPPONENT, AS_TEACHER])
@pytest.mark.parametrize("agent", [FirstLegal, FirstLegal(), Counting, Counting()])
def test_a_run_with_a_users_class_resumes_and_exactly_if_it_keeps_no_state(agent, role, tmp_path):
    config, agents = tiny(**role), {"mine": agent}
    train(config, tmp_path / "parts", agents=agents, listener=stop_at(ROLLOUT))
    assert train(config, tmp_path / "parts", agents=agents, resume=True).finished
    if not hasattr(agent, "begin"):
        train(config, tmp_path / "whole", agents=agents)
        assert same_tensors(tmp_path / "whole" / CHECKPOINT, tmp_path / "parts" / CHECKPOINT)


def explode(*arguments):
    raise ZeroDivisionError("in my code")


class Faulty:
    """Users' code of each kind, which works until `fault` is set."""

    fault = None

    def agent(self, view):
        return self.fault() if self.fault else view.legal_actions()[0]

    def reward(self, transitions):
        return self.fault(len(transitions)) if self.fault else transitions.shaped

    def callback(self, variables, _):
        return self.fault(variables) is not False if self.fault else True


def poison_and_stop(variables):
    variables["self"].policy.network.actor[0].weight.data.fill_(torch.nan)
    return False


FAULTS = [
    ("opponents", explode, "in my code"),
    ("opponents", lambda: [0, 1], '"agent" returned'),
    ("teacher", explode, "in my code"),
    ("teacher", lambda: float("nan"), '"agent" returned "nan"'),
    ("evaluation", explode, "in my code"),
    ("reward", explode, "Faulty.reward.*in my code"),
    ("reward", lambda count: np.zeros((count, 2)), "Faulty.reward.*shape"),
    ("reward", lambda count: np.full(count, np.nan), "Faulty.reward.*nan"),
    ("callback", explode, "in my code"),
    ("callback", lambda variables: variables["rewards"].fill(np.nan), "a reward was NaN"),
    ("callback", poison_and_stop, "a weight turned NaN"),
]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("role", "fault", "message"), FAULTS)
def test_a_fault_in_users_code_keeps_the_last_checkpoint(role, fault, message, tmp_path):
    code, kept = Faulty(), {}
    mazemage.register_reward("faulty", code.reward)
    changes = {
        "opponents": {"opponents": "mine"},
        "teacher": {"imitate": {"agent": "mine", "steps": 4 * ROLLOUT}},
        "evaluation": {"evaluation": {"games": 2, "against": "mine", "every": 2 * ROLLOUT}},
        "reward": {"reward": "faulty"},
    }
    config = tiny(**changes.get(role, {}))
    arguments = {
        "agents": {} if role in ("reward", "callback") else {"mine": code.agent},
        "callbacks": [code.callback] * (role == "callback"),
    }

    def break_after_the_checkpoint(steps, win_rate, point):
        if steps == 3 * ROLLOUT:
            kept.update({file: file.read_bytes() for file in tmp_path.glob("*.safetensors")})
            code.fault = fault

    with pytest.raises((InputError, ZeroDivisionError), match=message):
        train(config, tmp_path, listener=break_after_the_checkpoint, **arguments)
    assert len(kept) == 3
    assert all(file.read_bytes() == content for file, content in kept.items())
    code.fault = None
    assert train(config, tmp_path, resume=True, **arguments).finished


@pytest.mark.slow
@pytest.mark.parametrize("room", [0, 1, 45, -1])
def test_a_full_disk_under_tensorboard_is_one_message(room, cli, tmp_path, monkeypatch):
    """The disk fills as the log opens, in the middle, or at the very last record."""
    (config := tmp_path / "my.yaml").write_text(yaml.safe_dump(tiny()))
    write, written, tracebacks, limit = RecordWriter.write, [], [], np.inf

    def write_if_there_is_room(writer, data):
        if len(written) >= limit:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        written.append(write(writer, data))

    with monkeypatch.context() as patch:
        patch.setattr(RecordWriter, "write", write_if_there_is_room)
        patch.setattr(threading, "excepthook", tracebacks.append)
        train(config, tmp_path / "whole")
        limit = len(written) + room % len(written)
        done = cli("train", config, "--out", tmp_path / "run")
        assert threading.excepthook == tracebacks.append
    assert (done.code, tracebacks) == (2, [])
    assert "tensorboard: cannot be written: No space left on device. Free some space." in done.err
    assert train(config, tmp_path / "run", resume=True).finished
    assert same_tensors(tmp_path / "whole" / CHECKPOINT, tmp_path / "run" / CHECKPOINT)
