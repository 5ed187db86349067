"""Each example, run from any folder, gives the result that it is there to show."""

import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import mazemage

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run an example as a script, and give its variables and what it printed."""

    def script(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(EXAMPLES / name), run_name="__main__"), capsys.readouterr().out

    return script


def test_every_example_is_named_by_a_test():
    tests = "".join(file.read_text("utf-8") for file in EXAMPLES.with_name("tests").rglob("*.py"))
    assert [file.name for file in EXAMPLES.glob("*.py") if file.name not in tests] == []


def test_stock_maskable_ppo_learns_to_beat_greedy(run):
    """With fewer steps the result depends on the seed, and so on the processor's rounding."""
    found, printed = run("maskable_ppo.py", 300_000, 400)
    rate, low, high = re.search(r"won (\S+) of 400 games .* (\S+) to (\S+)\)", printed).groups()
    assert float(rate) == pytest.approx(found["outcomes"].count(1) / 400, abs=1e-3)
    assert 0.6 < float(low) < float(rate) < float(high)


def test_a_game_on_the_own_board_is_played_to_its_end(run):
    found, printed = run("own_board.py")
    env = found["env"].unwrapped
    view = env.view()
    assert view.options["board"]["name"] in (EXAMPLES / "own_board.yaml").read_text("utf-8")
    assert len(view.winners) == 1
    assert printed.endswith(f"strategist: {'+1' if view.winners == [env.seat] else '-1'}\n")


def test_the_own_heuristic_beats_greedy(run):
    _, printed = run("own_heuristic.py")
    assert int(re.fullmatch(r"won (\d+) of 20 games against greedy\n", printed)[1]) >= 15


def test_the_own_network_is_saved_and_its_reward_charges_for_bumps(run):
    found, _ = run("own_network.py", 1)
    bot = mazemage.load_agent("runs/own-network")
    assert any(isinstance(part, found["SmallCnn"]) for part in bot.network.modules())

    def rewards(name):
        envs = mazemage.sb3_vec_env("labyrinth", 64, reward=name, seed=0)
        envs.reset()
        return np.array([envs.step(envs.action_masks().argmax(1))[1] for _ in range(4)])

    charges = (rewards("shaped") - rewards("careful")).astype(float).round(4)
    assert set(charges.flat) == {0, 0.01}


def test_the_pettingzoo_loop_pays_one_winner_and_two_losers(run):
    found, printed = run("pettingzoo_loop.py")
    rewards = dict(line.split(": ") for line in printed.splitlines())
    (winner,) = found["env"].unwrapped.view().winners
    assert rewards == {f"player_{at}": "+1.0" if at == winner else "-0.5" for at in range(3)}


def test_the_single_file_ppo_scores_three_untrained_networks_like_random_play(run):
    found, printed = run("single_file_ppo.py", 0, 20)
    assert len({network.stem.weight.sum().item() for network in found["networks"]}) == 3
    score = re.search(r"LabyrinthDuelMap +single-file PPO.*? (-?\d\.\d+)", printed)[1]
    assert abs(float(score)) < 0.3, printed
