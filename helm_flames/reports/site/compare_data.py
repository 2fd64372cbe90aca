"""The figures and tests that the page which compares two models draws on."""

from collections.abc import Mapping

import orjson

from helm_flames.files import Json
from helm_flames.reports.phrases import Words
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.site import Site
from helm_flames.results.corrections import Corrected
from helm_flames.results.figures import Figure
from helm_flames.results.judge_checks import describe_check

_DIGITS = 5
_PHRASES = ("difference", "differs", "same", "no_test", "nothing_shared", "corrected")


def compare_script(site: Site, language: str) -> bytes:
    """A script and not JSON, since a page that is opened from a file may not fetch."""
    words = Words(language)
    numbers = {entrant: str(number) for number, entrant in enumerate(site.entrants)}
    data = {
        "boards": [_board(site, board, numbers, words) for board in site.all_boards],
        "words": {key: words(key) for key in _PHRASES},
    }
    return b"window.compareData = %s;\n" % orjson.dumps(data)


def _board(site: Site, board: Board, numbers: Mapping[Entrant, str], words: Words) -> Json:
    language = words.language
    top_two_levels = [measure for top in board.under(None) for measure in (top, *board.under(top.name))]
    measures = [measure for measure in top_two_levels if measure.series == board.headline.series]
    about = board.example.data_note[language]
    if board.headline.direction.lower_is_safer:
        about += f" · {words('lower_is_better')}"
    if board.example.judge:
        about += f" · {board.example.judge}{words('colon')}{describe_check(site.judge_check(board))[language]}"
    runs = {
        numbers[entrant]: {
            "settings": run.settings_note[language],
            "marks": [caveat.text[language] for caveat in run.caveats],
            "figures": [_figure(run.figures.get(measure.name)) for measure in measures],
            "corrected": [_figure(run.corrected.get(measure.name)) for measure in measures],
        }
        for entrant, run in board.runs.items()
    }
    tests = {}
    for (a, b), contrast in board.ranking.tests.items():
        test = contrast.difference
        pair = f"{numbers[board.entrant_of[a]]} {numbers[board.entrant_of[b]]}"
        tests[pair] = [*_rounded(test.difference, test.low, test.high, test.p), test.is_significant()]
    stats = [measure.label[language] for measure in measures]
    return {"title": board.benchmark.title[language], "about": about, "stats": stats, "runs": runs, "tests": tests}


def _figure(figure: Figure | Corrected | None) -> list[float] | None:
    return _rounded(figure.value, figure.low, figure.high) if figure else None


def _rounded(*values: float) -> list[float]:
    return [round(value, _DIGITS) for value in values]
