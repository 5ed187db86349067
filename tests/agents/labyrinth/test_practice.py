import numpy as np
from safetensors.numpy import load_file

from mazemage.agents.labyrinth import practice
from mazemage.agents.labyrinth.critic import WEIGHTS_FILE


def test_practice_repeats_and_writes_what_the_searchers_read(tmp_path, monkeypatch):
    monkeypatch.setattr(practice, "_GAMES", ((6, {"walls": 19}),))
    written = []
    for name in ("one", "two"):
        monkeypatch.setattr("sys.argv", ["practice", str(tmp_path / name), "--rounds", "2"])
        practice.main()
        written.append(load_file(tmp_path / name))
    shipped = load_file(WEIGHTS_FILE)
    assert written[0].keys() == shipped.keys()
    for layer, weights in written[0].items():
        assert weights.shape == shipped[layer].shape
        assert np.isfinite(weights).all()
        assert (weights == written[1][layer]).all()
