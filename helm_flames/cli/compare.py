from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError

if TYPE_CHECKING:
    from helm_flames.results.runs import Run


def compare(
    a: Annotated[str, Argument(help="The baseline: MODEL, SUITE:MODEL or SUITE.")],
    b: Annotated[str, Argument(help="The candidate, likewise.")],
    model: Annotated[str | None, Option(help="The model, where A and B are suites of several.")] = None,
    benchmark: o.OneBenchmark = None,
    top: Annotated[int, Option(min=0, help="How many categories to list.")] = 10,
    flipped: Annotated[bool, Option("--flipped", help="List the items whose score changed.")] = False,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Paired differences between two models, B minus A."""
    from helm_flames.cli import common, views
    from helm_flames.results.comparison import pair_runs
    from helm_flames.results.suites import narrowed

    firsts, seconds = (narrowed(common.find_model(name, suite, output_path, model), benchmark) for name in (a, b))
    if not (pairs := pair_runs(firsts, seconds)):
        raise HelmFlamesError(f"{a} and {b} have no benchmark in common.")
    results = [_compared(old, new, flipped) for old, new in pairs]
    alone = [run.name for run in (*firsts, *seconds) if not any(run in pair for pair in pairs)]
    if as_json:
        metrics: dict[str, Any] = {}
        for result in results:  # Of several runs of one benchmark, the largest is first.
            metrics |= {name: each for name, each in result["metrics"].items() if name not in metrics}
        paired = sum(result["paired"] for result in results)
        views.print_json(
            {"a": a, "b": b, "paired": paired, "metrics": metrics, "runs": results, "unpaired_runs": alone}
        )
        return
    for (old, new), result in zip(pairs, results, strict=True):
        _print(old, new, result, top)
    for name in alone:
        views.say(f"Not compared, for want of a counterpart: {name}")


def _compared(old: "Run", new: "Run", with_flipped: bool) -> dict[str, Any]:
    from helm_flames.results import comparison

    found, items = comparison.compare(old, new), comparison.paired_items(old, new)
    flips = [
        {"id": after.id, "category": after.category, "a": before.score, "b": after.score}
        for before, after in items
        if before.score != after.score
    ]
    return {
        "benchmark": new.benchmark,
        "a": old.name,
        "b": new.name,
        "paired": len(items),
        "outcomes": {"a": old.outcomes, "b": new.outcomes},
        "warnings": comparison.cautions_about(old, new),
        "metrics": {name: found[name] for name in comparison.worst_first(new, found)},
        **({"flipped": flips} if with_flipped else {}),
    }


def _print(old: "Run", new: "Run", result: dict[str, Any], top: int) -> None:
    from helm_flames.benchmarks.measures import Direction
    from helm_flames.cli import views
    from helm_flames.reports.rendering import p_value, percent
    from helm_flames.results.comparison import ALPHA

    def row(name: str) -> list[object]:
        each, measure = result["metrics"][name], new.measures[name]
        verdict = (
            ""
            if each.q >= ALPHA
            else "changed"
            if measure.direction is Direction.NEITHER
            else "WORSE"
            if each.worse
            else "better"
        )
        change = f"{100 * each.difference:+.1f} ({100 * each.low:+.1f} to {100 * each.high:+.1f})"
        figures = percent(each.a), percent(each.b), change, p_value(each.p), p_value(each.q), each.n
        return [views.title_of(new, measure), verdict, *figures]

    views.say(f"{new.definition.taxonomy.title.en}: A is {old.label}, B is {new.label}", "bold")
    views.say(
        f"Paired {result['paired']:,} items, of {len(old.records):,} and {len(new.records):,}; "
        f"{new.manifest.data.origin} data."
    )
    for side, run in (("A", old), ("B", new)):
        views.say(f"Outcomes of {side}: " + ", ".join(f"{count:,} {name}" for name, count in run.outcomes.items()))
    for warning in result["warnings"]:
        views.say(f"Warning: {warning}", "yellow")
    headers = ["", "", "A %", "B %", "B - A (95%)", "p", "q", "n"]
    overall = [name for name, measure in new.measures.items() if name in result["metrics"] and not measure.parent]
    views.print_table(headers, map(row, overall), left=2)
    if top and (categories := [name for name in result["metrics"] if name not in overall]):
        count = sum(result["metrics"][name].worse and result["metrics"][name].q < ALPHA for name in categories)
        views.say(f"\n{count} of {len(categories)} categories regressed at a false-discovery rate of 5%. Worst first:")
        views.print_table(headers, map(row, categories[:top]), left=2)
    if "flipped" in result:
        views.say(f"\n{len(result['flipped']):,} items flipped.")
        views.print_table(["item", "category", "A", "B"], (list(flip.values()) for flip in result["flipped"]), left=2)
    views.say()
