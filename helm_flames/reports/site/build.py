"""Builds the whole site, and puts it in place in one step."""

import multiprocessing
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from helm_flames.data.spreadsheets import csv_bytes
from helm_flames.files import json_bytes
from helm_flames.labels.measurements import judge_checks
from helm_flames.outputs import hashes_in, replacing_folder
from helm_flames.reports.privacy import public_names, public_run
from helm_flames.reports.rendering import joined_templates
from helm_flames.reports.site.boards import boards_of, entrants_of
from helm_flames.reports.site.compare_data import comparison_files
from helm_flames.reports.site.pages import Page, all_pages
from helm_flames.reports.site.site import Site
from helm_flames.suites.exports import figure_rows, run_json
from helm_flames.suites.finding import assign_labels, load_suite

FORMAT = 2
"""Of its marker. Format 2 has each file's hash."""
MANY_MODELS = 16
"""From so many on, comparing each with every other is worth a process of its own."""
_MARKER = "helm-flames-site.json"
_KIND = "site"
_HOSTING_FILES = ("CNAME",)
"""Those that a user adds for the host, and that are kept when the site is replaced."""


def publish(out: Path, output_path: Path, suites: Sequence[str], title: str | None, names: Mapping[str, str]) -> Site:
    """`names` has those that the user chose for models and judges."""
    loaded = {suite: load_suite(suite, output_path) for suite in suites}
    checks = judge_checks([run for runs in loaded.values() for run in runs])
    shown_names = public_names(list(checks), names)
    public = {run: public_run(run, shown_names) for run in checks}
    shown = {suite: [public[run] for run in runs] for suite, runs in loaded.items()}
    for runs in shown.values():
        assign_labels(runs)
    entrants = entrants_of(shown)
    site = Site(title, list(loaded), entrants, boards_of(entrants), {public[run]: checks[run] for run in checks})
    with replacing_folder(out, _MARKER, _KIND, kept=_HOSTING_FILES) as draft:
        with _meanwhile(lambda: _write(draft, comparison_files(site)), is_long=len(entrants) >= MANY_MODELS):
            _write(draft, chain(_shared_files(site), all_pages(site)))
        made = hashes_in(draft)
        (draft / _MARKER).write_bytes(json_bytes({"kind": f"helm-flames {_KIND}", "format": FORMAT, "files": made}))
    return site


def _write(folder: Path, files: Iterable[Page]) -> None:
    for name, data in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


@contextmanager
def _meanwhile(work: Callable[[], None], is_long: bool) -> Iterator[None]:
    """Has the work done by the end of the block: on a second core if it is long, and if forking is safe."""
    if not is_long or sys.platform != "linux":
        yield
        work()
        return
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    try:
        yield
        process.join()
    finally:
        process.kill()
        process.join()
    if process.exitcode:  # Whatever stopped it is then raised here.
        work()


def _shared_files(site: Site) -> Iterator[Page]:
    yield ".nojekyll", b""
    yield "site.css", joined_templates("base.css", "themes.css", "site/site.css")
    yield "site.js", joined_templates("theme.js", "site/site.js")
    yield "compare.js", joined_templates("site/compare.js")
    runs = [(entrant.suite, run) for entrant in site.entrants for run in entrant.runs]
    as_json = [
        {"suite": suite, **run_json(run, site.checks[run]), "warnings": [caveat.text.en for caveat in run.caveats]}
        for suite, run in runs
    ]
    yield "figures.json", json_bytes(as_json)
    yield "figures.csv", csv_bytes([{"suite": suite, **row} for suite, run in runs for row in figure_rows(run)])
