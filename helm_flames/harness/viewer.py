"""HELM's own viewer, for one suite and for this machine alone.

helm-server listens on every network interface, and hands out the whole output folder, with its journal and labels.
"""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from helm_flames import loopback
from helm_flames.harness import internals
from helm_flames.words import phrase

_CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
"""The viewer would fetch from Stanford's site, and from any address that an answer's Markdown gives for an image."""
_DATA = "benchmark_output"


class Viewer:
    """The token opens the address's path, since the viewer makes each later address from that one."""

    def __init__(self, suite_folder: Path) -> None:
        self._suite_folder = suite_folder
        self._token = loopback.Token()

    async def serve(self, port: int, announce: Callable[[str], None]) -> None:
        """Until it is cancelled. `announce` gets the address once that answers."""
        application = loopback.application(_CONTENT_POLICY, self._check_token)
        application.router.add_get("/{token}/config.js", self._config)
        application.router.add_get(f"/{{token}}/{_DATA}/runs/{{suite}}/{{path:.+}}", self._data)
        application.router.add_get("/{token}/{path:.*}", _page)
        async with loopback.listening(application, port) as address:
            announce(f"{address}/{self._token.text}/")
            await asyncio.Event().wait()

    @web.middleware
    async def _check_token(self, request: web.Request, handler: loopback.Handler) -> web.StreamResponse:
        if not self._token.matches(request.match_info.get("token", "")):
            raise web.HTTPForbidden(text=loopback.in_both(phrase("browse_needs_token")))
        return await handler(request)

    async def _config(self, _request: web.Request) -> web.Response:
        settings = internals.viewer_settings(_DATA, self._suite_folder.name)
        script = "".join(f"window.{name} = {json.dumps(value)};\n" for name, value in settings.items())
        return web.Response(text=script, content_type="text/javascript")

    async def _data(self, request: web.Request) -> web.StreamResponse:
        if request.match_info["suite"] != self._suite_folder.name:
            raise web.HTTPNotFound
        return _file_in(self._suite_folder, request.match_info["path"])


async def _page(request: web.Request) -> web.StreamResponse:
    return _file_in(internals.viewer_folder(), request.match_info["path"] or "index.html")


def _file_in(folder: Path, name: str) -> web.FileResponse:
    path = Path(name)
    if path.anchor or ".." in path.parts or not (folder / path).is_file():
        raise web.HTTPNotFound
    return web.FileResponse(folder / path)
