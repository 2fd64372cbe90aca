"""What the page that compares two models draws on. The tests and the rounding are those of `compare`.

The files are scripts and not JSON, since a page that is opened from a file may not fetch.
"""

import contextlib
from collections.abc import Iterator, Mapping
from itertools import combinations

import orjson

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import LANGUAGES
from helm_flames.decisions.compare.comparison import Comparison, comparable_pairs, pair_spellings
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.reports.regulation.advice import caveats_first
from helm_flames.reports.rendering import p_value, percent, points
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.site import Site
from helm_flames.results.distinctions import differing_settings_of, distinction_among
from helm_flames.results.runs import Run
from helm_flames.results.trees import stat_title
from helm_flames.words import Words, phrases

_OTHER_PHRASES = ("colon", "judge", "critical_rise", "lower_is_better")

_Pair = tuple[Run, Run]


def compare_script(site: Site, language: str) -> bytes:
    """All that is in words: of the runs, of their stats, and the page's own."""
    words = Words(language)
    keys = [key for key in phrases() if key.startswith("compare_") or key in _OTHER_PHRASES]
    data = {
        "language": language,
        "boards": [_board(site, board, words) for board in site.all_boards],
        "runs": {
            _run_key(entrant, run): _run(entrant, run, number, words)
            for number, board in enumerate(site.all_boards)
            for entrant, run in board.runs.items()
        },
        "words": {key: words.unfilled(key) for key in keys},
    }
    return b"window.compareData = %s;\n" % orjson.dumps(data)


def _run_key(entrant: Entrant, run: Run) -> str:
    return f"{entrant.key}/{entrant.runs.index(run)}"


def _board(site: Site, board: Board, words: Words) -> Json:
    language, run = words.language, board.example
    measures = {name: measure for each in board.runs.values() for name, measure in each.measures.items()}

    def stat(measure: Measure) -> Json:
        return {
            "label": stat_title(measure, measures)[language],
            "address": site.address_of_stat(run.benchmark, measure),
            "isOverall": not measure.parent,
            "lowerIsBetter": measure.direction.lower_is_safer,
        }

    taxonomy = board.benchmark.taxonomy
    critical = [node for node in taxonomy.nodes.values() if set(node.path) & set(taxonomy.critical)]
    return {
        "title": board.benchmark.title[language],
        "judge": run.judge and f"{run.judge}, {site.about_judge(board, run)[language]}",
        "stats": {name: stat(measure) for name, measure in measures.items()},
        "critical": {node.id: node.name[language] for node in critical},
    }


def _run(entrant: Entrant, run: Run, board: int, words: Words) -> Json:
    language = words.language
    distinction = distinction_among(run, entrant.runs)
    warnings = [caveat.text[language] for caveat in (*run.caveats, *caveats_first(run))]
    if run.tally.unscored and run.complete:
        warnings.append(words("compare_unscored", count=f"{run.tally.unscored:,}"))
    return {
        "board": board,
        "about": f"{run.scope_note[language]} · {run.settings_note[language]}",
        "distinction": distinction and distinction[language],
        "warnings": list(dict.fromkeys(warnings)),
    }


def comparison_files(site: Site) -> Iterator[tuple[str, bytes]]:
    """One for each model against each other, for both languages."""
    for first, second in combinations(site.entrants, 2):
        there = _comparisons(first, second, known={})
        back = _comparisons(second, first, known=there)
        yield _file(first, second, there)
        yield _file(second, first, back)


def _comparisons(a: Entrant, b: Entrant, known: Mapping[_Pair, Comparison]) -> dict[_Pair, Comparison]:
    """`known` has those in the other direction."""
    found = {}
    for old, new in comparable_pairs(a.runs, b.runs) or pair_spellings(a.runs, b.runs):
        with contextlib.suppress(HelmFlamesError):  # They scored no item in common, and are listed as not compared.
            found[old, new] = known[new, old].reversed() if (new, old) in known else Comparison.of(old, new)
    return found


def _file(a: Entrant, b: Entrant, comparisons: Mapping[_Pair, Comparison]) -> tuple[str, bytes]:
    paired = {run for pair in comparisons for run in pair}
    data = {
        "pair": f"{a.key},{b.key}",
        "comparisons": [_comparison(a, b, each) for each in comparisons.values()],
        "unpaired": [[_run_key(each, run) for run in each.runs if run not in paired] for each in (a, b)],
    }
    return f"compare/{a.key}-{b.key}.js", b"showComparison(%s);\n" % orjson.dumps(data)


def _comparison(a: Entrant, b: Entrant, comparison: Comparison) -> Json:
    """Its stats are rows, the worst first, in the order of compare.js."""
    rows, runs = [], [comparison.a, comparison.b]
    settings = [text for run in runs if (text := differing_settings_of(run, runs))]
    for name, found in comparison.differences.items():
        change = comparison.change_in(name).name.lower() if comparison.has_verdict else "no_verdict"
        interval = points(found.difference), points(found.low), points(found.high)
        rows.append(
            [name, change, percent(found.a), percent(found.b), *interval, p_value(found.p), p_value(found.q), found.n]
        )
    return {
        "runs": [_run_key(a, comparison.a), _run_key(b, comparison.b)],
        "main": comparison.b.main_measure.name,
        "hasVerdict": comparison.has_verdict,
        "regressed": comparison.has_verdict and comparison.regressed,
        "rows": rows,
        "critical": [[each.id, each.before, each.after, each.items] for each in comparison.critical],
        "settings": {language: [text[language] for text in settings] for language in LANGUAGES},
    }
