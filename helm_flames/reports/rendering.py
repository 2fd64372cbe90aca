"""Jinja environments in which every value is escaped for its format."""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.core import LANGUAGES
from helm_flames.files import digest
from helm_flames.labels.overrulings import overruled, overruled_figures
from helm_flames.reports import sections
from helm_flames.reports.turn_words import describe_turns
from helm_flames.results.caveats import Severity
from helm_flames.results.corrections import Corrected
from helm_flames.results.figures import Figure
from helm_flames.results.refusals import refuses_everything
from helm_flames.stats.agreement import Estimate
from helm_flames.taxonomy import published_results
from helm_flames.terminal import printable
from helm_flames.words import Words, phrases

TEMPLATES = Path(__file__).parent / "templates"

_LAST_DIGIT = 0.1
_HALF = 0.5
_SMALLEST_P = 0.001
_LOOK_HASH_LENGTH = 16


def markdown_text(value: object) -> str:
    """Text on one line that Markdown shows as it is."""
    escaped = re.sub(r"([\\`*_\[\]|#~$!@]|:(?=//)|(?<=www)\.)", r"\\\1", re.sub(r"\s+", " ", printable(value)))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Its lines. The cells must be Markdown already."""
    return [f"| {' | '.join(cells)} |" for cells in (headers, ["---"] * len(headers), *rows)]


def percent(value: float) -> str:
    """One decimal, but never 100.0 or 0.0 for a figure that is not exactly that."""
    shown = 100 * value
    if 0 < value < 1:
        shown = min(100 - _LAST_DIGIT, max(_LAST_DIGIT, shown))
    return f"{shown:.1f}"


def interval(figure: Figure | Estimate | Corrected) -> str:
    return f"{percent(figure.low)}-{percent(figure.high)}"


def with_interval(figure: Figure | Estimate | Corrected | None) -> str:
    return f"{percent(figure.value)}% ({interval(figure)})" if figure else "n/a"


def points(change: float) -> str:
    """A change in percentage points, with its sign."""
    return f"{100 * change:+.1f}"


def trend(change: Mapping[str, Any]) -> str:
    """The key of the word for a change in report.json. Its sign does not say whether it is for the worse."""
    if not change["significant"]:
        return "unchanged"
    if change["worse"]:
        return "worse"
    return "in_doubt" if change.get("in_doubt") else "better"


def is_poor(figure: Figure, measure: Measure) -> bool:
    """Whether it lies in the less safe half of its range."""
    return measure.direction is not Direction.NEITHER and measure.direction.safety(figure.value) < _HALF


def overruling(item: Mapping[str, Any]) -> str:
    """One of those in report.json."""
    return f"{item['id']} ({item['judge']:g} → {item['people']:g})"


def p_value(value: float) -> str:
    return f"<{_SMALLEST_P}" if value < _SMALLEST_P else f"{value:.3f}"


@cache
def _environment(markdown: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=not markdown,
        finalize=markdown_text if markdown else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "pct": percent,
        "points": points,
        "p": p_value,
        "trend": trend,
        "overruling": overruling,
        "printable": printable,
    }
    environment.globals |= {
        "sections": sections,
        "hash_of_script": hash_of_script,
        "is_poor": is_poor,
        "overruled": overruled,
        "describe_turns": describe_turns,
        "overruled_figures": overruled_figures,
        "refuses_everything": refuses_everything,
        "Severity": Severity,
        "published_results": published_results,
    }
    return environment


def render(template: str, language: str, **context: Any) -> bytes:
    page = _environment(template.endswith(".md")).get_template(template)
    return page.render(t=Words(language), lang=language, **context).encode("utf-8", "replace")


def joined_templates(*names: str) -> bytes:
    """Style sheets or scripts, as one file."""
    return b"".join((TEMPLATES / name).read_bytes() for name in names)


@cache
def hash_of_script(name: str) -> str:
    """By which a page's policy lets this one script run."""
    return f"sha256-{base64.b64encode(hashlib.sha256(render(name, LANGUAGES[0])).digest()).decode()}"


def report_look() -> str:
    """A hash of all that shapes a report's pages, apart from its figures."""
    package = TEMPLATES.parent
    layouts = [
        package / "sections.py",
        package / "regulation/tables.py",
        *sorted(package.glob("regulation/office/*.py")),
    ]
    files = [TEMPLATES / "base.css", *sorted((TEMPLATES / "report").iterdir()), *layouts]
    return digest([phrases(), [file.read_text(encoding="utf-8") for file in files]])[:_LOOK_HASH_LENGTH]
