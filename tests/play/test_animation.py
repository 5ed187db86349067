import numpy as np
import pytest
from PIL import Image
from terminal import GAMES, finished, positions

import mazemage
from mazemage.envs.core.records import write_record
from mazemage.play import animation
from mazemage.play.animation import record_to_gif


def frame(path, number):
    with Image.open(path) as gif:
        gif.seek(number % gif.n_frames)
        return np.array(gif.convert("RGB"), int)


def wrong_pixels(shown, picture):
    return (abs(shown - picture).max(axis=2) > 40).sum()


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_gif_has_a_true_frame_for_each_move(name, tmp_path):
    game = mazemage.new_game(name, 1)
    pictures = [each.render("rgb_array") for each in positions(game, 5)]
    write_record(tmp_path / "game.json", game.record())
    assert record_to_gif(tmp_path / "game.json", tmp_path / "game.gif") == 6
    for number, picture in enumerate(pictures):
        assert wrong_pixels(frame(tmp_path / "game.gif", number), picture) < 20


def test_a_long_game_is_sampled_from_its_start_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(animation, "MAX_FRAMES", 4)
    game, path = finished("labyrinth"), tmp_path / "game.gif"
    assert record_to_gif(game.record(), path, reveal=True) == 4
    for number, shown in ((0, mazemage.replay(game.record(), 0)), (-1, game)):
        assert wrong_pixels(frame(path, number), shown.render("rgb_array", reveal=True)) < 20
        assert wrong_pixels(frame(path, number), shown.render("rgb_array")) > 1000


def test_a_game_with_no_move_is_one_frame(tmp_path):
    assert record_to_gif(mazemage.new_game("labyrinth", 1).record(), tmp_path / "a.gif") == 1


def test_a_record_that_does_not_fit_writes_nothing(tmp_path):
    record = mazemage.new_game("labyrinth", 1).record() | {"actions": [4]}
    with pytest.raises(mazemage.InputError, match="move 1"):
        record_to_gif(record, tmp_path / "game.gif")
    assert not list(tmp_path.iterdir())
