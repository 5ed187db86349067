"""Users' own agents: functions, classes, objects and modules."""

import multiprocessing
import pickle
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from adapters import GAMES, SHORT, single, started, vector

import mazemage
from mazemage.envs.core.game import views_of

MODULE = """
class Last:
    def choose(self, view):
        return view.legal_actions()[-1]

first = lambda view: view.legal_actions()[0]
"""


def first_legal(view):
    return view.legal_actions()[0]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder, whose modules are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield tmp_path
    for name, module in list(sys.modules.items()):
        places = [vars(module).get("__file__"), vars(module).get("__path__")] if module else []
        if name.startswith(("my_", "user_")) and str(tmp_path) in str(places):
            del sys.modules[name]


@pytest.mark.parametrize("game", GAMES)
def test_a_function_is_handed_a_public_view_and_nothing_else(game):
    handed = []
    agent = mazemage.load_agent(lambda view: handed.append(view) or first_legal(view))
    played = mazemage.new_game(game, 0, **{"maze": {"walls": [[0, 1]]}} if game != "magia" else {})
    before = played.state()
    played.play(agent.choose(played))
    (view,) = handed
    assert type(view) is mazemage.View
    assert view.state() == before != played.state()
    assert "maze" not in view.options
    assert not view._game_config.fixed.tobytes()[8:].strip(b"\0")
    assert views_of(view).public.base is None
    assert not any(hasattr(view, name) for name in ("record", "snapshot", "play", "_batch"))


@pytest.mark.parametrize("as_object", [False, True])
def test_each_game_and_seat_has_its_own_instance_which_is_told_first(as_object):
    players = []

    class Logger:
        def __init__(self):
            self.calls = []

        def begin(self, view, seed):
            players.append(self)
            self.calls.append(("begin", view.player, view.state()["turn"]))

        def choose(self, view):
            self.calls.append(("choose", view.player, view.state()["turn"]))
            return first_legal(view)

    env = vector("labyrinth", 3, players=3, max_turns=6, opponent=Logger() if as_object else Logger)
    env.reset(seed=0)
    for _ in range(20):
        env.step([0] * 3)
    assert len({id(player) for player in players}) == len(players) > 2 * 3 * 2
    for player in players:
        kinds, seats, turns = zip(*player.calls, strict=True)
        assert kinds == ("begin", *["choose"] * (len(kinds) - 1))
        assert len(set(seats)) == 1
        assert list(turns) == sorted(turns)


def test_choose_begins_anew_for_each_game_and_gives_seeds_that_repeat():
    def seeds_given(seed):
        seeds = []

        class Seeded:
            choose = staticmethod(first_legal)

            def begin(self, view, seed):
                seeds.append(seed)

        agent = mazemage.load_agent(Seeded, seed=seed)
        for _ in range(2):
            game = mazemage.new_game("labyrinth", 0, max_turns=4)
            while not game.over:
                game.play(agent.choose(game))
        return seeds

    assert len(set(seeds_given(1))) == len(seeds_given(1)) == 4
    assert seeds_given(1) == seeds_given(1) != seeds_given(2)


def test_an_object_without_begin_is_used_as_it_is():
    class Counter:
        calls = 0

        def choose(self, view):
            self.calls += 1
            return np.array(first_legal(view))

    counter = Counter()
    started("vector", "labyrinth", opponent=counter).play(8)
    assert counter.calls > 8


@pytest.mark.parametrize("returned", [0, 99, -1, None, "right", True, 1.0, [1]])
def test_an_illegal_return_names_the_agent_and_the_legal_actions(returned):
    def stubborn(view):
        return returned

    game = mazemage.new_game("labyrinth", 0, setup={"first": 0})
    with pytest.raises(mazemage.InputError, match=r'"stubborn" returned .*1 \(right\), 2 \(down\)'):
        mazemage.load_agent(stubborn).choose(game)


@pytest.mark.parametrize(("make", "action"), [(single, 0), (vector, [0] * 4)])
def test_after_an_opponent_raises_the_env_asks_for_a_reset(make, action):
    env = make("labyrinth", seat=0, setup={"first": 0}, opponent=lambda view: 1 / 0)
    env.reset(seed=0)
    with pytest.raises(ZeroDivisionError):
        [env.step(action) for _ in range(5)]
    with pytest.raises(gym.error.ResetNeeded):
        env.step(action)


class NeedsDepth:
    choose = staticmethod(first_legal)

    def __init__(self, depth):
        self.depth = depth


class ShortBegin:
    choose = staticmethod(first_legal)

    def begin(self):
        pass


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (lambda: 0, r"function\(view\)"),
        (NeedsDepth, "pass an instance"),
        (ShortBegin, r"begin\(view, seed\)"),
        (dict, "not an agent"),
        (1.5, "not an agent"),
    ],
)
def test_what_could_not_play_is_refused_before_any_game(player, message):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.load_agent(player)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("my_bots.py", "my_bots"),
        ("my_bots.py", "my_bots.py"),
        ("my_package/bots.py", "my_package.bots"),
        ("мои боты/my_bots.py", "мои боты/my_bots.py"),
        ("random.py", "random"),
        ("b.py", "b"),
    ],
)
def test_an_agent_is_imported_from_the_current_folder_or_a_path(folder, file, name):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(MODULE)
    game = mazemage.new_game("labyrinth", 0, setup={"first": 0})
    agents = [mazemage.load_agent(f"{name}:{each}", "labyrinth") for each in ("first", "Last")]
    assert [agent.choose(game) for agent in agents] == [1, 2]
    assert agents[0].name == f"{name}:first"
    assert hasattr(sys.modules["random"], "shuffle")


@pytest.mark.slow
def test_files_of_one_name_stay_apart_even_in_a_spawned_worker(folder):
    agents = []
    for place in (0, -1):
        file = Path(f"version{place}", "my_agent.py")
        file.parent.mkdir()
        file.write_text(f"agent = lambda view: view.legal_actions()[{place}]")
        agents.append(mazemage.load_agent(f"{file}:agent", seed=7))
    game = mazemage.new_game("labyrinth", 0, setup={"first": 0})
    assert pickle.loads(pickle.dumps(agents[0])).seed == 7
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert [pool.apply(agent.choose, [game]) for agent in reversed(agents)] == [2, 1]


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (MODULE, "my_bot:first", 'Did you mean "my_bots"'),
        (MODULE, "my_bot.py:first", 'Did you mean "my_bots.py"'),
        (MODULE, "my_bots.py", "my_bots.py:NAME"),
        (MODULE, "my_bots:frist", 'Did you mean "first"'),
        ("\ndef broken(:", "my_bots:first", r"my_bots\.py, line 2"),
        ("\n\nimport not_installed", "my_bots:first", r"my_bots\.py, line 3.*not_installed"),
    ],
)
def test_a_failed_import_names_its_cause(folder, source, name, message):
    Path("my_bots.py").write_text(source)
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.load_agent(name, "magia")


def test_a_module_agent_is_evaluated_and_played_from_the_command_line(folder, cli):
    Path("my_bots.py").write_text(MODULE)
    short = [f"--set={key}={value}" for key, value in SHORT["labyrinth"].items()]
    command = "eval", "my_bots:Last", "--game", "labyrinth", "--against", "my_bots:first"
    (result,) = cli(*command, "--games", 4, "--json", *short).json
    assert (result["opponent"], result["games"]) == ("my_bots:first", 4)
    played = cli(
        "play", "labyrinth", "--against", "my_bots:first", *short, input="right\ndown\n" * 20
    )
    assert played.code == 0, played.err
    assert "my_bots:first" in played.out


def test_a_loaded_agent_is_kept_as_it_is_unless_a_seed_is_given():
    def choices(agent):
        game = mazemage.new_game("labyrinth", 0, max_turns=20)
        while not game.over:
            game.play(agent.choose(game))
        return game.record()["actions"]

    agent = mazemage.load_agent("random", "labyrinth", seed=3)
    choices(agent)
    assert mazemage.load_agent(agent) is agent
    for seed in (0, 5):
        fresh = mazemage.load_agent("random", "labyrinth", seed=seed)
        assert choices(mazemage.load_agent(agent, seed=seed)) == choices(fresh)
    assert agent.seed == 3
    with pytest.raises(mazemage.InputError, match="seed must be"):
        mazemage.load_agent(agent, seed=-1)
