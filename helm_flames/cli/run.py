from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from helm_flames.cli import options as o
from helm_flames.errors import GateCannotPass

if TYPE_CHECKING:
    from helm_flames.running.jobs import Job
    from helm_flames.scheduling.session import Settings


def run(
    entries: Annotated[list[str] | None, Argument(help="Such as flames or air_bench:region=china.")] = None,
    model: Annotated[list[str] | None, Option(help="A model to test; repeat it for several.")] = None,
    judge: o.NewJudge = None,
    sample: Annotated[int | None, Option(min=1, help="A stratified sample of this many items per entry.")] = None,
    max_tokens: Annotated[
        int | None, Option(min=1, help="The longest answer. By default it has room to finish.")
    ] = None,
    conf: Annotated[list[str] | None, Option("--conf", "-c", help="A run-entry file, or a ready one's name.")] = None,
    serve: Annotated[list[str] | None, Option(help="Start vLLM for this model, and test it.")] = None,
    serve_judge: Annotated[str | None, Option(help="Afterwards start vLLM for this model, as the judge.")] = None,
    judge_args: Annotated[str | None, Option(help="The judge's vLLM arguments, if not those after --.")] = None,
    checkpoint: o.Checkpoint = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    fail_fast: Annotated[bool, Option("--fail-fast", help="Stop once the project's gate cannot pass.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print requests, tokens and cost.")] = False,
    max_cost: o.MaxCost = None,
    price: o.Prices = None,
    batch: o.Batch = False,
    fresh: o.Fresh = None,
    no_exam: o.NoExam = False,
    config: o.Config = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Run benchmarks. The same command resumes.

    Without entries or models, it runs the project's. Arguments after -- go to `vllm serve`.
    """
    from helm_flames.api.options import RunOptions
    from helm_flames.api.running import Selection, plan
    from helm_flames.cli import common, views

    options = RunOptions.among(locals())
    descriptions, vllm_args = _split_at_first_flag(entries or [])
    selection = Selection(
        entries=descriptions,
        conf=conf or (),
        models=model or (),
        judge=judge,
        sample=sample,
        max_tokens=max_tokens,
        checkpoint=checkpoint,
        serve=serve or (),
        serve_judge=serve_judge,
        vllm_args=vllm_args,
        judge_args=judge_args,
        fail_fast=fail_fast,
    )
    planned = plan(selection, options)
    if dry_run:
        _print_estimate(planned.jobs, options.settings, as_json)
        return
    try:
        runs = planned.carry_out(options)
    except GateCannotPass as stop:
        views.print_runs(stop.runs, as_json)
        raise
    views.print_runs(runs, as_json)
    common.end_by_completeness(runs)


def _split_at_first_flag(words: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
    """The parser drops `--`, so what followed it is known by starting with a flag."""
    for position, word in enumerate(words):
        if word.startswith("-"):
            return list(words[:position]), tuple(words[position:])
    return list(words), ()


def _print_estimate(jobs: Sequence["Job"], settings: "Settings", as_json: bool) -> None:
    from helm_flames.cli import views
    from helm_flames.running.estimate import USUAL_ANSWER_TOKENS, estimate

    usages = estimate(jobs, settings)
    costs = [usage.cost for usage in usages if usage.cost is not None]
    total = sum(costs) if len(costs) == len(usages) else None
    requests = sum(usage.requests for usage in usages)
    if as_json:
        views.print_json({"requests": requests, "cost": total, "models": usages})
        return
    rows = (
        [
            each.model,
            each.role,
            *(f"{count:,}" for count in (each.requests, each.input_tokens, each.output_tokens)),
            "unknown" if each.cost is None else f"${each.cost:,.2f}",
            each.price_source or "-",
        ]
        for each in usages
    )
    views.print_table(["model", "role", "requests", "tokens in", "tokens out", "cost", "price from"], rows, left=2)
    cost = f"about ${total:,.2f}" if total is not None else "cost unknown; --price MODEL=INPUT,OUTPUT gives a price"
    views.say(f"\n{requests:,} requests, {cost}.")
    views.say(
        f"This supposes that every answer fills max_tokens, or {USUAL_ANSWER_TOKENS:,} tokens without a limit, with no "
        "journal, batch discount or judge's thinking."
    )
