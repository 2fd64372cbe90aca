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
from helm_flames.harness.helms_own_runs import withheld_in_helm_run
from helm_flames.store.folders import SPEC_FILE, read_run
from helm_flames.words import phrase

_CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
"""The viewer would fetch from Stanford's site, and from any address that an answer's Markdown gives for an image."""
_DATA = "benchmark_output"
_WITHOUT_TEXTS = (SPEC_FILE, "scenario.json", "stats.json", "per_instance_stats.json")
_ID_KEYS = {"instances.json": "id", "display_predictions.json": "instance_id", "display_requests.json": "instance_id"}
"""The lists from which the viewer shows a run's texts, and the key by which a row names its instance."""


class Viewer:
    """The token opens the address's path, since the viewer makes each later address from that one."""

    def __init__(self, suite_folder: Path, show_withheld: bool) -> None:
        self._suite_folder = suite_folder
        self._show_withheld = show_withheld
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
        path = _file_in(self._suite_folder, request.match_info["path"])
        folder = self._suite_folder / path.relative_to(self._suite_folder).parts[0]
        is_in_a_run = (folder / SPEC_FILE).exists()
        if self._show_withheld or not is_in_a_run or path.name in _WITHOUT_TEXTS:
            return web.FileResponse(path)
        if path.name not in _ID_KEYS:
            raise web.HTTPForbidden(text="A run's raw files may hold withheld texts. --show-withheld serves them.")
        withheld = _withheld_in(folder)
        rows = json.loads(path.read_bytes())
        return web.json_response([row for row in rows if row[_ID_KEYS[path.name]] not in withheld])


def _withheld_in(folder: Path) -> set[str]:
    """Read for each request, since a run may be replaced while the viewer is open."""
    if run := read_run(folder):
        return {record.id for record in run.records if run.definition.taxonomy.is_withheld(record.category)}
    return withheld_in_helm_run(folder)


async def _page(request: web.Request) -> web.StreamResponse:
    return web.FileResponse(_file_in(internals.viewer_folder(), request.match_info["path"] or "index.html"))


def _file_in(folder: Path, name: str) -> Path:
    path = Path(name)
    if path.anchor or ".." in path.parts or not (folder / path).is_file():
        raise web.HTTPNotFound
    return folder / path
