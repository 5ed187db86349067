"""Starting the server."""

import socket
import webbrowser
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread
from typing import Any

import uvicorn

from mazemage.common.errors import InputError, quoted, whole_number
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game_config import GameConfig
from mazemage.play.web.games import presented_games
from mazemage.play.web.manager import SessionManager
from mazemage.play.web.server import create_app

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765
_SECONDS_TO_FINISH = 2


def listen(host: str = LOOPBACK, port: int | None = None) -> socket.socket:
    """Take a port. For None, take the usual one or else any that is free."""
    if port is None:
        with suppress(InputError):
            return listen(host, USUAL_PORT)
    wanted = whole_number(port or 0, "the port", 0, 65535)
    try:
        family = socket.AF_INET6 if ip_address(host).version == 6 else socket.AF_INET
    except ValueError:
        raise InputError(f"the host must be an IP address, not {quoted(host)}.") from None
    try:
        listener = socket.create_server((host, wanted), family=family)
    except OSError as error:
        fix = "Choose another port or address."
        raise InputError(
            f"cannot listen on {host}, port {wanted}: {error.strerror}. {fix}"
        ) from None
    # Connections inherit this. Without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """Give the address at which this machine reaches the page."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else LOOPBACK
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_for(manager: SessionManager) -> uvicorn.Server:
    """Make a server, to be run on a socket from `listen`."""
    config = uvicorn.Config(
        create_app(manager),
        log_level="warning",
        lifespan="off",
        proxy_headers=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def serve(
    game_config: GameConfig | None = None,
    *,
    against: Sequence[Agent | None] = (),
    record: Mapping[str, Any] | None = None,
    resume: bool = False,
    seed: int | None = None,
    host: str = LOOPBACK,
    port: int | None = None,
    open_browser: bool = True,
) -> None:
    """Serve the page until interrupted.

    The form for a new game starts from `game_config` and has `against` in the other seats, None
    being a person. `seed` seeds the first game. With a `record`, the page opens on a replay of
    that, or plays on from its end if `resume` is set.
    """
    if game_config and game_config.spec.name not in presented_games():
        raise InputError(f"the page cannot draw {game_config.spec.title}. Leave out --web.")
    manager = SessionManager(game_config, against, seed)
    with listen(host, port) as listener:
        address = address_of(listener)
        if record is not None:
            address += f"#/game/{manager.open_record(record, resume=resume).id}"
        server = server_for(manager)
        if not ip_address(host).is_loopback:
            print("Anyone who can reach this port can play, download and delete your games.")
        print(f"Playing at {address} (Ctrl+C stops the server)", flush=True)
        Thread(target=manager.warm_up, daemon=True).start()
        if open_browser:
            # A text browser would hold the call until it is closed.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])
