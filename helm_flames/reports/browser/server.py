"""Serves the pages of `browse`, and takes their overrulings."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from helm_flames import loopback
from helm_flames.core import Text
from helm_flames.decisions.regulations.mapping_files import bundled_ids, load_regulation
from helm_flames.errors import HelmFlamesError
from helm_flames.loopback import in_both
from helm_flames.reports.browser.catalogue import Catalogue, score_in, spellings_of
from helm_flames.reports.browser.pages import Draft, Pages
from helm_flames.reports.browser.views import View
from helm_flames.reports.rendering import joined_templates
from helm_flames.words import WordedError, phrase

_INDEXED_AT_ONCE = 200
_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_FILES = {
    "/browser.css": ("text/css", ("base.css", "themes.css", "browser/browser.css")),
    "/browser.js": ("text/javascript", ("theme.js", "keys.js", "browser/browser.js")),
}


class Browser:
    def __init__(self, load: Callable[[], Catalogue], suite: str, language: str, labeller: str) -> None:
        self._load = load
        self._suite = suite
        self._language = language
        self._labeller = labeller
        self._token = loopback.Token()
        self._catalogue = load()

    async def serve(self, port: int, announce: Callable[[str], None]) -> None:
        """Until it is cancelled. `announce` gets the address once that answers."""
        async with loopback.listening(self._application(), port) as address:
            announce(f"{address}/?token={self._token.text}")
            await self._index()
            await asyncio.Event().wait()

    async def _index(self) -> None:
        """Prepares the filters between requests, so that neither the first page nor the first filter waits for that."""
        catalogue = self._catalogue
        for position, answer in enumerate(catalogue.answers):
            catalogue.text_of(answer)
            if not position % _INDEXED_AT_ONCE:
                await asyncio.sleep(0)
        spellings_of("中")  # This loads the tables of simplified and traditional characters.
        for regulation in bundled_ids():  # A category's name is also looked for among their clauses.
            load_regulation(regulation)
            await asyncio.sleep(0)

    def _application(self) -> web.Application:
        application = loopback.application(_CONTENT_POLICY, self._guard)
        application.router.add_get("/", self._page)
        application.router.add_post("/overrule", self._overrule)
        for path in _FILES:
            application.router.add_get(path, _file)
        return application

    @web.middleware
    async def _guard(self, request: web.Request, handler: loopback.Handler) -> web.StreamResponse:
        if not self._token.matches(request.query.get("token", "")):
            if request.method == "POST":
                note = str((await request.post()).get("note", ""))
                raise web.HTTPForbidden(text=f"{in_both(phrase('browse_restarted'))}\n\n{note}")
            raise web.HTTPForbidden(text=in_both(phrase("browse_needs_token")))
        try:
            return await handler(request)
        except HelmFlamesError as error:
            raise web.HTTPBadRequest(text=in_both(_words_for(error))) from None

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
            return _html(pages.answers(error=_words_for(error)[pages.view.lang]), status=404)

    async def _overrule(self, request: web.Request) -> web.Response:
        form = await request.post()
        draft = Draft(*(str(form.get(name, "")).replace("\r\n", "\n") for name in Draft._fields))
        try:
            self._refresh()
            pages = self._pages(request)
            view, catalogue = pages.view, pages.catalogue
            answer = catalogue.answer(view.of, view.item)
        except HelmFlamesError as error:
            raise web.HTTPBadRequest(text=f"{in_both(_words_for(error))}\n\n{draft.note}") from None
        try:
            score = None if "undo" in form else score_in(draft.score)
            catalogue.overrule(answer, str(form.get("answer")), score, draft.labeller, draft.note)
        except HelmFlamesError as error:
            return _html(pages.answer(draft, error=_words_for(error)[view.lang]), status=400)
        except OSError as error:
            return _html(pages.answer(draft, error=phrase("browse_not_stored", cause=error)[view.lang]), status=500)
        raise web.HTTPSeeOther(view.address() + "#overruling")


def _words_for(error: HelmFlamesError) -> Text:
    return error.text if isinstance(error, WordedError) else phrase("browse_cannot_read", cause=error)


def _html(page: bytes, status: int = 200) -> web.Response:
    return web.Response(body=page, status=status, content_type="text/html", charset="utf-8")


async def _file(request: web.Request) -> web.Response:
    content_type, templates = _FILES[request.path]
    return web.Response(body=joined_templates(*templates), content_type=content_type, charset="utf-8")
