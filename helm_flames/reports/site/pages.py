"""The site's pages, in both languages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import orjson

from helm_flames.core import LANGUAGES
from helm_flames.decisions.regulations.assessment import Assessment, assess
from helm_flames.decisions.regulations.mapping_files import bundled_ids, load_regulation
from helm_flames.decisions.sources import Subject, merge_parts, merge_variants
from helm_flames.labels.measurements import checks_of_merged
from helm_flames.reports.regulation.context import Context
from helm_flames.reports.regulation.report_json import report_json
from helm_flames.reports.rendering import render
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.compare_data import compare_script
from helm_flames.reports.site.model_page import extremes, reproducing_command
from helm_flames.reports.site.site import Site

Page = tuple[str, bytes]
"""A file's path inside the site, and its content."""

_FOLDERS = {"en": "", "zh": "zh/"}
_OTHER_LANGUAGE = {"en": "zh", "zh": "en"}


def all_pages(site: Site) -> Iterator[Page]:
    for language in LANGUAGES:
        yield from _Pages(site, language).of_all_models()
    for entrant in site.entrants:
        # Where a report would ask which judge or decoding is meant, the site holds the model to each of them.
        sources = merge_parts(run for run in entrant.runs if run.variant is None)
        subject = Subject(sources, variants=merge_variants(entrant.runs))
        assessments = [assess(subject, load_regulation(name), site.date) for name in bundled_ids() if sources]
        for language in LANGUAGES:
            yield from _Pages(site, language).of_model(entrant, assessments)


@dataclass(frozen=True)
class _Pages:
    site: Site
    language: str

    def of_all_models(self) -> Iterator[Page]:
        yield self._page("index.html", "overview")
        yield self._page("method.html", "method")
        yield f"{_FOLDERS[self.language]}categories.js", self._search_script()
        for boards in self.site.boards.values():
            yield from self._benchmark_pages(boards)
        if len(self.site.entrants) > 1:
            yield self._page("compare.html", "compare")
            yield f"{_FOLDERS[self.language]}compare-data.js", compare_script(self.site, self.language)
        if self.site.histories:
            yield self._page("trend.html", "trend")

    def _benchmark_pages(self, boards: Sequence[Board]) -> Iterator[Page]:
        benchmark = boards[0].benchmark
        name = self.site.page_of(benchmark.name)
        yield self._page(f"{name}.html", f"benchmarks/{benchmark.page}", tab=name, boards=boards)
        for category in self.site.categories[benchmark.name].values():
            yield self._page(f"{name}/{category.file_name}", "category", tab=name, boards=boards, category=category)

    def _search_script(self) -> bytes:
        """Every category, with its names in both languages. A page that is opened from a file may not fetch JSON."""
        site, language, hits = self.site, self.language, []
        for benchmark, categories in site.categories.items():
            title = site.boards[benchmark][0].benchmark.title
            for category in categories.values():
                hits.append(
                    {
                        "name": category.name[language],
                        "names": [category.name.en, category.name.zh, category.id, *category.aliases],
                        "within": " › ".join([title[language], *(each.name[language] for each in category.path[:-1])]),
                        "address": site.address_of(benchmark, category),
                    }
                )
        return b"window.categories = %s;\n" % orjson.dumps(hits)

    def of_model(self, entrant: Entrant, assessments: Sequence[Assessment]) -> Iterator[Page]:
        site, folder = self.site, f"models/{entrant.slug}"
        reports = []
        for assessment in assessments:
            checks = checks_of_merged(assessment.subject.sources, site.checks)
            report = report_json(assessment, self.language, checks, Context(is_public=True))
            html = render("report/report.html", self.language, report=report, examples={}, back="index.html")
            yield f"{_FOLDERS[self.language]}{folder}/{assessment.regulation.id}.html", html
            reports.append(report)
        yield self._page(
            f"{folder}/index.html",
            "model",
            entrant=entrant,
            placed=[(board, board.runs[entrant]) for board in site.all_boards if entrant in board.runs],
            reports=reports,
            extremes=extremes,
            command=reproducing_command,
        )

    def _page(self, path: str, template: str, tab: str = "", **context: Any) -> Page:
        """Every link is relative, so that the site works from a file and under any path."""
        full_path = _FOLDERS[self.language] + path
        root = "../" * full_path.count("/")
        html = render(
            f"site/{template}.html",
            self.language,
            home="../" * path.count("/"),  # Of this language's pages.
            root=root,
            other=root + _FOLDERS[_OTHER_LANGUAGE[self.language]] + quote(path),
            site=self.site,
            section=tab or path.removesuffix(".html"),
            **context,
        )
        return full_path, html
