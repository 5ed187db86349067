"""Make the reference results: a result file for each task, with each script and trained seed.

python benchmarks/reference.py OUT [--tasks TASK...] [--methods METHOD...] [--ray ADDRESS]

A job is one seed on one thread. Each is stored as it ends, and one that OUT holds is not done
again. The package's own files are in eval/shipped, from which docs/tasks.py makes the manual's
tables and figure.
"""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import gymnasium as gym

import mazemage
from mazemage.agents.neural import LAST
from mazemage.eval.score import MIN_GAMES, games_of
from mazemage.eval.scored_runs import read_runs, write_runs
from mazemage.eval.tasks import TASKS
from mazemage.eval.workers import run_jobs
from mazemage.train.config import read_config

SCRIPTS = {
    "labyrinth": ("greedy", "goldfish", "forgetful", "explorer", "cautious", "planner", "oracle"),
    "magia": ("greedy", "strategist", "optimal"),
}
TRAINED = ("ppo", "pqn", "conv", "gru", "mlp", "maskable_ppo")
FIRST_SEVEN = list(TASKS)[:7]
# Without distances these do better. The smallest and the longest task keep more of their own.
FLAT = {"ppo.gamma": 0.9, "ppo.ent_coef": 0.1, "ppo.anneal_to": 0.05}
FLAT_BATCHES = {"envs": 1024, "ppo.batch_size": 2048}
CONV = {"ppo.gamma": 0.95, "ppo.anneal_to": 0.05, "ppo.vf_coef": 12.5}
CONV_BATCHES = {"envs": 256, "ppo.batch_size": 512}
# Those of examples/maskable_ppo.py. With SB3's defaults a run takes hours.
MASKABLE_PPO = {"n_steps": 32, "batch_size": 1024, "n_epochs": 2, "learning_rate": 2e-3}
MASKABLE_PPO |= {"gamma": 0.98, "gae_lambda": 0.8}
MASKABLE_PPO_ENVS, POINTS = 256, 10


def changes_of(task):
    """Give each method that is the task's config with some changes."""
    methods, flat = {"ppo": {}, "pqn": {"algorithm": "pqn"}}, {}
    if task.game == "labyrinth":
        methods["conv"] = {"network.distances": 0, "network.layers": 8} | CONV
        flat = {"precision": "auto", "ppo.vf_coef": 2}
        if task.name != "LabyrinthSolo12Local":
            methods["conv"] |= CONV_BATCHES
            flat |= FLAT | FLAT_BATCHES if task.name != "LabyrinthSolo3Local" else {}
    if task.observation == "local":
        network = {"kind": "gru", "memory": 128, "hidden": [128], "optimizer": "muon"}
        methods["gru"] = flat | {"network": network}
    # Magia's configs are MLPs already, and an MLP reads one size of board.
    is_mlp_task = task.observation == "map" or task.name == "LabyrinthSolo3Local"
    if task.game == "labyrinth" and is_mlp_task and not task.training_options:
        network = {"kind": "mlp", "hidden": [128, 128], "optimizer": "muon"}
        methods["mlp"] = flat | {"network": network}
    return methods


def scored(agent, task, games, folder):
    """Give an agent's entry in a result file."""
    mazemage.score(agent, task.name, games=games, out=folder / "result.json")
    return read_runs(folder / "result.json")[0]


def train_config(task, changes, games, folder):
    """Train and score the last network, which nothing selected."""
    from mazemage.train import train

    config, times = read_config(task.name, changes), []
    # What is compiled or solved once for a machine is not part of a run's time.
    train(read_config(config.stored(), {"steps": 1, "evaluation.games": 1}), folder / "first")
    start = time.process_time()

    def note_time(steps, win_rate, point):
        times.extend([round(time.process_time() - start, 1)] if point else [])

    if not train(config, folder / "run", listener=note_time).finished:
        raise KeyboardInterrupt
    run = scored(folder / "run" / LAST, task, games, folder)
    curve = [point | {"seconds": at} for point, at in zip(run["curve"], times, strict=True)]
    return run | {"curve": curve, "seconds": times[-1]}


def train_maskable_ppo(task, seed, budget, games, folder):
    """Do the same with sb3-contrib's MaskablePPO and its MlpPolicy."""
    from sb3_contrib import MaskablePPO

    env = mazemage.sb3_vec_env(num_envs=MASKABLE_PPO_ENVS, **gym.spec(task.env_id).kwargs)
    # SB3 seeds its envs with seed, seed + 1 and so on, so neighbouring seeds would share games.
    model = MaskablePPO("MlpPolicy", env, seed=seed * env.num_envs, device="cpu", **MASKABLE_PPO)
    few = max(games or read_config(task.name).evaluation.games, MIN_GAMES)
    agent, curve = mazemage.load_agent(model, task.game, deterministic=True), []
    start = time.process_time()
    for point in range(1, POINTS + 1):
        if (missing := budget * point // POINTS - model.num_timesteps) > 0:
            model.learn(missing, reset_num_timesteps=False)
            agent = mazemage.load_agent(model, task.game, deterministic=True)
            (row,) = mazemage.score(agent, task.name, games=few, split="validation").rows
            now = {"steps": model.num_timesteps, "seconds": round(time.process_time() - start, 1)}
            curve.append(
                now | {"score": row["score"], "score_margin": row["ci95"][1] - row["score"]}
            )
    facts = {"seed": seed, "inherited_steps": 0, "within_budget": budget <= task.steps}
    facts |= {"built_in": "nothing", "other_size": False, "curve": curve}
    facts["config"] = MASKABLE_PPO | {"n_envs": env.num_envs, "steps": budget}
    return scored(agent, task, games, folder) | facts | now


def do_job(steps, games, job):
    """Give the entry of a script, or of one seed."""
    (name, method, seed), task = job, TASKS[job[0]]
    with tempfile.TemporaryDirectory() as temporary:
        if seed is None:
            run = scored(method, task, games, Path(temporary)) | {"built_in": "a script"}
        elif method == "maskable_ppo":
            run = train_maskable_ppo(task, seed, steps or task.steps, games, Path(temporary))
        else:
            changes = changes_of(task)[method] | {"seed": seed, "steps": steps or task.steps}
            changes |= {"threads": 1} | ({"evaluation.games": games} if games else {})
            run = train_config(task, changes, games, Path(temporary))
    return run | {"task": name, "method": method, "agent": f"seed {seed}" if seed else method}


def jobs_of(task, methods, seeds):
    """List a task's jobs. A script's has no seed."""
    jobs = [(task.name, script, None) for script in SCRIPTS[task.game] if "scripts" in methods]
    own = [*changes_of(task), *["maskable_ppo"] * (task.name in FIRST_SEVEN)]
    trained = [each for each in own if each in methods]
    return jobs + [(task.name, each, seed) for each in trained for seed in range(1, seeds + 1)]


def stored_runs(file, task, steps, games):
    """Read what has been done, by job. Refuse results for other sizes than these."""
    runs = read_runs(file) if file.exists() else []
    wanted = games_of(task, games), steps or task.steps
    for run in runs:
        if (run["games"], run["config"].get("steps", wanted[1])) != wanted:
            sys.exit(f"{file} holds results for other games or steps. Choose another folder.")
    return {(task.name, run["method"], run["seed"]): run for run in runs}


def count(text):
    """Read a whole number of at least 1."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main():
    """Do the jobs that are missing."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    methods = ("scripts", *TRAINED)
    parser.add_argument("out", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--methods", nargs="+", choices=methods, default=methods)
    parser.add_argument("--seeds", type=count, default=3)
    parser.add_argument("--steps", type=count, help="instead of each task's budget")
    parser.add_argument("--games", type=count, help="instead of each task's own number")
    parser.add_argument("--workers", type=count, help="jobs at once; by default one a core")
    parser.add_argument("--ray", metavar="ADDRESS", help="of a running Ray cluster")
    given = parser.parse_args()
    files = {name: given.out / f"{name}.json" for name in given.tasks}
    done = {t: stored_runs(files[t], TASKS[t], given.steps, given.games) for t in files}
    if not (jobs := [job for t in files for job in jobs_of(TASKS[t], given.methods, given.seeds)]):
        sys.exit("None of these methods is run on these tasks.")
    missing = [job for job in jobs if job not in done[job[0]]]
    work, order = partial(do_job, given.steps, given.games), [*TRAINED, *sum(SCRIPTS.values(), ())]
    finished = run_jobs(work, missing, workers=given.workers, ray=given.ray)
    for number, (job, run) in enumerate(finished, 1):
        runs = done[job[0]] = done[job[0]] | {job: run}
        write_runs(files[job[0]], map(runs.get, sorted(runs, key=lambda j: (order.index(j[1]), j))))
        name = " ".join(str(part) for part in job if part)
        print(f"{number} of {len(missing)}: {name} scores {run['score']:.3f}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except mazemage.InputError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to do the jobs that are left.")
