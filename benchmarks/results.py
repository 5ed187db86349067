"""Make the tables and plots of docs/results.md again, in about ten minutes on two cores.

    python benchmarks/results.py

Every figure comes from `mazemage eval`.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from mazemage.agents.loading import load_agent
from mazemage.agents.registry import agents_of, baselines
from mazemage.common.io.disk import write_file
from mazemage.envs.core.spec import game_spec
from mazemage.eval.report.formatting import label, observes, plus_minus, span
from mazemage.eval.report.plots import draw
from mazemage.study.evaluate import agent_chart

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
SEED = 7001
GAMES, SLOW_GAMES, GRID_GAMES = 20_000, 400, 1000
GRIDS = {"labyrinth": "walls=0,5,10,15,19,22,25", "magia": "preset=short,normal,rules"}


def built_in(game):
    """Name a game's agents, but not a champion that is another of them under a second name."""
    makers = [entry.make for entry in agents_of(game).values()]
    is_twin = "champion" in agents_of(game) and makers.count(agents_of(game)["champion"].make) > 1
    return [name for name in agents_of(game) if not (is_twin and name == "champion")]


def is_slow(name, game):
    """Tell whether an agent searches for milliseconds a move."""
    return getattr(load_agent(name, game), "slow", False)


def table(heads, rows):
    """Lay out a Markdown table whose first column is text."""
    rule = ["---", *["--:"] * (len(heads) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heads, rule, *rows))


def win_table(rows):
    """Tabulate win rates."""
    cells = [
        [label(f"`{row['opponent']}`", row["opponent_fair"])]
        + [f"{row[key]:,}" for key in ("games", "unfinished")]
        + [f"{row['win_rate']:.3f}", span(row["ci95"])]
        for row in rows
    ]
    return table(["opponent", "games", "unfinished", "win rate", "95% interval"], cells)


def regret_table(rows):
    """Tabulate regret, under a line that gives the optimum."""
    first = rows[0]["regret"]
    cells = [
        [f"`{row['agent']}`"]
        + [plus_minus(row["regret"][key]) for key in ("turns", "lost")]
        + [f"{lost['mean']:z.1f}" for lost in row["regret"]["by_decision"].values()]
        + [f"{row['regret']['unfinished']:,}"]
        for row in rows
    ]
    games, optimum = first["games"], first["optimum"]
    intro = f"Over {games:,} solitaire games each, where optimal play takes {optimum:.1f} turns:"
    heads = ["agent", "turns", "turns lost", *first["by_decision"], "unfinished"]
    return f"{intro}\n\n{table(heads, cells)}"


class Figures:
    """Runs `mazemage eval`."""

    def __init__(self, agent, share):
        self.agent, self.share = agent, share

    def run(self, agent, game, games, *more):
        """Give the rows of one command."""
        count = max(round(games * self.share), 2)
        words = ["eval", agent, "--game", game, "--games", str(count), "--seed", str(SEED), *more]
        print(shlex.join(["mazemage", *words]), flush=True)
        done = subprocess.run(
            [sys.executable, "-m", "mazemage", *words, "--json"], capture_output=True
        )
        if done.returncode:
            sys.exit(done.stderr.decode())
        return json.loads(done.stdout)

    def opponents(self, game):
        """Play every other built-in agent."""
        names = [name for name in built_in(game) if name != self.agent]
        slow = [name for name in names if is_slow(name, game)]
        quick = ",".join(name for name in names if name not in slow)
        rows = self.run(self.agent, game, GAMES, "--against", quick)
        if slow:
            rows += self.run(self.agent, game, SLOW_GAMES, "--against", ",".join(slow))
        return sorted(rows, key=lambda row: names.index(row["opponent"]))

    def blocks(self, game, folder):
        """Give the parts of the page that are about one game, and write its plot."""
        rows = self.opponents(game)
        brief = game_spec(game).options.check(rows[0]["options"]).in_brief()
        changes = [f"{key}={value}" for key, value in brief.items()]
        options = ", ".join(f"`{change}`" for change in changes) or "the default options"
        about = f", which observes {observes(rows[0])}" if rows[0]["observation"] else ""
        blocks = {game: f"`{self.agent}`{about}, with {options}:\n\n{win_table(rows)}"}
        others = [name for name in baselines(game) if name != self.agent]
        if "regret" in rows[0]:
            alone = [word for change in [*changes, "players=1"] for word in ("--set", change)]
            with_regret = [self.run(name, game, 1000, *alone)[0] for name in others]
            blocks[f"{game} regret"] = regret_table([*with_regret, rows[0]])
        against = ",".join(others[-2:])
        grid = self.run(self.agent, game, GRID_GAMES, "--against", against, "--grid", GRIDS[game])
        write_file(folder / "images" / f"results-{game}.svg", draw(agent_chart(grid)).svg())
        return blocks


def main():
    """Replace what lies between each pair of marks in the page."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="ppo", help="a built-in agent of both games")
    parser.add_argument("--page", type=Path, default=PAGE)
    parser.add_argument("--share", type=float, default=1.0, help="scales the numbers of games")
    given = parser.parse_args()
    figures, blocks = Figures(given.agent, given.share), {}
    for game in GRIDS:
        blocks |= figures.blocks(game, given.page.parent)
    marked = re.compile(r"(<!-- made: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
    page = given.page.read_text(encoding="utf-8")
    write_file(given.page, marked.sub(lambda at: f"{at[1]}\n{blocks[at[2]]}\n\n{at[3]}", page))


if __name__ == "__main__":
    main()
