"""The play server, on a free loopback port and a temporary data folder."""

import threading
from collections import defaultdict
from contextlib import contextmanager

import httpx
import pytest

import mazemage
from mazemage.play.web.launch import address_of, listen, server_for
from mazemage.play.web.manager import SessionManager

PERSON = {}
UP, RIGHT, DOWN, LEFT = range(4)


class TransportPerThread(httpx.BaseTransport):
    """In a shared pool, httpcore can close a connection that another thread has just taken."""

    def __init__(self):
        # The server closes a connection after five idle seconds, so none is reused near that.
        limits = httpx.Limits(keepalive_expiry=1)
        # There is no TLS here, and loading the certificates for each thread is slow.
        self.transports = defaultdict(lambda: httpx.HTTPTransport(verify=False, limits=limits))

    def handle_request(self, request):
        return self.transports[threading.get_ident()].handle_request(request)

    def close(self):
        for transport in self.transports.values():
            transport.close()


class Client(httpx.Client):
    def __init__(self, address):
        transport = TransportPerThread()
        super().__init__(base_url=address, transport=transport, timeout=600, trust_env=False)
        self.address = address

    def json(self, method, path, body=None, **keywords):
        response = self.request(method, f"api/{path}", json=body, **keywords)
        assert response.is_success, response.text
        return response.json()

    def create(self, game="labyrinth", seats=(PERSON, PERSON), **request):
        return self.json("POST", "games", {"game": game, "seats": list(seats), **request})["id"]

    def stage(self, game, *bots, **notes):
        """Go on with a game made in the test."""
        record = game.record() | {"notes": {"seats": list(bots), **notes}}
        return self.app.state.manager.open_record(record, resume=True).id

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

    def restart(self, *arguments, **keywords):
        """Forget all but the disk, as if started again with these arguments."""
        self.app.state.manager = SessionManager(*arguments, **keywords)


@contextmanager
def serving(*arguments, port=0, **keywords):
    server = server_for(SessionManager(*arguments, **keywords))
    with listen(port=port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Client(address_of(listener)) as client:
                client.app = server.config.app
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


def maze(*actions, walls=(), rolls=(3,), bag=(2,), **options):
    """A Labyrinth in which the first seat starts, from cell 0, after these actions."""
    setup = {"first": 0, "walls": list(walls), "bag": list(bag)}
    game = mazemage.new_game("labyrinth", 1, setup=setup, rolls=rolls, **options)
    for action in actions:
        game.play(action)
    return game


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MAZEMAGE_DATA", str(tmp_path / "data"))
    return tmp_path / "data" / "games"


@pytest.fixture(scope="module")
def shared_server():
    with serving() as opened:
        yield opened


@pytest.fixture
def client(shared_server, data_folder):
    shared_server.restart()
    return shared_server
