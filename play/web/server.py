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
from mazemage.common.io.disk import read_bytes
from mazemage.common.io.documents import Source
from mazemage.play.web import coach
from mazemage.play.web.forms import BotsTurn, Move, NewGame, TakeOver
from mazemage.play.web.guard import Guard, limited_body, refusal_response
from mazemage.play.web.manager import SessionManager
from mazemage.play.web.refusals import RefusalError, file_refusal, parse_upload
from mazemage.play.web.review import review

STATIC = Path(__file__).with_name("static")


async def _manager(request: Request) -> SessionManager:
    manager: SessionManager = request.app.state.manager
    return manager


async def _json(request: Request) -> Any:
    body = await limited_body(request)
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("the request's body must be JSON.") from None


Manager = Annotated[SessionManager, Depends(_manager)]
Content = Annotated[bytes, Depends(limited_body)]
Data = Annotated[Any, Depends(_json)]
api = APIRouter(prefix="/api")


@api.get("/menu")
def menu(manager: Manager) -> Response:
    """Give the games, options and bots on offer."""
    return JSONResponse(manager.menu)


@api.get("/menu/{game}")
def menu_at(manager: Manager, game: str, size: int) -> Response:
    """Give a game's options, and the bots that can play, on one size of board."""
    return JSONResponse(manager.menu_at(game, size))


@api.get("/games")
def stored_games(manager: Manager) -> Response:
    """List the stored games."""
    return JSONResponse(manager.folder.summaries())


@api.post("/games")
def create(manager: Manager, data: Data) -> Response:
    """Start a game."""
    return JSONResponse({"id": manager.create(NewGame.from_request(data)).id}, HTTPStatus.CREATED)


@api.post("/records")
def open_record(manager: Manager, content: Content) -> Response:
    """Open the record that is the request's body."""
    source = Source("record")
    data = parse_upload(content, source)
    try:
        session = manager.open_record(data)
    except RefusalError:
        raise
    except InputError as error:
        if fault := error.fault:  # It was found in the file's data, which has no lines.
            error = source.error(fault.place, fault.cause, fault.kind, limit=fault.limit)
        raise file_refusal(error, source.name) from None
    return JSONResponse({"id": session.id}, HTTPStatus.CREATED)


@api.get("/games/{id}")
def game(manager: Manager, id: str) -> Response:
    """Give a game as it stands."""
    return JSONResponse(manager.describe(manager.session(id)))


@api.delete("/games/{id}")
def delete(manager: Manager, id: str) -> Response:
    """Delete a game."""
    manager.folder.delete(id)
    return JSONResponse({"id": id})


@api.post("/games/{id}/moves")
def move(manager: Manager, id: str, data: Data) -> Response:
    """Play a person's move."""
    request, session = Move.from_request(data), manager.session(id)
    session.play(request.moves, request.action)
    return JSONResponse(session.frames_after(request.moves))


@api.post("/games/{id}/bots")
def let_bots_move(manager: Manager, id: str, data: Data) -> Response:
    """Let the bots move, and give all that has happened since. Asking twice does no harm."""
    request, session = BotsTurn.from_request(data), manager.session(id)
    session.let_bots_move(request.moves, manager.agents, single=request.single)
    return JSONResponse(session.frames_after(request.moves))


@api.get("/games/{id}/positions/{moves}")
def position(manager: Manager, id: str, moves: int) -> Response:
    """Give a position of a game's past."""
    session = manager.session(id)
    session.check_visible(moves)
    return JSONResponse(session.frame_with_past(moves))


@api.get("/games/{id}/positions/{moves}/advice")
def advice(manager: Manager, id: str, moves: int, bot: str) -> Response:
    """Ask an agent about a position."""
    session = manager.session(id)
    return JSONResponse(
        coach.advice(session, moves, manager.agents.make(bot, session.game_config, seed=0))
    )


@api.get("/games/{id}/positions/{moves}/decision")
def decision(manager: Manager, id: str, moves: int) -> Response:
    """Give what the bot that moves in a position made of it."""
    return JSONResponse(coach.decision(manager.session(id), moves, manager.agents))


@api.get("/games/{id}/positions/{moves}/outlook")
def outlook(manager: Manager, id: str, moves: int) -> Response:
    """Estimate how the player to move stands."""
    return JSONResponse(coach.outlook(manager.session(id), moves))


@api.get("/games/{id}/review")
def game_review(manager: Manager, id: str) -> Response:
    """Review a finished game's decisions."""
    return JSONResponse(review(manager.session(id)))


@api.post("/games/{id}/copies")
def take_over(manager: Manager, id: str, data: Data) -> Response:
    """Start a new game from a position of this one."""
    session = manager.take_over(manager.session(id), TakeOver.from_request(data))
    return JSONResponse({"id": session.id}, HTTPStatus.CREATED)


@api.post("/games/{id}/rematch")
def rematch(manager: Manager, id: str) -> Response:
    """Start a new game with this one's players and options."""
    return JSONResponse({"id": manager.rematch(manager.session(id)).id}, HTTPStatus.CREATED)


@api.get("/games/{id}/record")
def record(manager: Manager, id: str) -> Response:
    """Give the record: the one response that holds what a running game hides."""
    try:
        session = manager.session(id)
    except RefusalError:
        # A damaged game comes as it is, so that it can be mended.
        disposition = f'attachment; filename="damaged-{id[:6]}.json"'
        content = read_bytes(manager.folder.path_of(id))
        return Response(content, headers={"content-disposition": disposition})
    disposition = f'attachment; filename="{session.game_config.spec.name}-{session.id[:6]}.json"'
    return JSONResponse(session.record(), headers={"content-disposition": disposition})


async def _refuse(request: Request, error: Any) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = InputError(f'"{fault["loc"][-1]}": {fault["msg"]}.')
    return refusal_response(error)


def create_app(manager: SessionManager) -> FastAPI:
    """Make the application: the routes and the page, behind the guard."""
    # Windows' registry may call scripts plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(openapi_url=None)
    app.state.manager = manager
    app.include_router(api)
    app.mount("/", StaticFiles(directory=STATIC, html=True, follow_symlink=True))
    app.add_middleware(Guard)
    for kind in (InputError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    return app
