from types import SimpleNamespace

import numpy as np
from safetensors.numpy import load_file

from mazemage.agents.labyrinth.search import train_value_net as training
from mazemage.agents.labyrinth.search.value_net import WEIGHTS_FILE


def test_training_repeats_and_writes_what_the_searchers_read(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_GAMES", ((6, {"walls": 19}),))
    written = []
    for name in ("one", "two"):
        monkeypatch.setattr("sys.argv", ["train_value_net", str(tmp_path / name), "--rounds", "2"])
        training.main()
        written.append(load_file(tmp_path / name))
    shipped = load_file(WEIGHTS_FILE)
    assert written[0].keys() == shipped.keys()
    for layer, weights in written[0].items():
        assert weights.shape == shipped[layer].shape
        assert np.isfinite(weights).all()
        assert (weights == written[1][layer]).all()


def test_the_search_does_not_depend_on_what_its_working_memory_held_before(monkeypatch):
    monkeypatch.setattr(training, "_GAMES", ((4, {"walls": 19}),))
    weights = training.Weights.zeros()
    for layer, values in load_file(WEIGHTS_FILE).items():
        weights[layer] = values
    empty, td_targets = np.empty, []
    for byte in (0x00, 0xFF):

        def dirty(shape, dtype=float, *, byte=byte, **keywords):
            array = empty(shape, dtype, **keywords)
            if array.dtype == training.TurnSearch.dtype:
                array.view(np.uint8)[:] = byte
            return array

        monkeypatch.setattr(training, "np", SimpleNamespace(**vars(np) | {"empty": dirty}))
        td_targets.append(training._play_round(weights, 0).tobytes())
    assert td_targets[0] == td_targets[1]
