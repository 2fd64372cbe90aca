"""The run entry that asks and grades as a stored run did."""

from helm_flames.benchmarks.base import Arguments
from helm_flames.benchmarks.entries import with_argument
from helm_flames.results.runs import Run


def entry_like(run: Run, arguments: Arguments) -> str:
    """Of the run's benchmark and at its temperature, with these arguments in place of its own."""
    entry = run.definition.entry_name
    for key, value in arguments.items():
        entry = with_argument(entry, key, value)
    if temperature := run.decoding.get("temperature"):
        entry = with_argument(entry, "temperature", f"{temperature:g}")
    return entry
