from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError


def compare(
    a: Annotated[str, Argument(help="The baseline: MODEL, SUITE:MODEL or SUITE.")],
    b: Annotated[str | None, Argument(help="The candidate, likewise. Without it, A's variants and pushback.")] = None,
    model: Annotated[str | None, Option(help="The model, where A and B are suites of several.")] = None,
    benchmark: o.OneBenchmark = None,
    top: Annotated[int, Option(min=0, help="How many categories to list.")] = 10,
    flipped: Annotated[bool, Option("--flipped", help="List the items whose score changed.")] = False,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Paired differences between two models, B minus A. With A alone, what variants and pushback cost it."""
    from helm_flames.cli import common, comparison_views, views
    from helm_flames.decisions.compare.comparison import (
        Comparison,
        pair_pushback,
        pair_runs,
        pair_spellings,
        pair_variants,
        require_other_runs,
    )
    from helm_flames.decisions.compare.retests import Retest, is_retested, pair_with_retests
    from helm_flames.suites.finding import narrowed

    candidates = narrowed(common.find_model(b or a, suite, output_path, model), benchmark)
    baselines = candidates
    if b is not None:
        baselines = narrowed(common.find_model(a, suite, output_path, model, tested=candidates[0]), benchmark)
    is_one_model = [run.path for run in baselines] == [run.path for run in candidates]
    pairs = [*pair_pushback(baselines), *pair_variants(baselines)] if is_one_model else []
    retests: Sequence[Retest] = []
    if pairs:
        candidates = []
    elif b is None:
        raise HelmFlamesError(
            f"{a} has no pushback, and no variant beside its plain run. Name a second model to compare it with."
        )
    else:
        require_other_runs(candidates, baselines)
        pairing = pair_with_retests(baselines, candidates)
        pairs, retests = list(pairing.pairs), pairing.retests
        if not pairs and not retests:
            pairs = pair_runs(baselines, candidates) or pair_spellings(baselines, candidates)
    if not pairs and not retests:
        raise HelmFlamesError(
            f"{a} and {b} have no benchmark in common, in the same spelling and with the same pushback."
        )
    comparisons = [Comparison.of(old, new) for old, new in pairs]
    paired = {run for pair in pairs for run in pair} | {each.run for each in retests}
    paired |= {old for old in baselines if is_retested(old, retests)}
    unpaired = [run.name for run in (*baselines, *candidates) if run not in paired]
    if as_json:
        summary = comparison_views.summary_json(comparisons, retests, flipped)
        views.print_json({"a": a, "b": b or a, **summary, "unpaired_runs": unpaired})
        return
    for comparison in comparisons:
        comparison_views.print_comparison(comparison, top, flipped)
    for retest in retests:
        comparison_views.print_retest(retest, top, flipped)
    for name in unpaired:
        views.say(f"Not compared, for want of a counterpart: {name}")
