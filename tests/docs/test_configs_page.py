import re
import runpy
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny_runs import tiny

from mazemage.train import train

DOCS = Path(__file__).parents[2] / "docs"


def test_the_configs_page_is_current():
    written = (DOCS / "configs.md").read_text(encoding="utf-8")
    assert written == runpy.run_path(str(DOCS / "configs.py"))["page"](), (
        "run: python docs/configs.py"
    )


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["ppo", "pqn"])
def test_the_manual_explains_every_logged_metric(algorithm, tmp_path):
    train(
        tiny(
            algorithm=algorithm,
            pqn={"n_steps": 8},
            league={},
            curriculum=[{"opponents": "random", "until": 1}],
        ),
        tmp_path,
    )
    events = EventAccumulator(str(tmp_path / "tensorboard"))
    events.Reload()
    logged = {tag.replace("/greedy", "/NAME") for tag in events.Tags()["scalars"]}
    text = "".join((DOCS / name).read_text("utf-8") for name in ("training.md", "algorithms.md"))
    explained = set(re.findall(r"`(\w+/[\w/]+)`", text))
    assert len(logged) > 10
    assert logged <= explained
