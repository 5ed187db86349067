import json
import sys

import pytest
from exports import saved_bot
from PIL import Image

import mazemage


@pytest.fixture
def record(tmp_path):
    game = mazemage.new_game("labyrinth", seed=1)
    for _ in range(3):
        game.play(game.legal_actions()[0])
    (tmp_path / "game.json").write_text(json.dumps(game.record()))
    return tmp_path / "game.json"


@pytest.mark.slow
def test_a_record_becomes_a_gif_with_a_frame_for_each_position(cli, record, tmp_path):
    plain, revealed = tmp_path / "plain.gif", tmp_path / "revealed.gif"
    assert cli("export", "gif", record, "--out", plain, "--json").json["frames"] == 4
    assert cli("export", "gif", record, "--out", revealed, "--reveal").code == 0
    with Image.open(plain) as gif:
        assert (gif.format, gif.n_frames) == ("GIF", 4)
    assert plain.read_bytes() != revealed.read_bytes()


@pytest.mark.parametrize("kind", ["onnx", "sb3", "minari", "gif"])
def test_nothing_is_overwritten_unasked(kind, cli, record, tmp_path):
    (out := tmp_path / "mine-v0").write_text("mine")
    refused = cli("export", kind, record if kind == "gif" else saved_bot(tmp_path), "--out", out)
    assert refused.code == 2
    assert "already exists" in refused.err
    assert out.read_text() == "mine"


def test_force_replaces_a_file(cli, record, tmp_path):
    (out := tmp_path / "game.gif").write_text("old")
    assert cli("export", "gif", record, "--out", out, "--force").code == 0
    assert out.read_bytes().startswith(b"GIF")


def test_force_never_replaces_what_is_exported(cli, record, tmp_path):
    best = saved_bot(tmp_path).rename(tmp_path / "best.safetensors")
    for kind, source, out in (("gif", record, record), ("sb3", tmp_path, best)):
        before, refused = out.read_bytes(), cli("export", kind, source, "--out", out, "--force")
        assert refused.code == 2
        assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("kind", "module"), [("onnx", "onnxscript"), ("minari", "minari"), ("minari", "h5py")]
)
def test_a_missing_extra_gives_the_install_command(kind, module, cli, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, f"mazemage.export.to_{kind}", raising=False)
    monkeypatch.setitem(sys.modules, module, None)
    refused = cli("export", kind, saved_bot(tmp_path), "--out", tmp_path / "out-v0")
    assert refused.code == 2
    assert f'pip install ".[{kind}]"' in refused.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("onyx ppo", 'Did you mean "onnx"'),
        ("onnx greedy --game labyrinth", "does not play from a network"),
        ("sb3 greedy", "say which game"),
        ("sb3 nowhere.safetensors", "no such file"),
        ("gif nowhere.json", "no such file"),
        ("onnx ppo --seed 0", "--seed means nothing"),
        ("minari greedy --force", "--force means nothing"),
    ],
)
def test_bad_input_is_refused(arguments, message, cli, tmp_path):
    refused = cli("export", *arguments.split(), "--out", tmp_path / "out")
    assert refused.code == 2
    assert message in refused.err
    assert not list(tmp_path.iterdir())
