"""The play server, on a free loopback port and a temporary data folder."""

import threading
from contextlib import contextmanager

import httpx
import pytest

import mazemage
from mazemage.play.web.launch import address_of, listen, server_for
from mazemage.play.web.lobby import Lobby

PERSON = {}


class Client(httpx.Client):
    def json(self, method, path, body=None, **keywords):
        response = self.request(method, f"api/{path}", json=body, **keywords)
        assert response.is_success, response.text
        return response.json()

    def deal(self, game="labyrinth", seats=(PERSON, PERSON), **wish):
        return self.json("POST", "games", {"game": game, "seats": list(seats), **wish})["id"]

    def stage(self, game, *bots):
        """Go on with a game made in the test."""
        record = game.record() | {"notes": {"seats": list(bots)}}
        return self.lobby.open_record(record, resume=True).id

    def frame(self, id):
        return self.json("GET", f"games/{id}")["frame"]

    def record(self, id):
        return self.json("GET", f"games/{id}/record")

    def move(self, id, moves, action):
        return self.post(f"api/games/{id}/moves", json={"moves": moves, "action": action})

    def let_bots_finish(self, id):
        frame = self.frame(id)
        while not frame["state"]["over"]:
            frame = self.json("POST", f"games/{id}/bots", {"moves": frame["moves"]})[-1]
        return frame


@contextmanager
def serving(*arguments, port=0, **keywords):
    lobby = Lobby(*arguments, **keywords)
    server = server_for(lobby)
    with listen(port=port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Client(base_url=address_of(listener), timeout=600, trust_env=False) as client:
                client.lobby, client.address = lobby, address_of(listener)
                yield client
        finally:
            server.should_exit = True
            thread.join()


def played(game, agent, until=lambda state: False, seed=1, **options):
    """A game that an agent has played in every seat, to its end or until a state fits."""
    going, bot = mazemage.new_game(game, seed, **options), mazemage.load_agent(agent, game)
    while not going.over and not until(going.state()):
        going.play(bot.choose(going))
    return going


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MAZEMAGE_DATA", str(tmp_path / "data"))
    return tmp_path / "data" / "games"


@pytest.fixture
def client(data_folder):
    with serving() as opened:
        yield opened
