"""Released games, observations, rewards and scripted agents never change."""

import pytest
from frozen import FILES, FOLDER


@pytest.mark.parametrize("file", FILES)
def test_seeded_play_is_as_it_was_released(file):
    assert FILES[file]() == (FOLDER / file).read_text(encoding="utf-8").splitlines()
