"""The routes. Those that wait for a bot or the disk run in threads, so no game holds up another."""

import json
import mimetypes
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source, parse
from mazemage.common.io.text import decode
from mazemage.play.web import coach
from mazemage.play.web.forms import BotsTurn, Move, NewGame, TakeOver
from mazemage.play.web.guard import Guard, refusal
from mazemage.play.web.lobby import Lobby

STATIC = Path(__file__).with_name("static")


async def _lobby(request: Request) -> Lobby:
    lobby: Lobby = request.app.state.lobby
    return lobby


async def _content(request: Request) -> bytes:
    return await request.body()


async def _json(request: Request) -> Any:
    try:
        return json.loads(await request.body())
    except (ValueError, RecursionError):
        raise InputError("the request's body must be JSON.") from None


OurLobby = Annotated[Lobby, Depends(_lobby)]
Content = Annotated[bytes, Depends(_content)]
Data = Annotated[Any, Depends(_json)]
api = APIRouter(prefix="/api")


@api.get("/menu")
def menu(lobby: OurLobby) -> Response:
    """Give the games, options and bots on offer."""
    return JSONResponse(lobby.menu)


@api.get("/games")
def stored_games(lobby: OurLobby) -> Response:
    """List the stored games."""
    return JSONResponse(lobby.store.summaries())


@api.post("/games")
def deal(lobby: OurLobby, data: Data) -> Response:
    """Start a game."""
    return JSONResponse({"id": lobby.deal(NewGame.check(data)).id}, HTTPStatus.CREATED)


@api.post("/records")
def open_record(lobby: OurLobby, content: Content) -> Response:
    """Open the record that is the request's body."""
    table = lobby.open_record(parse(decode(content), Source("record")))
    return JSONResponse({"id": table.id}, HTTPStatus.CREATED)


@api.get("/games/{id}")
def game(lobby: OurLobby, id: str) -> Response:
    """Give a game as it stands."""
    return JSONResponse(lobby.describe(lobby.table(id)))


@api.delete("/games/{id}")
def delete(lobby: OurLobby, id: str) -> Response:
    """Delete a game."""
    lobby.store.delete(id)
    return JSONResponse({"id": id})


@api.post("/games/{id}/moves")
def move(lobby: OurLobby, id: str, data: Data) -> Response:
    """Play a person's move."""
    wish, table = Move.check(data), lobby.table(id)
    table.play(wish.moves, wish.action)
    return JSONResponse(table.frames_after(wish.moves))


@api.post("/games/{id}/bots")
def let_bots_move(lobby: OurLobby, id: str, data: Data) -> Response:
    """Let the bots move, and give all that has happened since. Asking twice does no harm."""
    wish, table = BotsTurn.check(data), lobby.table(id)
    lobby.let_bots_move(table, wish)
    return JSONResponse(table.frames_after(wish.moves))


@api.get("/games/{id}/positions/{moves}")
def position(lobby: OurLobby, id: str, moves: int) -> Response:
    """Give a position of a game's past."""
    return JSONResponse(lobby.table(id).frame_with_past(moves))


@api.get("/games/{id}/positions/{moves}/advice")
def advice(lobby: OurLobby, id: str, moves: int, bot: str) -> Response:
    """Ask a bot about a position."""
    table = lobby.table(id)
    return JSONResponse(coach.advice(table, moves, lobby.bots.seat(bot, table.game_config, seed=0)))


@api.get("/games/{id}/review")
def review(lobby: OurLobby, id: str) -> Response:
    """Judge a finished game's decisions."""
    return JSONResponse(coach.review(lobby.table(id)))


@api.post("/games/{id}/copies")
def take_over(lobby: OurLobby, id: str, data: Data) -> Response:
    """Start a new game from a position of this one."""
    table = lobby.take_over(lobby.table(id), TakeOver.check(data))
    return JSONResponse({"id": table.id}, HTTPStatus.CREATED)


@api.post("/games/{id}/rematch")
def rematch(lobby: OurLobby, id: str) -> Response:
    """Deal a new game with this one's players and options."""
    return JSONResponse({"id": lobby.rematch(lobby.table(id)).id}, HTTPStatus.CREATED)


@api.get("/games/{id}/record")
def record(lobby: OurLobby, id: str) -> Response:
    """Give the record: the one response that holds a running game's secrets."""
    table = lobby.table(id)
    disposition = f'attachment; filename="{table.game_config.spec.name}-{table.id[:6]}.json"'
    return JSONResponse(table.record(), headers={"content-disposition": disposition})


async def _refuse(request: Request, error: Any) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = InputError(f'"{fault["loc"][-1]}": {fault["msg"]}.')
    return refusal(error)


def create_app(lobby: Lobby) -> FastAPI:
    """Make the application: the routes and the page, behind the guard."""
    # Windows' registry may call scripts plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(openapi_url=None)
    app.state.lobby = lobby
    app.include_router(api)
    app.mount("/", StaticFiles(directory=STATIC, html=True, follow_symlink=True))
    app.add_middleware(Guard)
    for kind in (InputError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    return app
