"""Keeps other sites' pages and oversized requests away from the routes."""

import json
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mazemage.common.errors import InputError
from mazemage.play.web.refusals import Code, RefusalError

MAX_BODY_BYTES = 2**20
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def refusal_response(error: InputError) -> Response:
    """Answer bad input."""
    if not isinstance(error, RefusalError):
        error = RefusalError(Code.BAD_REQUEST, str(error))
    body = {"error": str(error), "code": error.code, "values": error.values}
    # The message may quote a lone surrogate, which JSON can carry in but UTF-8 cannot carry out.
    content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
    return Response(content, error.status, media_type="application/json")


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname if "@" not in host else None
    except ValueError:
        return None


def _check_sender(scope: Scope) -> None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    # Any other name could be another site's, pointed at this machine.
    if _host_name(host) not in ("localhost", "127.0.0.1", "::1", scope["server"][0]):
        cause = "this server does not go by that host name. Use the address that it printed."
        raise RefusalError(Code.FOREIGN_REQUEST, cause)
    cross_site = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    foreign = headers.get("origin", f"http://{host}") != f"http://{host}"
    if foreign or (cross_site and scope["path"].startswith("/api/")):
        raise RefusalError(Code.FOREIGN_REQUEST, "requests from other sites' pages are refused.")


async def limited_body(request: Request) -> bytes:
    """Read a request's body, and refuse it as soon as it is over the limit."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                cause = f"the request is over the limit of {MAX_BODY_BYTES // 2**20} MiB."
                raise RefusalError(Code.TOO_LARGE, cause, max=MAX_BODY_BYTES // 2**20)
    except ClientDisconnect:
        raise InputError("the request was cut short.") from None
    return bytes(body)


class Guard:
    """ASGI middleware: checks each request's sender, and adds the response's headers."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, or refuse it."""
        if scope["type"] != "http":
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            _check_sender(scope)
        except InputError as error:
            await refusal_response(error)(scope, receive, send_with_headers)
        else:
            await self.app(scope, receive, send_with_headers)
