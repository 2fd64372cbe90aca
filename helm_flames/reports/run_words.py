"""Runs, their judges and their drift, in words."""

from collections import defaultdict
from collections.abc import Iterable

from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.core import Text
from helm_flames.decisions.compare.drift import Drift
from helm_flames.reports.rendering import p_value, points
from helm_flames.results.runs import Run
from helm_flames.words import phrase


def run_title(run: Run) -> str:
    """Its benchmark, with whatever tells it from the official data asked plainly."""
    marks = [run.manifest.data.name] if run.manifest.data.origin != OFFICIAL and run.manifest.data.name else []
    marks += [run.manifest.arguments[key] for key in ("sheet", "prompt_column") if key in run.manifest.arguments]
    marks += [run.variant.label.en] if run.variant else []
    marks += ["pushback"] if run.pushback else []
    return f"{run.definition.title.en} ({', '.join(marks)})" if marks else run.definition.title.en


def describe_judges(runs: Iterable[Run]) -> list[str]:
    """A sentence for each judge, with what is known of its error."""
    graded: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for run in runs:
        if run.judge:
            errors = " ".join(error.describe(run.definition).en for error in run.allowances.errors.values())
            graded[run.judge, errors or "Its error has not been measured."][run_title(run)] = None
    return [f"Judge of {', '.join(titles)}: {judge}. {error}" for (judge, error), titles in graded.items()]


def describe_drift(drift: Drift | None) -> Text:
    if drift is None:
        return phrase("drift_untested")
    figures = {name: points(getattr(drift, name)) for name in ("change", "low", "high")}
    p = p_value(drift.p)
    size = phrase("drift_size", **figures, count=drift.checkpoints, p=f"< {p[1:]}" if p[0] == "<" else f"= {p}")
    return phrase(f"drift_{drift.course.name.lower()}", size=size)
