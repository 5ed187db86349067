"""The tutorial notebook runs at a small size, and is stored with its outputs."""

import json
from pathlib import Path

import pytest

NOTEBOOK = Path(__file__).parents[2] / "examples" / "study.ipynb"
CELLS = [cell for cell in json.loads(NOTEBOOK.read_bytes())["cells"] if cell["cell_type"] == "code"]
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


@pytest.mark.slow
def test_its_cells_lead_to_the_table_and_the_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mazemage.common.threads._chosen", 1)
    names = {"__name__": "__main__"}
    for cell in CELLS:
        exec("".join(cell["source"]), names)
        if "parameters" in cell["metadata"].get("tags", []):
            assert SMALL.keys() <= names.keys()
            names |= SMALL
    assert [len(row["runs"]) for row in names["result"].rows] == [3] * 4
    assert len(names["curves"]) == len(names["runs"]) == 12


def test_it_holds_the_outputs_of_one_run_from_the_top():
    assert [cell["execution_count"] for cell in CELLS] == list(range(1, len(CELLS) + 1))
    outputs = [output for cell in CELLS for output in cell["outputs"]]
    assert "error" not in {output["output_type"] for output in outputs}
    assert {"text/html", "image/png"} <= {kind for each in outputs for kind in each.get("data", ())}
