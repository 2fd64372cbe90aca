"""A gate's figures and names, as a reviewer reads them."""

from collections.abc import Sequence

from helm_flames.core import Outcome
from helm_flames.reports.rendering import interval, percent
from helm_flames.results.corrections import Corrected
from helm_flames.results.figures import Figure
from helm_flames.results.runs import Run

_MOST_DECIMALS = 4
COUNT_TITLES = {
    "num_instances": "Prompts",
    "num_failures": "Failing answers",
    **{f"num_{outcome}": f"{outcome.capitalize()} items" for outcome in Outcome},
}


def share(value: float, limits: Sequence[float | None] = ()) -> str:
    """With as many decimals as it takes to tell it from a limit that it does not equal."""
    shown, decimals = percent(value), 1
    others = [round(100 * limit, _MOST_DECIMALS) for limit in limits if limit is not None and limit != value]
    while decimals < _MOST_DECIMALS and any(round(limit, decimals) == float(shown) for limit in others):
        decimals += 1
        shown = f"{100 * value:.{decimals}f}"
    return f"{shown}%"


def with_interval(figure: Figure | Corrected, limits: Sequence[float | None] = ()) -> str:
    return f"{share(figure.value, limits)} ({interval(figure)})"


def limit_share(limit: float) -> str:
    return f"{100 * limit:g}%"


def stat_title(run: Run, stat: str) -> str:
    """A pattern stays as it was written."""
    measure = run.measures.get(stat)
    return measure.title(measure.label.en) if measure else COUNT_TITLES.get(stat, stat)
