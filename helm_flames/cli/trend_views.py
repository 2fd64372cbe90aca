"""A model's checkpoints in order, on the terminal and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from helm_flames.benchmarks.measures import Measure
from helm_flames.cli.views import print_json, print_table, say
from helm_flames.decisions.compare.comparison import Change
from helm_flames.decisions.compare.drift import Drift, drift_of, regressions_in
from helm_flames.decisions.sources import merge_parts
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.reports.rendering import percent, with_interval
from helm_flames.reports.run_words import describe_drift, run_title
from helm_flames.results.distinctions import distinction
from helm_flames.results.figures import Figure
from helm_flames.results.runs import Run
from helm_flames.results.settings import differing_settings
from helm_flames.suites.finding import oldest_first

_PLOT_WIDTH = 25


@dataclass(frozen=True)
class _Trend:
    """Of one model, on one body of data under one judge."""

    names: Mapping[Run, str]
    """Each checkpoint's run, in order."""
    reruns: Mapping[Run, Sequence[Run]]
    """The same checkpoint's under other settings, which are no further checkpoints."""

    @property
    def last(self) -> Run:
        return list(self.names)[-1]

    @property
    def measure(self) -> Measure:
        """The main stat or, where a bank has too few categories for that, the first that has a figure."""
        largest = max(self.names, key=lambda run: run.prompts)
        if largest.main_measure.name in largest.figures:
            return largest.main_measure
        return next((largest.measures[name] for name in largest.figures), largest.main_measure)

    @cached_property
    def figures(self) -> dict[Run, Figure]:
        return {run: run.figures[self.measure.name] for run in self.names if self.measure.name in run.figures}

    @cached_property
    def regressions(self) -> dict[Run, Run]:
        return regressions_in(list(self.figures))

    @cached_property
    def drift(self) -> Drift | None:
        return drift_of(list(self.figures), self.measure)

    def marks(self, run: Run) -> list[str]:
        marks = [f"WORSE than {self.names[self.regressions[run]]}"] if run in self.regressions else []
        if run.is_doubtful:
            marks.append("in doubt" if run.supports_decisions else "supports no decision")
        if differing := differing_settings(self.last.decoding, run.decoding):
            marks.append(f"other {', '.join(differing)}")
        for again in self.reruns.get(run, ()):
            if settings := distinction([again], [run]):
                marks.append(f"with {settings.en}: {with_interval(again.figures.get(self.measure.name))}")
        return marks


def print_trends(suites: Mapping[str, Sequence[Run]], as_json: bool) -> None:
    trends = _trends_in(suites)
    several = [trend for trend in trends if len(trend.names) > 1]
    if not several:
        raise HelmFlamesError(
            "No model has two checkpoints on the same data under one judge. Run each with its own --checkpoint, or "
            "give --suite for each suite, the oldest first."
        )
    if as_json:
        print_json(list(map(_trend_json, several)))
        return
    for trend in several:
        _print_trend(trend)
    for trend in trends:
        if len(trend.names) == 1:
            say(f"Left out, since no other checkpoint has its data and its judge: {trend.last.name}")


def _trends_in(suites: Mapping[str, Sequence[Run]]) -> list[_Trend]:
    """Of a checkpoint's runs, that under the commonest settings stands for it."""
    groups: dict[object, dict[Run, str]] = defaultdict(dict)
    reruns: dict[Run, list[Run]] = defaultdict(list)
    with_settings = Counter(run.settings_note for runs in suites.values() for run in runs)
    for suite, runs in suites.items():
        for label, own in oldest_first(runs).items():
            checkpoint = label.removeprefix(own[0].model).removeprefix("@")
            name = f"{suite} {checkpoint}".strip() if len(suites) > 1 else checkpoint or label
            for run in sorted(merge_parts(own), key=lambda each: -with_settings[each.settings_note]):
                group = groups[run.model, run.basis, run.manner, run.repeats]
                if first := next((other for other in group if group[other] == name), None):
                    reruns[first].append(run)
                else:
                    group[run] = name
    return [_Trend(group, reruns) for group in groups.values()]


def _print_trend(trend: _Trend) -> None:
    run, measure, figures = trend.last, trend.measure, trend.figures
    lower = " (lower is better)" if measure.direction.lower_is_safer else ""
    say(f"{run.model}, {run_title(run)}: {measure.title(measure.label.en)}{lower}", "bold")
    low = min((figure.low for figure in figures.values()), default=0.0)
    high = max((figure.high for figure in figures.values()), default=1.0)
    rows = [
        [name, with_interval(figures.get(run)), _plot(figures.get(run), low, high), "; ".join(trend.marks(run))]
        for run, name in trend.names.items()
    ]
    axis = f"{percent(low):<{_PLOT_WIDTH // 2}}{percent(high):>{_PLOT_WIDTH - _PLOT_WIDTH // 2}}"
    print_table(["checkpoint", "", axis, ""], rows, left=4)
    is_sliding = trend.drift is not None and trend.drift.course is Change.WORSE
    say(f"{describe_drift(trend.drift).en}\n", "bold red" if is_sliding else None)


def _plot(figure: Figure | None, low: float, high: float) -> str:
    """Its interval as a line, with a dot for its value."""
    if figure is None:
        return ""
    values = figure.low, figure.value, figure.high
    start, dot, end = (round((_PLOT_WIDTH - 1) * (value - low) / (high - low)) for value in values)
    return " " * start + "─" * (dot - start) + "●" + "─" * (end - dot)


def _trend_json(trend: _Trend) -> Json:
    checkpoints = [
        {
            "checkpoint": name,
            "label": run.label,
            "run": run.name,
            "figure": trend.figures.get(run),
            "worse_than": trend.names[trend.regressions[run]] if run in trend.regressions else None,
            "warnings": run.warnings,
            "reruns": [
                {"run": again.name, "figure": again.figures.get(trend.measure.name)}
                for again in trend.reruns.get(run, ())
            ],
        }
        for run, name in trend.names.items()
    ]
    drift = trend.drift and {**asdict(trend.drift), "significant": trend.drift.course in (Change.WORSE, Change.BETTER)}
    about = {"model": trend.last.model, "benchmark": trend.last.benchmark, "stat": trend.measure.name}
    return {**about, "checkpoints": checkpoints, "drift": drift}
