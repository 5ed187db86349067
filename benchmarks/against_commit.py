"""Compare this checkout's speed with another commit's, in interleaved rounds on one thread.

python benchmarks/against_commit.py COMMIT [--rounds N] [--only TEXT]

Each side is a process of its own that uses only public names. Time is CPU time.
"""

import argparse
import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from queue import SimpleQueue
from threading import Semaphore, Thread

ROOT = Path(__file__).parents[1]
FOLDERS = ("agents", "common", "configs", "envs", "eval", "play", "train")
IDS = {"labyrinth": "mazemage/MagicLabyrinth-v0", "magia": "mazemage/Magia-v0"}
CONFIGS = ("labyrinth-quick", "MagiaShort", "LabyrinthDuelMap")
SECONDS_A_SPELL = 0.1


def vector_stepper(env):
    """Give a function that steps a batch with random legal actions, and counts steps and time."""
    import numpy as np

    rng, info = np.random.default_rng(0), env.reset(seed=0)[1]

    def step():
        nonlocal info
        actions = (info["action_mask"] * rng.random(info["action_mask"].shape)).argmax(axis=1)
        start = time.process_time()
        info = env.step(actions)[4]
        return env.num_envs, time.process_time() - start

    return step


def looping(step, count=200):
    """Time many calls at once, for steps that are quicker than reading the clock."""

    def steps():
        start = time.process_time()
        for number in range(count):
            step(number)
        return count, time.process_time() - start

    return steps


def single_stepper(env):
    """Step one env. An illegal action is replaced by a random legal one."""
    env.reset(seed=0)
    return looping(lambda number: any(env.step(number % 3)[2:4]) and env.reset())


def aec_stepper(env):
    """Step a PettingZoo env, with an observation for each step."""
    env.reset(seed=0)
    return looping(lambda number: env.reset() if any(env.last()[2:4]) else env.step(number % 3))


def training_stepper(name):
    """Give a function that lets a shipped config's run make one rollout and update."""
    import yaml

    from mazemage.train import train

    config = yaml.safe_load((files("mazemage.configs") / f"{name}.yaml").read_text("utf-8"))
    config |= {"steps": 10**9, "checkpoint_every": 10**9, "evaluation": {"every": 10**9}}
    allowed, reached, folder = Semaphore(0), SimpleQueue(), tempfile.TemporaryDirectory()

    def pause(steps, win_rate, point):
        reached.put(steps)
        allowed.acquire()

    Thread(target=lambda: train(config, folder.name, listener=pause), daemon=True).start()
    rollout = reached.get()

    def step():
        start = time.process_time()
        allowed.release()
        reached.get()
        return rollout, time.process_time() - start

    return step


def subjects():
    """Give each thing to time by its name."""
    import gymnasium as gym

    import mazemage

    found = {}
    for game, env_id in IDS.items():
        found |= {
            f"{game}: `gym.make`": single_stepper(gym.make(env_id, opponent="random")),
            f"{game}: `aec_env`": aec_stepper(mazemage.aec_env(game)),
            f"{game}: `self_play_env`, 1,024": vector_stepper(mazemage.self_play_env(game, 1024)),
        }
        for opponent in ("random", "planner" if game == "labyrinth" else "strategist"):
            env = gym.make_vec(env_id, 1024, opponent=opponent)
            found[f"{game}: `gym.make_vec`, 1,024, against `{opponent}`"] = vector_stepper(env)
    return found | {f"training `{name}`": training_stepper(name) for name in CONFIGS}


def serve():
    """Answer each subject's name on standard input with its steps a second."""
    steppers = subjects()
    print(json.dumps(list(steppers)), flush=True)
    for line in sys.stdin:
        steps = seconds = 0
        while seconds < SECONDS_A_SPELL:
            more, taken = steppers[line.strip()]()
            steps, seconds = steps + more, seconds + taken
        print(steps / seconds, flush=True)


def lay_out(source, folder):
    """Copy a source tree into a folder as the package, and give the variables that import it."""
    package = shutil.copytree(source / "app", folder / "mazemage")
    for name in FOLDERS:
        if (source / name).is_dir():
            shutil.copytree(source / name, package / name)
    return os.environ | {"PYTHONPATH": str(folder)}


@contextmanager
def both_sides(commit):
    """Give the variables that import this checkout, and those that import a commit."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with tarfile.open(fileobj=io.BytesIO(archive)) as members:
            members.extractall(folder / "source", filter="data")
        yield lay_out(ROOT, folder / "ours"), lay_out(folder / "source", folder / "theirs")


def start_side(variables):
    """Start one side's process."""
    variables = variables | {"MAZEMAGE_THREADS": "1"}
    command = [sys.executable, __file__, "--serve"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, env=variables, text=True, **pipes)


def rate(side, name):
    """Have one side play for a spell."""
    print(name, file=side.stdin, flush=True)
    return float(side.stdout.readline())


def main():
    """Print each subject's rate here over its rate at the commit."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--only", default="", help="time the subjects whose name has this text")
    given = parser.parse_args()
    with (
        both_sides(given.commit) as sides,
        start_side(sides[0]) as ours,
        start_side(sides[1]) as theirs,
    ):
        names, _ = (json.loads(side.stdout.readline()) for side in (ours, theirs))
        print(f"| steps a second, here over {given.commit} | median | quartiles |\n|---|---|---|")
        for name in (name for name in names if given.only in name):
            ratios = [rate(ours, name) / rate(theirs, name) for _ in range(given.rounds + 1)]
            low, median, high = statistics.quantiles(ratios[1:])
            print(f"| {name} | {median:.2f}x | {low:.2f} to {high:.2f} |", flush=True)


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main()
