import random

import pytest
from draws import OPTIONS
from staging import SAMPLES, refusal

from mazemage.envs.core.spec import game_spec
from mazemage.envs.labyrinth.options import LabyrinthOptions
from mazemage.envs.magia.options import MagiaOptions


@pytest.mark.parametrize("name", OPTIONS)
def test_options_come_back_the_same_from_their_full_and_their_brief_form(name):
    kind = game_spec(name).options
    assert kind.check({}).in_brief() == {}
    for seed in range(30):
        options = kind.check(OPTIONS[name](random.Random(seed)))
        assert kind.check(options.in_full()) == kind.check(options.in_brief()) == options
        assert options.changed({}) == options


def test_the_brief_form_leaves_out_what_other_options_imply():
    brief = {"players": 3, "preset": "short", "powers": 4}
    assert MagiaOptions.check(MagiaOptions.check(brief).in_full()).in_brief() == brief
    assert [*LabyrinthOptions.check({"maze": SAMPLES / "maze.yaml"}).in_brief()] == ["maze"]


def test_a_change_works_out_again_what_was_only_implied_and_keeps_what_was_chosen():
    options = MagiaOptions.check({"preset": "short", "powers": 3})
    changed = options.changed({"Preset": "normal", "players": 4})
    assert (changed.protections, changed.triangles, changed.powers) == (8, 0, 3)
    assert (len(changed.heroes), changed.max_turns) == (4, 20_000)


def test_new_heroes_bring_their_own_number_of_players():
    assert MagiaOptions.check({"players": 4}).changed({"heroes": "monk"}).players == 1


def test_an_empty_change_restores_the_default():
    options = LabyrinthOptions.check({"maze": SAMPLES / "maze.yaml", "players": 3})
    assert options.changed({"maze": None, "players": None}) == LabyrinthOptions.check({})


def test_a_change_is_checked():
    options = LabyrinthOptions.check({"tokens_to_win": 12})
    assert "use up to 8" in refusal(options.changed, {"players": 3})
    assert 'Did you mean "walls"' in refusal(options.changed, {"wall": 3})
