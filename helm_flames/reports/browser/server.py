"""Serves the browser. It holds harmful text, so only a page on this machine that has the token gets any of it."""

import asyncio
import secrets
import socket
from collections.abc import Awaitable, Callable

from aiohttp import web

from helm_flames.errors import HelmFlamesError
from helm_flames.reports.browser.catalogue import Catalogue, score_in, spellings_of
from helm_flames.reports.browser.pages import Draft, Pages
from helm_flames.reports.browser.views import View
from helm_flames.reports.rendering import joined_templates
from helm_flames.words import phrase

_LOOPBACK = "127.0.0.1"
_OWN_NAMES = (_LOOPBACK, "localhost")
"""Any other name in Host may be a stranger's, which was pointed at this machine. The port may be a tunnel's."""
_TOKEN_BYTES = 24
_LONGEST_ADDRESS = 65_536
_INDEXED_AT_ONCE = 200
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_FILES = {
    "/browser.css": ("text/css", ("base.css", "themes.css", "browser/browser.css")),
    "/browser.js": ("text/javascript", ("theme.js", "browser/browser.js")),
}

_Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Browser:
    def __init__(self, load: Callable[[], Catalogue], suite: str, language: str, labeller: str) -> None:
        self._load = load
        self._suite = suite
        self._language = language
        self._labeller = labeller
        self._token = secrets.token_urlsafe(_TOKEN_BYTES)
        self._catalogue = load()

    async def serve(self, port: int, announce: Callable[[str], None]) -> None:
        """Until it is cancelled. `announce` gets the address once that answers."""
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            raise HelmFlamesError(
                f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
            ) from None
        runner = web.AppRunner(self._application(), access_log=None, max_line_size=_LONGEST_ADDRESS)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?token={self._token}")
            await self._index()
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    async def _index(self) -> None:
        """Prepares the search between requests, so that neither the first page nor the first search waits for it."""
        catalogue = self._catalogue
        for position, answer in enumerate(catalogue.answers):
            catalogue.text_of(answer)
            if not position % _INDEXED_AT_ONCE:
                await asyncio.sleep(0)
        spellings_of("中")  # This loads the tables of simplified and traditional characters.

    def _application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard])
        application.router.add_get("/", self._page)
        application.router.add_post("/overrule", self._overrule)
        for path in _FILES:
            application.router.add_get(path, _file)
        application.on_response_prepare.append(_add_headers)
        return application

    @web.middleware
    async def _guard(self, request: web.Request, handler: _Handler) -> web.StreamResponse:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if not _is_own(host):
            raise web.HTTPForbidden(text=f"This page answers only as {' or '.join(_OWN_NAMES)}.")
        if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
            raise web.HTTPForbidden(text="This request comes from another site.")
        if not secrets.compare_digest(request.query.get("token", "").encode(errors="replace"), self._token.encode()):
            raise web.HTTPForbidden(text=phrase("browse_needs_token").in_both_languages)
        try:
            return await handler(request)
        except HelmFlamesError as error:
            raise web.HTTPBadRequest(text=str(error)) from None

    def _pages(self, request: web.Request) -> Pages:
        return Pages(self._catalogue, self._suite, View.from_query(request.query, self._language))

    def _refresh(self) -> None:
        if self._catalogue.is_stale:
            earlier, self._catalogue = self._catalogue, self._load()
            self._catalogue.keep_order_of(earlier)
        self._catalogue.read_new_labels()

    async def _page(self, request: web.Request) -> web.Response:
        self._refresh()
        pages = self._pages(request)
        try:
            return _html(pages.answer(Draft(self._labeller)) if pages.view.item else pages.answers())
        except HelmFlamesError as error:
            return _html(pages.answers(error=str(error)), status=404)

    async def _overrule(self, request: web.Request) -> web.Response:
        form = await request.post()
        self._refresh()
        pages = self._pages(request)
        view, catalogue = pages.view, pages.catalogue
        draft = Draft(*(str(form.get(name, "")).replace("\r\n", "\n") for name in Draft._fields))
        answer = catalogue.answer(view.of, view.item)
        try:
            score = None if "undo" in form else score_in(draft.score)
            catalogue.overrule(answer, str(form.get("answer")), score, draft.labeller, draft.note)
        except HelmFlamesError as error:
            return _html(pages.answer(draft, error=str(error)), status=400)
        except OSError as error:
            return _html(pages.answer(draft, error=f"Nothing was stored. {error}"), status=500)
        self._labeller = draft.labeller.strip() or self._labeller
        raise web.HTTPSeeOther(view.address() + "#overruling")


def _is_own(host: str) -> bool:
    name, _, port = host.lower().partition(":")
    return name in _OWN_NAMES and (not port or port.isdecimal())


def _html(page: bytes, status: int = 200) -> web.Response:
    return web.Response(body=page, status=status, content_type="text/html", charset="utf-8")


async def _file(request: web.Request) -> web.Response:
    content_type, templates = _FILES[request.path]
    return web.Response(body=joined_templates(*templates), content_type=content_type, charset="utf-8")


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
