import json
import os
import shlex
import sys
import threading
from dataclasses import replace
from functools import partial

import pytest
from arenas import FirstLegal, untrained_run
from filelock import FileLock
from ray_cluster import ray_cluster  # noqa: F401

from mazemage.agents.registry import agents_of
from mazemage.common.errors import InputError, whole_number
from mazemage.envs.core.game_config import GameConfig
from mazemage.eval import arena as arena_module
from mazemage.eval.arena import Arena, pairings_for
from mazemage.eval.entrants import Entrant, load_entrants
from mazemage.eval.matches import Match
from mazemage.eval.progress import progress_in
from mazemage.eval.workers import run_jobs

NAMES = ["greedy", "explorer", "cautious"]
SMALL = ("arena", "explorer", "cautious", "--game", "labyrinth", "--games", 20)


@pytest.fixture(scope="module")
def arena():
    return Arena(GameConfig("labyrinth"), load_entrants(NAMES, "labyrinth"), 4200, seed=3)


def play(arena, folder, on_progress=lambda games: None, ray=None):
    with progress_in(folder, arena.plan(), len(arena.pairings), ()) as progress:
        arena.play(progress, on_progress, ray)
        return progress.results


@pytest.fixture(scope="module")
def alone(arena, tmp_path_factory):
    """The results of the arena when this process plays all of it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mazemage.common.threads._chosen", 1)
        return play(arena, tmp_path_factory.mktemp("alone"))


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setattr("mazemage.common.threads._chosen", 2)
    monkeypatch.setattr(arena_module, "_IN_PROCESS_SECONDS", 0)


def test_pairings_seat_every_choice_of_agents():
    assert pairings_for(3, 2) == [(0, 1), (0, 2), (1, 2)]
    assert pairings_for(4, 3) == [(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)]
    assert pairings_for(2, 4) == [(0, 0, 0, 1), (0, 0, 1, 1), (0, 1, 1, 1)]
    with pytest.raises(InputError, match="Enter fewer agents"):
        pairings_for(30, 6)


def test_local_processes_give_the_same_results(arena, alone, two_workers, tmp_path, monkeypatch):
    monkeypatch.delattr(Match, "play")
    assert play(arena, tmp_path) == alone
    assert [results.by_agent.games for results in alone] == [4200] * 3


@pytest.mark.slow
def test_a_ray_cluster_gives_the_same_results(arena, alone, ray_cluster, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.delattr(Match, "play")
    assert play(arena, tmp_path, ray=ray_cluster) == alone


@pytest.mark.slow
def test_ray_gives_results_then_a_jobs_own_error(ray_cluster):  # noqa: F811
    digit = partial(whole_number, name="a digit", least=0, most=9)
    results = run_jobs(digit, [4, 5, 12], workers=1, ray=ray_cluster)
    assert [next(results), next(results)] == [(4, 4), (5, 5)]
    with pytest.raises(InputError, match=r"^a digit must be from 0 to 9, not 12\.$"):
        next(results)


@pytest.mark.slow
def test_a_dead_ray_worker_is_reported_without_a_traceback(ray_cluster):  # noqa: F811
    with pytest.raises(InputError, match="a Ray worker or node died"):
        list(run_jobs(os._exit, [3], workers=1, ray=ray_cluster))


def test_an_agent_that_cannot_be_pickled_plays_in_this_process(two_workers, tmp_path):
    stuck = FirstLegal()
    stuck.lock = threading.Lock()
    entrants = [Entrant("stuck", stuck), *load_entrants(["cautious"], "labyrinth")]
    (results,) = play(Arena(GameConfig("labyrinth"), entrants, 4, 0), tmp_path)
    assert results.by_agent.rate(1).total == 4


def test_an_interrupted_arena_continues_to_the_same_results(arena, alone, tmp_path):
    before, after = [], []

    def interrupt_the_third(games):
        before.append(games)
        if len(before) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(arena, tmp_path, interrupt_the_third)
    assert play(arena, tmp_path, after.append) == alone
    assert sum(before) + sum(after) == 3 * 4200


@pytest.mark.slow
def test_what_is_kept_does_not_grow_with_the_games(tmp_path):
    entrants, sizes = load_entrants(NAMES[1:], "labyrinth"), []
    for games in (3000, 30_000):
        play(Arena(GameConfig("labyrinth"), entrants, games, 0), tmp_path / str(games))
        sizes.append((tmp_path / str(games) / "progress.json").stat().st_size)
    assert sizes[1] < 2 * sizes[0]


@pytest.mark.slow
def test_a_finished_arena_plays_no_more_and_another_is_refused(cli, tmp_path, monkeypatch):
    first = cli(*SMALL, "--out", tmp_path, "--json").json
    assert set(first[0]) >= {"agent", "fair", "rating", "ci95"}
    monkeypatch.delattr(Match, "play")
    again = cli(*SMALL, "--out", tmp_path, "--json")
    assert again.json == first
    assert "20 were played before" in again.err
    other = cli(*SMALL, "--seed", 1, "--set", "walls=3", "--out", tmp_path)
    assert other.code == 2
    assert "These differ: options, seed." in other.err


@pytest.mark.parametrize("change", ["revision", "weights"])
def test_the_games_of_an_earlier_built_in_agent_are_played_again(
    change, cli, tmp_path, monkeypatch
):
    command = "arena", "greedy", "random", "ppo", "--game", "labyrinth", "--games", 8, "--json"
    command += "--set", "max_turns=40", "--threads", 1, "--assume-unchanged"
    first, entries = cli(*command, "--out", tmp_path).json, agents_of("labyrinth")
    other = entries["ppo"].make("memory", "labyrinth")
    other.name = "ppo"
    changes = {"make": lambda *_: other} if change == "weights" else {"revision": 99}
    monkeypatch.setitem(entries, "ppo", replace(entries["ppo"], **changes))
    again = cli(*command, "--out", tmp_path)
    assert "16 stored games are played again: ppo has changed" in again.err
    assert again.json == cli(*command, "--out", tmp_path / "fresh").json
    assert (again.json != first) == (change == "weights")
    assert "played again" not in cli(*command, "--out", tmp_path).err


RETRAINED = """
from pathlib import Path

from mazemage import load_agent

agent = load_agent(Path(__file__).with_name("weights.txt").read_text(), "labyrinth")
"""


@pytest.mark.slow
def test_only_the_games_of_identified_agents_are_reused(cli, tmp_path, monkeypatch):
    (module := tmp_path / "retrained_agent.py").write_text(RETRAINED)
    run = untrained_run(tmp_path / "run", max_turns=60)

    def arena_with(weights, out, *flags):
        (tmp_path / "weights.txt").write_text(weights)
        monkeypatch.delitem(sys.modules, "retrained_agent", raising=False)
        agents = f"{module}:agent", run
        return cli(*SMALL[:2], *agents, *SMALL[3:], "--out", tmp_path / out, "--json", *flags)

    before = arena_with("random", "out").json
    kept = arena_with("random", "out", "--assume-unchanged")
    assert "60 were played before" in kept.err and kept.json == before
    again = arena_with("cautious", "out")
    assert "40 stored games are played again" in again.err and "20 were played before" in again.err
    assert again.json == arena_with("cautious", "fresh").json != before


def test_a_bot_that_a_module_loads_is_not_identified_by_the_modules_file(tmp_path):
    run = untrained_run(tmp_path / "run")
    (module := tmp_path / "loads_a_bot.py").write_text(RETRAINED)
    (tmp_path / "weights.txt").write_text(run)
    texts = ["greedy", run, f"{run}/best.safetensors", f"{module}:agent"]
    entrants = load_entrants(texts, "labyrinth")
    assert [each.is_identified for each in entrants] == [True, True, True, False]


def test_a_plugin_may_have_changed_any_agent_and_is_in_the_recorded_command(cli, tmp_path):
    (plugin := tmp_path / "empty_plugin.py").touch()
    command = *SMALL, "--out", tmp_path / "out", "--plugin", plugin
    cli(*command)
    assert "20 stored games are played again" in cli(*command).err
    recorded = json.loads((tmp_path / "out" / "results.json").read_text())["command"]
    assert shlex.split(recorded)[-2:] == ["--plugin", str(plugin)]


def test_a_bot_that_has_changed_makes_another_arena(tmp_path):
    def arena_with(seed):
        entrants = load_entrants(
            [untrained_run(tmp_path / "run", seed=seed), "cautious"], "labyrinth"
        )
        return Arena(GameConfig("labyrinth"), entrants, 2, 0)

    play(arena_with(0), tmp_path)
    with pytest.raises(InputError, match="These differ: agents"):
        play(arena_with(1), tmp_path)


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:300], lambda text: json.dumps(json.loads(text) | {"pairings": []})],
)
def test_damaged_progress_is_refused(tmp_path, damage):
    small = Arena(GameConfig("labyrinth"), load_entrants(NAMES, "labyrinth"), 2, 0)
    play(small, tmp_path)
    file = tmp_path / "progress.json"
    file.write_text(damage(file.read_text()))
    with pytest.raises(InputError, match="To start afresh"):
        play(small, tmp_path)


def test_somebody_elses_files_are_not_overwritten(cli, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "would be overwritten" in cli(*SMALL, "--out", tmp_path).err
    assert (tmp_path / "report.html").read_text() == "mine"
    assert "cannot be written" in cli(*SMALL, "--out", tmp_path / "report.html").err


def test_two_arenas_cannot_share_a_folder(cli, tmp_path):
    with FileLock(tmp_path / ".lock"):
        assert "another process is working" in cli(*SMALL, "--out", tmp_path).err


def test_bots_must_agree_on_their_options(cli, tmp_path):
    runs = [untrained_run(tmp_path / str(walls), walls=walls) for walls in (3, 4)]
    done = cli("arena", *runs, "--out", tmp_path / "out")
    assert done.code == 2
    assert "--set walls=" in done.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cautious", "--game", "labyrinth"], "two agents or more"),
        (["cautious", "greedy"], "--game labyrinth"),
        (["cautious", "gredy", "--game", "labyrinth"], 'Did you mean "greedy"?'),
        (["--game", "labyrinth", "--games", 0], "--games must be from 1"),
        (["--game", "labyrinth", "--ray", "local"], "HOST:PORT"),
    ],
)
def test_bad_input_is_refused_before_the_folder_is_made(cli, tmp_path, words, message):
    done = cli("arena", *words, "--out", tmp_path / "out")
    assert done.code == 2
    assert message in done.err
    assert not (tmp_path / "out").exists()
