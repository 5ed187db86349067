"""Writes configs.md from the keys that the trainer declares: python docs/configs.py."""

import json
from pathlib import Path

from pydantic import BaseModel

from mazemage import Algorithm
from mazemage.agents.neural.networks import Architecture
from mazemage.train.algorithms import algorithm_class
from mazemage.train.config import (
    Config,
    CurriculumStage,
    Evaluation,
    Imitation,
    League,
)
from mazemage.train.variants import Variant

PAGE = Path(__file__).with_suffix(".md")
OPENING = """\
# Configs

<!-- Written by `python docs/configs.py`. Edit the keys in train/, not this page. -->

A config is a YAML file in which only `game` is required. `mazemage list` names the shipped
configs, and each run's `config.yaml` contains the values of all keys.

```yaml
# my-run.yaml
game: labyrinth
options: {walls: hard}
steps: 2e6
curriculum:
  - {opponents: greedy, until: 0.8}
opponents: {cautious: 1, planner: 2}
league: {size: 4}
ppo: {learning_rate: 1e-3}
```

```sh
mazemage train my-run.yaml --out runs/mine --set seed=3 --set ppo.gamma=0.99 --set players=3
```

`--set` takes a dotted key, or the name of a [game option](rules.md). An opponent is a
[built-in agent](agents.md), or the path of a run or a bot.

## Keys from SB3 and RL Zoo

These forms are read too, in a file and in `--set`. Giving one setting in two forms is an error.

| written | read as |
|---|---|
| a dotted key, such as `ppo.gamma: 0.9` | `ppo: {gamma: 0.9}` |
| a top-level key of the algorithm, `network` or the game's options | that key in its section |
| `n_timesteps`, `total_timesteps`, `timesteps` | `steps` |
| `n_envs`, `num_envs` | `envs` |
| `opponent` | `opponents` |
| `lr` | the algorithm's `learning_rate` |
| `policy: MlpPolicy`, `policy: CnnPolicy` | `network.kind`: `mlp`, `conv` |
| `net_arch` as a list, also under `policy_kwargs` | `network.hidden` |
| `n_eval_episodes`, `eval_episodes`; `against` | `evaluation.games`; `evaluation.against` |
| `normalize: false`, `use_sde: false` | nothing, as both are always off |

Other SB3 keys are refused with the key to use instead. So is a schedule such as `lin_3e-4`: write
`learning_rate: 3e-4` and `anneal_to: 0`, which anneals `ent_coef` too.
"""
SECTIONS = {
    "Top level": Config,
    "Every algorithm's section": Algorithm.Settings,
    "`ppo`": algorithm_class("ppo").Settings,
    "`pqn`": algorithm_class("pqn").Settings,
    "`network`": Architecture,
    "`evaluation`": Evaluation,
    "`league`": League,
    "`imitate`": Imitation,
    "Each entry of `curriculum`": CurriculumStage,
    "Each entry of `variants`": Variant,
}


def default_of(field):
    """Spell a key's default as a config would."""
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True, validated_data={})
    if isinstance(value, BaseModel):
        return "see below"
    if value in (None, [], {}):
        return "-"
    is_large = isinstance(value, int) and value >= 10_000
    return f"`{value:_}`" if is_large else f"`{json.dumps(value).strip(chr(34))}`"


def page():
    """Give the whole page."""
    lines = [OPENING]
    for title, model in SECTIONS.items():
        lines += [f"## {title}", "", "| key | default | meaning |", "|---|---|---|"]
        for name, field in model.model_fields.items():
            if (
                name in getattr(model.__base__, "model_fields", {})
                and model is not Algorithm.Settings
            ):
                continue
            meaning = " ".join(field.description.split())
            lines.append(f"| `{name}` | {default_of(field)} | {meaning} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
