"""The site's pages in one language."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

import orjson
import yaml

from helm_flames.benchmarks.measures import Measure
from helm_flames.files import bundled
from helm_flames.reports.assessment import assess
from helm_flames.reports.findings import Subject
from helm_flames.reports.phrases import Words
from helm_flames.reports.regulations import bundled_ids, load_regulation
from helm_flames.reports.rendering import render
from helm_flames.reports.site import plots
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.privacy import reproducing_command
from helm_flames.results.judge_checks import JudgeCheck, describe_check
from helm_flames.results.runs import Run

Page = tuple[str, bytes]
_LISTED = 5


@dataclass(frozen=True)
class Site:
    title: str | None
    suites: Sequence[str]
    entrants: Sequence[Entrant]
    boards: Mapping[str, Sequence[Board]]
    checks: Mapping[Run, JudgeCheck | None]

    @cached_property
    def all_boards(self) -> list[Board]:
        return [board for boards in self.boards.values() for board in boards]

    @cached_property
    def date(self) -> datetime.date:
        """Of the latest run, so that the same runs always give the same site."""
        return datetime.date.fromisoformat(max(run.manifest.created for run in self.checks)[:10])

    @cached_property
    def trends(self) -> list[plots.Trend]:
        return plots.trends(self.all_boards, self.suites)

    @cached_property
    def scatters(self) -> list[plots.Scatter]:
        safety = [board for board in self.all_boards if not board.benchmark.measures_over_refusal]
        found = (plots.scatter(board, refusal) for refusal in self.boards.get("over_refusal", ()) for board in safety)
        return [plot for plot in found if plot]

    @cached_property
    def overviews(self) -> list[tuple[list[Board], list[Entrant]]]:
        """Tables with at most one board of each benchmark, and their rows."""
        tables = []
        for layer in zip_longest(*self.boards.values()):
            boards = [board for board in layer if board]
            leading = sorted(boards, key=lambda board: -len(board.runs))
            tables.append((boards, list(dict.fromkeys(entrant for board in leading for entrant in board.order))))
        return tables

    def judge_check(self, board: Board) -> JudgeCheck | None:
        return max(filter(None, map(self.checks.get, board.runs.values())), key=lambda check: check.n, default=None)


def extremes(run: Run) -> tuple[list[Measure], list[Measure]]:
    """A run's surest strengths and its weakest categories, on the scale of its main stat."""
    series, nodes = next(iter(run.measures.values())).series, run.definition.taxonomy.nodes
    scored = [
        each for name, each in run.measures.items() if name in run.figures and each.category and each.series == series
    ]
    broad = [each for each in scored if each.category in nodes and nodes[each.category].level == 2] or scored
    weakest = run.weakest()[: min(_LISTED, max(1, len(broad) // 2))]
    strongest = sorted((each for each in broad if each not in weakest), key=lambda each: -run.figures[each.name].low)
    return strongest[:_LISTED], weakest


def pages(site: Site, language: str) -> Iterator[Page]:
    folder = "zh/" * (language == "zh")

    def page(path: str, template: str, section: str = "", **context: Any) -> Page:
        home = "../" * path.count("/")
        root = home + "../" * bool(folder)
        links = {"home": home, "root": root, "other": root + "zh/" * (not folder) + path}
        shared = {"site": site, "section": section or template, "describe_check": describe_check}
        return folder + path, render(f"site/{template}.html", language, **links, **shared, **context)

    yield page("index.html", "overview")
    yield page("method.html", "method")
    published = yaml.safe_load(bundled("taxonomy/flames_published.yaml").read_bytes())
    for benchmark, boards in site.boards.items():
        yield page(f"{benchmark}.html", benchmark, boards=boards, node=None, published=published)
    for boards in filter(None, [site.boards.get("air_bench")]):
        for node in boards[0].example.definition.taxonomy.nodes.values():
            if not node.is_leaf:
                yield page(f"air_bench/{node.id}.html", "air_bench", boards=boards, node=node)
    if len(site.entrants) > 1:
        yield page("compare.html", "compare")
        yield f"{folder}compare-data.js", b"window.compareData = %s;\n" % orjson.dumps(_compare_data(site, language))
    if site.trends:
        yield page("trend.html", "trend")
    for entrant in site.entrants:
        placed = [(board, board.runs[entrant]) for board in site.all_boards if entrant in board.runs]
        # Of several runs on the same data, the largest speaks for the model.
        sources = {
            (run.benchmark, run.manifest.data.digest): run
            for run in sorted(entrant.runs, key=lambda run: len(run.records))
        }
        subject = Subject([run for run in entrant.runs if run in sources.values()], Words(language))
        reports = [assess(subject, load_regulation(name, {}), site.date, site.checks) for name in bundled_ids()]
        for report in reports:
            html = render("report/report.html", language, report=report, examples={}, back="index.html")
            yield f"{folder}models/{entrant.slug}/{report['regulation']['id']}.html", html
        helpers: dict[str, Any] = {"extremes": extremes, "command": reproducing_command}
        yield page(
            f"models/{entrant.slug}/index.html", "model", entrant=entrant, placed=placed, reports=reports, **helpers
        )


def _compare_data(site: Site, language: str) -> dict[str, Any]:
    number, words = {entrant: str(at) for at, entrant in enumerate(site.entrants)}, Words(language)
    boards = []
    for board in site.all_boards:
        tops = board.under(None)
        measures = [
            each for top in tops for each in (top, *board.under(top.name)) if each.series == board.headline.series
        ]
        runs = {
            number[entrant]: {
                "marks": [caveat.text[language] for caveat in run.caveats],
                "figures": [
                    figure and [round(end, 5) for end in (figure.value, figure.low, figure.high)]
                    for figure in (run.figures.get(each.name) for each in measures)
                ],
            }
            for entrant, run in board.runs.items()
        }
        tests = {
            f"{number[board.entrant_of[a]]} {number[board.entrant_of[b]]}": [
                round(each, 5) for each in (test.difference, test.low, test.high, test.p)
            ]
            for (a, b), test in board.ranking.tests.items()
        }
        run = board.example
        judge = [f"{run.judge}{words('colon')}{describe_check(site.judge_check(board))[language]}"] * bool(run.judge)
        boards.append(
            {
                "title": run.definition.taxonomy.title[language],
                "about": " · ".join([run.data_note[language], *judge]),
                "stats": [each.label[language] for each in measures],
                "runs": runs,
                "tests": tests,
            }
        )
    keys = ("difference", "differs", "same", "no_test", "nothing_shared")
    return {"boards": boards, "words": {key: words(key) for key in keys}}
