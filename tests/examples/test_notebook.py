"""Each notebook runs at a small size, and is stored with its outputs."""

import json
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = {
    "size": {
        "steps": 16,
        "envs": 2,
        "ppo.n_steps": 8,
        "network.layers": 1,
        "max_turns": 2,
        "evaluation": {"against": "explorer", "games": 2},
    },
    "games": 2,
}


def cells_of(notebook):
    cells = json.loads((EXAMPLES / notebook).read_bytes())["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    def notebook(name, parameters):
        monkeypatch.chdir(tmp_path)
        monkeypatch.syspath_prepend(EXAMPLES)
        monkeypatch.setattr("mazemage.common.threads._chosen", 1)
        names = {"__name__": "__main__"}
        for cell in cells_of(name):
            exec("".join(cell["source"]), names)
            if "parameters" in cell["metadata"].get("tags", []):
                assert parameters.keys() <= names.keys()
                names |= parameters
        return names

    return notebook


@pytest.mark.slow
def test_the_study_leads_to_the_table_and_the_figure(run):
    names = run("study.ipynb", SMALL)
    assert [len(row["runs"]) for row in names["result"].rows] == [3] * 4
    assert len(names["curves"]) == len(names["runs"]) == 12


@pytest.mark.slow
def test_twenty_lines_compare_three_memories(run):
    size = {"steps": 32, "envs": 2, "evaluation.games": 20}
    names = run("memories.ipynb", {"size": size, "games": 20})
    sys.modules.pop("own_memory")
    assert sum(len(cell["source"]) for cell in cells_of("memories.ipynb")) <= 20
    assert [len(row["runs"]) for row in names["result"].rows] == [3] * 3
    assert list(names["pairs"]["method"]) == ["lru", "transformer", "transformer"]


@pytest.mark.parametrize("notebook", ["study.ipynb", "memories.ipynb"])
def test_it_holds_the_outputs_of_one_run_from_the_top(notebook):
    cells = cells_of(notebook)
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert "error" not in {output["output_type"] for output in outputs}
    assert {"text/html", "image/png"} <= {kind for each in outputs for kind in each.get("data", ())}
