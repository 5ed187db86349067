"""Make the reference results of docs/tasks.md: scripts, ceilings, floors and trained networks.

python benchmarks/reference.py OUT [--tasks TASK...] [--methods METHOD...] [--ray ADDRESS]

Each finished job is kept in the folder OUT and is not done again. A job has one thread.
OUT also gets results.md, results.json and, if anything was trained, curves.svg.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import gymnasium as gym

import mazemage
from mazemage.common.io.disk import write_file
from mazemage.configs import config_path
from mazemage.eval.report.plots import MUTED, WIDE, Plot, legend, line_style, styled
from mazemage.eval.score import MIN_GAMES, games_of, mean_row, method_row
from mazemage.eval.tasks import TASKS
from mazemage.eval.workers import run_jobs
from mazemage.train.config import read_config

SCRIPTS = {
    "labyrinth": ("greedy", "goldfish", "forgetful", "explorer", "cautious", "planner", "oracle"),
    "magia": ("greedy", "strategist", "optimal"),
}
METHODS = ("scripts", "maskable_ppo", "no_memory", "config")
PLAY = {"likeliest": True, "sampled": False}
# Those of examples/maskable_ppo.py. With SB3's defaults a run takes hours.
MASKABLE_PPO_ENVS = 256
MASKABLE_PPO = {
    **{"n_steps": 32, "batch_size": 1024, "n_epochs": 2},
    **{"learning_rate": 2e-3, "gamma": 0.98, "gae_lambda": 0.8},
}


def train_config(task, seed, stops, changes):
    """Train the task's shipped config, and yield its latest bot at each of the step counts."""
    from mazemage.train import train

    changes = changes | {"seed": seed, "steps": stops[-1], "threads": 1}
    config = read_config(config_path(task.name), changes)
    with tempfile.TemporaryDirectory() as folder:
        run, steps = Path(folder) / "run", 0
        for stop in stops:
            if steps < stop:
                listener = partial(lambda stop, steps, *_: steps < stop, stop)
                steps = train(config, run, resume=run.exists(), listener=listener).steps
                if steps < stop:
                    raise KeyboardInterrupt
                yield steps, run / "last.safetensors"


def train_maskable_ppo(task, seed, stops):
    """Do the same with sb3-contrib's MaskablePPO and its MlpPolicy."""
    from sb3_contrib import MaskablePPO

    env = mazemage.sb3_vec_env(num_envs=MASKABLE_PPO_ENVS, **gym.spec(task.env_id).kwargs)
    # SB3 seeds its envs with seed, seed + 1 and so on, so neighbouring seeds would share games.
    model = MaskablePPO(
        "MlpPolicy", env, seed=seed * MASKABLE_PPO_ENVS, device="cpu", **MASKABLE_PPO
    )
    for stop in stops:
        if model.num_timesteps < stop:
            model.learn(stop - model.num_timesteps, reset_num_timesteps=False)
            yield model.num_timesteps, model


TRAINERS = {
    "maskable_ppo": train_maskable_ppo,
    "no_memory": partial(train_config, changes={"network.memory": 0}),
    "config": partial(train_config, changes={}),
}


def scored(agent, task, games):
    """Give an agent's one row."""
    return mazemage.score(agent, task.name, games=games).rows[0]


def do_job(settings, job):
    """Score a script, or train one seed and score its last network, which nothing selected."""
    task, method, seed = TASKS[job[0]], *job[1:]
    games = games_of(task, settings["games"])
    if method not in TRAINERS:
        return {"rows": {"": scored(method, task, games)}}
    budget, points = settings["steps"] or task.steps, settings["points"]
    stops = [-(-budget * point // points) for point in range(1, points + 1)]
    curve, seconds, start = [], 0.0, time.process_time()
    for steps, network in TRAINERS[method](task, seed, stops):
        seconds += time.process_time() - start
        agents = {
            play: mazemage.load_agent(network, task.game, deterministic=choice)
            for play, choice in PLAY.items()
        }
        few = max(games // 10, MIN_GAMES)
        scores = {play: scored(agent, task, few)["score"] for play, agent in agents.items()}
        curve.append({"steps": steps, "cpu_seconds": seconds, **scores})
        start = time.process_time()
    facts = {"agent": f"{task.name} seed {seed}", "steps": steps}
    rows = {play: scored(agent, task, games) | facts for play, agent in agents.items()}
    scoring_seconds = (time.process_time() - start) / len(rows)
    return {"rows": rows, "curve": curve, "scoring_cpu_seconds": scoring_seconds}


def jobs_of(task, methods, seeds):
    """List a task's jobs. A script's has no seed."""
    jobs = [(task.name, script, None) for script in SCRIPTS[task.game] if "scripts" in methods]
    has_memory = read_config(config_path(task.name)).network.memory
    trained = [each for each in TRAINERS if each in methods and (each != "no_memory" or has_memory)]
    return jobs + [(task.name, each, seed) for each in trained for seed in range(1, seeds + 1)]


def file_of(out, job):
    """Give where a job's result is kept."""
    return out / "jobs" / f"{'-'.join(str(part) for part in job if part)}.json"


def summary_rows(done):
    """Give a row for each method, way to play and task, then each one's mean over all tasks."""
    runs = defaultdict(lambda: defaultdict(list))
    for (task, method, _), result in sorted(done.items(), key=lambda item: "curve" in item[1]):
        for play, row in result["rows"].items():
            runs[f"{method}, {play}" if play else method][task].append(row)
    rows = []
    for name, by_task in runs.items():
        own = [method_row(seeds, name) for seeds in by_task.values()]
        rows += [*own, mean_row(own)] if len(own) == len(TASKS) else own
    return rows


def markdown(rows):
    """Give a table for each game, with a column for each task, and one of the means."""
    tables = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        name = f"`{row['agent']}`" + " (unfair)" * (not row["fair"])
        game = TASKS[row["task"]].game if row["task"] in TASKS else None
        tables[game][name][row["task"]] = (
            f"{row['score']:z.3f} ± {row['ci95'][1] - row['score']:.3f}"
        )
    lines = []
    for game in sorted(tables, key=lambda game: game is None):
        tasks = list(dict.fromkeys(task for cells in tables[game].values() for task in cells))
        lines += [f"| agent | {' | '.join(f'`{task}`' for task in tasks)} |"]
        lines += ["|---" * (len(tasks) + 1) + "|"]
        for name, cells in tables[game].items():
            lines.append(f"| {name} | {' | '.join(cells.get(task, '') for task in tasks)} |")
        lines.append("")
    return "\n".join(lines)


@styled()
def curves(trained):
    """Draw each run's score in training, with a panel for each task."""
    tasks = list(dict.fromkeys(task for task, _, _ in trained))
    columns = min(len(tasks), 4)
    rows = -(-len(tasks) // columns)
    figure, lines = Plot((WIDE, 0.5 + 2.6 * rows)), {}
    panels = {
        task: figure.add_subplot(rows, columns, at + 1, title=task, xlabel="million steps")
        for at, task in enumerate(tasks)
    }
    for axes in list(panels.values())[::columns]:
        axes.set_ylabel("score")
    for axes in panels.values():
        axes.axhline(1, color=MUTED, linewidth=1)
    for (task, method, _), result in trained.items():
        steps = [point["steps"] / 1e6 for point in result["curve"]]
        for play, dashes in zip(PLAY, ("-", ":"), strict=True):
            style = line_style(list(TRAINERS).index(method)) | {"linestyle": dashes}
            scores = [point[play] for point in result["curve"]]
            (lines[f"{method}, {play}"],) = panels[task].plot(steps, scores, **style)
    legend(figure, lines, 3)
    return figure


def count(text):
    """Read a whole number of at least 1."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments():
    """Read the command line."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--seeds", type=count, default=3)
    parser.add_argument("--points", type=count, default=5, help="on each curve")
    parser.add_argument("--steps", type=count, help="instead of each task's budget")
    parser.add_argument("--games", type=count, help="instead of each task's own number")
    parser.add_argument("--workers", type=count, help="jobs at once; by default one a core")
    parser.add_argument("--ray", metavar="ADDRESS", help="of a running Ray cluster")
    return parser.parse_args()


def main():
    """Do the jobs that are missing, and write the results."""
    arguments = parse_arguments()
    out, tasks = arguments.out, [task for task in TASKS.values() if task.name in arguments.tasks]
    settings = {key: vars(arguments)[key] for key in ("steps", "games", "points")}
    games_of(tasks[0], arguments.games)
    jobs = [job for task in tasks for job in jobs_of(task, arguments.methods, arguments.seeds)]
    if not jobs:
        sys.exit("no_memory applies only to a task whose config has a memory.")
    stored = out / "settings.json"
    if stored.exists() and (earlier := json.loads(stored.read_bytes())) != settings:
        sys.exit(f"{out} holds results for other settings: {earlier}. Choose another folder.")
    (out / "jobs").mkdir(parents=True, exist_ok=True)
    write_file(stored, json.dumps(settings))

    missing = [job for job in jobs if not file_of(out, job).exists()]
    work, where = partial(do_job, settings), {"workers": arguments.workers, "ray": arguments.ray}
    for number, (job, result) in enumerate(run_jobs(work, missing, **where), 1):
        write_file(file_of(out, job), json.dumps(result))
        print(f"{number} of {len(missing)}: {file_of(out, job).stem}", file=sys.stderr)

    done = {job: json.loads(file_of(out, job).read_bytes()) for job in jobs}
    rows = summary_rows(done)
    write_file(out / "results.json", json.dumps(rows, indent=2))
    write_file(out / "results.md", markdown(rows))
    if trained := {job: result for job, result in done.items() if "curve" in result}:
        write_file(out / "curves.svg", curves(trained).svg())
    print(markdown(rows))


if __name__ == "__main__":
    try:
        main()
    except mazemage.InputError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to do the jobs that are left.")
