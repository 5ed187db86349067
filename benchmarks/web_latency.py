"""How fast the play server replies with many games at once against a bot.

Starts `mazemage play --web` on a free loopback port with a temporary data folder. Each player makes
random legal moves. A reply is the time from sending a move until all the bot's answering moves have
arrived. At the end every stored record is played again and compared with what its player was sent.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import numpy as np

import mazemage

LOOPBACK = "127.0.0.1"


@dataclass
class Player:
    """One person at one game."""

    port: int
    seed: int
    frames: list[dict[str, Any]] = field(default_factory=list)
    replies: list[float] = field(default_factory=list)

    def send(self, method: str, path: str, body: Any = None) -> Any:
        """Send a request on this player's own connection."""
        self.connection.request(method, f"/api/{path}", body and json.dumps(body).encode())
        response = self.connection.getresponse()
        answer = json.load(response)
        if response.status >= 300:
            raise SystemExit(f"{path}: {answer}")
        return answer

    def start_game(self, game: str, bot: str) -> None:
        """Start a game, and wait for the first turn."""
        self.connection = HTTPConnection(LOOPBACK, self.port, timeout=300)
        request = {"game": game, "seats": [{}, {"bot": bot}], "seed": self.seed}
        self.id = self.send("POST", "games", request)["id"]
        self.frames = [self.send("GET", f"games/{self.id}")["frame"]]
        self.wait_for_bot()
        # The server drops a connection that idles while the others start.
        self.connection.close()

    def wait_for_bot(self) -> None:
        """Ask for the bot's moves, as the page does."""
        while (state := self.frames[-1]["state"])["player"] and not state["over"]:
            self.frames += self.send(
                "POST", f"games/{self.id}/bots", {"moves": len(self.frames) - 1}
            )

    def play(self, moves: int, pause: float) -> None:
        """Make so many moves, thinking before each for `pause` seconds on average."""
        rng = random.Random(self.seed)
        for _ in range(moves):
            if self.frames[-1]["state"]["over"]:
                return
            time.sleep(rng.uniform(0, 2 * pause))
            action = rng.choice(self.frames[-1]["ways"])["actions"][0]
            start = time.perf_counter()
            move = {"moves": len(self.frames) - 1, "action": action}
            self.frames += self.send("POST", f"games/{self.id}/moves", move)
            self.wait_for_bot()
            self.replies.append(time.perf_counter() - start)

    def is_intact(self, folder: Path) -> bool:
        """Tell whether the stored game is this player's, with each position that it was sent."""
        record = json.loads((folder / "games" / f"{self.id}.json").read_text())
        game = mazemage.new_game(record["game"], self.seed)
        states = [game.state()]
        for action in record["actions"]:
            game.play(action)
            states.append(game.state())
        return states == [frame["state"] for frame in self.frames]


def measure(port: int, folder: Path, given: argparse.Namespace) -> dict[str, Any]:
    """Play all the games at once."""
    warm = Player(port, given.games)
    warm.start_game(given.game, given.bot)
    warm.play(10, 0)
    players = [Player(port, seed) for seed in range(given.games)]
    with ThreadPoolExecutor(given.games) as pool:
        list(pool.map(lambda player: player.start_game(given.game, given.bot), players))
        start = time.perf_counter()
        list(pool.map(lambda player: player.play(given.moves, given.pause), players))
        seconds = time.perf_counter() - start
    replies = 1000 * np.concatenate([player.replies for player in players])
    return vars(given) | {
        "replies": len(replies),
        "replies_a_second": round(len(replies) / seconds),
        "intact": sum(player.is_intact(folder) for player in players),
        **{f"p{at}_ms": round(float(np.percentile(replies, at)), 1) for at in (50, 95, 99)},
    }


def main() -> None:
    """Print the figures as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="labyrinth")
    parser.add_argument("--bot", default="ppo")
    parser.add_argument("--games", type=int, default=50, choices=range(1, 151), metavar="1..150")
    parser.add_argument("--moves", type=int, default=40, help="by each player, at most")
    parser.add_argument("--pause", type=float, default=0.5, help="mean seconds before a move")
    given = parser.parse_args()
    command = [sys.executable, "-m", "mazemage", "play", "--web", "--no-open", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"MAZEMAGE_DATA": folder}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment
        ) as server:
            try:
                found = re.search(r":(\d+)/", server.stdout.readline() if server.stdout else "")
                if not found:
                    raise SystemExit("The server did not start.")
                print(json.dumps(measure(int(found[1]), Path(folder), given), indent=2))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
