"""Make the tables and plots of docs/results.md again, in about ten minutes on two cores.

python benchmarks/results.py [--game GAME]
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import mazemage
from mazemage.agents.loading import load_agent
from mazemage.agents.registry import agents_of, baselines
from mazemage.common.io.disk import write_file
from mazemage.envs.core.spec import game_spec
from mazemage.eval.report.formatting import label, observes, plus_minus, span
from mazemage.eval.report.plots import draw
from mazemage.eval.tasks import TASKS
from mazemage.study.evaluate import agent_chart

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
SEED = 7001
GAMES, SLOW_GAMES, GRID_GAMES = 20_000, 400, 1000
GRIDS = {"labyrinth": "walls=0,5,10,15,19,22,25", "magia": "preset=short,normal,rules"}
# The agent, its opponent, the options and the games.
OTHER_OPTIONS = (
    ("ppo", "planner", "walls=19", 40_000),
    ("ppo", "planner", "walls=24", 10_000),
    ("ppo", "planner", "players=3", 6000),
    ("ppo", "planner", "players=4", 8000),
    *(("ppo", "explorer", f"size={size}", 1000) for size in (4, 9, 12)),
    ("memory", "planner", "walls=19", 40_000),
)
# Each has one corridor that passes every cell.
WINDING = [6 * row + (5 - column if row % 2 else column) for row in range(6) for column in range(6)]
SPIRAL = [*range(6), 11, 17, 23, 29, *range(35, 29, -1), 24, 18, 12, *range(6, 11), 16, 22]
SPIRAL += [28, 27, 26, 25, 19, 13, 14, 15, 21, 20]
ALONE_GAMES, OPTION_SETS, SET_GAMES = 200, 200, 400
MAGIA_CHOICES = {
    "protections": range(9),
    "powers": range(5),
    "arrows": ("stop", "pass"),
    "apex": ("exact", "stop"),
    "triangles": range(11),
    "walls": ("hidden", "visible"),
}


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


def maze_of(corridor):
    """Give the maze with a wall on every edge that the corridor does not cross."""
    edges = [(cell, cell + 6) for cell in range(30)]
    edges += [(cell, cell + 1) for cell in range(36) if cell % 6 < 5]
    crossed = {tuple(sorted(edge)) for edge in pairwise(corridor)}
    return {"walls": [list(edge) for edge in edges if edge not in crossed]}


class Figures:
    """Makes the parts of the page."""

    def __init__(self, agent, share):
        self.agent, self.share = agent, share

    def count(self, games):
        """Scale a number of games."""
        return max(round(games * self.share), 20)

    def alone(self, agent, game, games, options):
        """Give the row of some solitaires."""
        options, games = options | {"players": 1}, self.count(games)
        return mazemage.evaluate(agent, game, None, games, SEED, options, regret=False).rows[0]

    def other_options(self):
        """Tabulate the Labyrinth's bots against scripts under other options."""
        cells = []
        for agent, other, option, games in OTHER_OPTIONS:
            (row,) = self.run(agent, "labyrinth", games, "--against", other, "--set", option)
            cells.append([f"`{agent}`", f"`{other}`", f"`{option}`", f"{row['games']:,}"])
            cells[-1] += [f"{row['win_rate']:.3f}", span(row["ci95"])]
        return table(["agent", "against", "options", "games", "win rate", "95% interval"], cells)

    def boards(self):
        """Tabulate the solitaires that the Labyrinth's bots leave unfinished."""
        sizes = [{"size": size} for size in range(3, 13)]
        boards = {
            "each size from 3 to 12": sizes,
            "the same with `walls=hard`": [each | {"walls": "hard"} for each in sizes],
            "one winding corridor": [{"maze": maze_of(WINDING)}],
            "one spiral": [{"maze": maze_of(SPIRAL)}],
        }

        def most(agent, own):
            rows = [self.alone(agent, "labyrinth", ALONE_GAMES, options) for options in own]
            return f"{max(row['unfinished'] for row in rows)} of {rows[0]['games']}"

        cells = [[name, most("ppo", own), most("memory", own)] for name, own in boards.items()]
        return table(["most unfinished on a board", "`ppo`", "`memory`"], cells)

    def option_sets(self):
        """Compare the agent with `strategist` in solitaires under Magia's options, at random."""
        draw, pairs = random.Random(SEED), []
        for _ in range(self.count(OPTION_SETS)):
            options = {name: draw.choice(values) for name, values in MAGIA_CHOICES.items()}
            agents = self.agent, "strategist"
            pairs.append([self.alone(agent, "magia", SET_GAMES, options) for agent in agents])
        ours, theirs = (sum(row["unfinished"] for row in side) for side in zip(*pairs, strict=True))
        ratios = [own["mean_turns"] / other["mean_turns"] for own, other in pairs]
        return (
            f"In {pairs[0][0]['games']} solitaires under each of {len(pairs)} random sets of "
            f"options, `{self.agent}` left {ours} unfinished, and `strategist` {theirs}.\nIt took "
            f"from {min(ratios):.2f} to {max(ratios):.2f} times `strategist`'s turns in a set."
        )

    def scores(self, game):
        """Tabulate each shipped bot's score on the tasks that have its observation."""
        bots = {"map": "ppo"} | ({"local": "memory"} if game == "labyrinth" else {})
        cells = []
        for task in TASKS.values():
            if task.game == game and task.observation in bots and not task.training_options:
                agent = bots[task.observation]
                (row,) = mazemage.score(agent, task.name, games=self.count(task.games)).rows
                score = plus_minus({"mean": row["score"], "ci95": row["ci95"]}, 3)
                cells.append([f"`{task.name}`", f"`{agent}`", score, f"{row['games']:,}"])
                cells[-1].append(f"{row['unfinished']:,}")
        return table(["task", "agent", "score", "games", "unfinished"], cells)

    def run(self, agent, game, games, *more):
        """Give the rows of one `mazemage eval`."""
        count = self.count(games)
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
        blocks[f"{game} scores"] = self.scores(game)
        if game == "magia":
            return blocks | {"magia options": self.option_sets()}
        return blocks | {"labyrinth options": self.other_options(), "boards": self.boards()}


def main():
    """Replace what lies between each pair of marks in the page."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="ppo", help="a built-in agent of both games")
    parser.add_argument("--game", choices=GRIDS, help="make only this game's parts")
    parser.add_argument("--page", type=Path, default=PAGE)
    parser.add_argument("--share", type=float, default=1.0, help="scales the numbers of games")
    given = parser.parse_args()
    figures, blocks = Figures(given.agent, given.share), {}
    for game in [given.game] if given.game else GRIDS:
        blocks |= figures.blocks(game, given.page.parent)
    marked = re.compile(rf"(<!-- made: ({'|'.join(blocks)}) -->\n).*?(<!-- end -->)", re.DOTALL)
    page = given.page.read_text(encoding="utf-8")
    write_file(given.page, marked.sub(lambda at: f"{at[1]}\n{blocks[at[2]]}\n\n{at[3]}", page))


if __name__ == "__main__":
    main()
