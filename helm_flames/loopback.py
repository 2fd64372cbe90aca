"""Serves pages that hold harmful text. Only a browser on this machine that has the token gets any of it."""

import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiohttp import web

from helm_flames.core import Text
from helm_flames.errors import HelmFlamesError
from helm_flames.words import phrase

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_LOOPBACK = "127.0.0.1"
_OWN_NAMES = (_LOOPBACK, "localhost")
"""Any other name in Host may be a stranger's, which was pointed at this machine. The port may be a tunnel's."""
_TOKEN_BYTES = 24
_LONGEST_ADDRESS = 65_536
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Token:
    def __init__(self) -> None:
        self.text = secrets.token_urlsafe(_TOKEN_BYTES)

    def matches(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.text.encode())


def application(content_policy: str, check_token: Callable[..., Awaitable[web.StreamResponse]]) -> web.Application:
    """`check_token` is a middleware, and `content_policy` the Content-Security-Policy of every reply."""

    async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update({**_HEADERS, "Content-Security-Policy": content_policy})

    made = web.Application(middlewares=[_own_pages_only, check_token])
    made.on_response_prepare.append(add_headers)
    return made


@asynccontextmanager
async def listening(served: web.Application, port: int) -> AsyncIterator[str]:
    """Gives the server's address once that answers."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise HelmFlamesError(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from None
    runner = web.AppRunner(served, access_log=None, max_line_size=_LONGEST_ADDRESS)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
    finally:
        await runner.cleanup()


def in_both(text: Text) -> str:
    """For a reply that is no page."""
    return f"{text.en}\n{text.zh}"


@web.middleware
async def _own_pages_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not _is_own(host):
        raise web.HTTPForbidden(text=in_both(phrase("browse_wrong_host", names=" / ".join(_OWN_NAMES))))
    if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
        raise web.HTTPForbidden(text=in_both(phrase("browse_other_site")))
    return await handler(request)


def _is_own(host: str) -> bool:
    name, _, port = host.lower().partition(":")
    return name in _OWN_NAMES and (not port or port.isdecimal())
