"""Sweeps small enough to run in a moment."""

import json

from mazemage.agents.neural.tensor_files import read_tensors

TINY = {
    "game": "labyrinth",
    "options": {"tokens_to_win": 1, "max_turns": 60},
    "steps": 192,
    "envs": 8,
    "network": {"hidden": [8]},
    "ppo": {"n_steps": 8},
    "precision": "float32",
    "evaluation": {"every": 64, "games": 8, "against": "random"},
}


def config_file(folder, **changes):
    (folder / "tiny.yaml").write_text(json.dumps(TINY | changes))
    return folder / "tiny.yaml"


def search_file(folder, space=None, **keys):
    config_file(folder)
    space = space or {"ppo.learning_rate": {"low": 1e-4, "high": 1e-2, "log": True}}
    (folder / "search.yaml").write_text(json.dumps({"base": "tiny.yaml", "search": space} | keys))
    return folder / "search.yaml"


def weights(run):
    return {
        name: each.tobytes() for name, each in read_tensors(run / "last.safetensors")[1].items()
    }


def stage_scores(out, scores):
    """Rewrite what a sweep's first trial scored."""
    state = json.loads((out / "sweep.json").read_text())
    state["trials"][0]["scores"] = scores
    (out / "sweep.json").write_text(json.dumps(state))
