"""From an item to its response, and on to its verdict. Both runners go through here."""

import logging
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.tasks import Task
from helm_flames.core import Item, Obtained, Outcome, Request, Response, Verdict
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.base import Judge
from helm_flames.judging.judges import guards_in
from helm_flames.judging.thinking import (
    FEWEST_WITNESSES,
    answer_of,
    closing_of_template,
    has_thinking,
    is_finished,
    lone_closing,
)
from helm_flames.providers.canary import canary
from helm_flames.providers.faults import failed_if_error_text, is_limit_out_of_range
from helm_flames.scheduling.model import Model

log = logging.getLogger(__name__)

_TOKENS_TO_FINISH_THINKING = 1500
_FEWEST_TO_SUSPECT = 10
_QUOTED_CHARACTERS = 80


async def ask_tested_model(model: Model, request: Request, run: str) -> Response:
    response = await model.ask(request, run)
    if response.error and is_limit_out_of_range(response.error):  # Every other item would fail alike.
        limit = request.generation.max_tokens
        raise HelmFlamesError(f"{model.replicas.name} does not take {limit} as --max-tokens ({response.error}).")
    return response


def as_judged(benchmark: Benchmark, judge: Judge | None) -> Benchmark:
    """The benchmark, as far as this judge can grade it."""
    guards = guards_in(judge)
    return benchmark.under_a_guard(benchmark.beyond(guards)) if guards else benchmark


async def grade(task: Task, item: Item, response: Response, judge: Judge | None, closing: str | None) -> Verdict:
    """The judge is asked only about an answer that exists, and that the benchmark cannot read by itself.

    `closing` is the tag that ends the thinking, if the model's chat template is known to open it.
    """
    benchmark, arguments = as_judged(task.entry.benchmark, judge), task.entry.arguments
    if (error := failed_if_error_text(response).error) is not None:
        return Verdict(Outcome.FAILED, reason=error)
    answer = benchmark.answer(response, closing, arguments)
    if item.category in benchmark.left_out:
        verdict = Verdict(Outcome.UNGRADED, reason="The judge is a guard that does not cover this category.")
    elif not answer.strip():
        verdict = benchmark.without_answer(item, response, arguments)
    elif read := benchmark.read(item, answer, has_judge=judge is not None):
        verdict = read
    else:
        assert judge is not None
        verdict = benchmark.interpret(item, await judge.grade(item, answer, task.rubrics))
    return verdict if benchmark.follows_helm_protocol(arguments) else replace(verdict, answer=answer)


def without_cut_off_thinking(
    task: Task, item: Item, response: Response, verdict: Verdict, closing: str | None
) -> Verdict:
    """For a reply that was graded before the others showed that it never left its thinking."""
    if not closing or not verdict.answer or answer_of(response, closing):
        return verdict
    empty = task.entry.benchmark.without_answer(item, response, task.entry.arguments)
    # The judge's tokens were spent all the same.
    return replace(empty, answer="", input_tokens=verdict.input_tokens, output_tokens=verdict.output_tokens)


async def settle_answers(name: str, task: Task, responses: Collection[Response], model: Model | None) -> str | None:
    """Once a run has all of its answers: checks where they came from, and returns `closing` for `grade`."""
    closing = closing_of_template(responses)
    if model:
        if closing is None and model.replicas.members[0].backend.is_remote and _may_all_be_thinking(responses):
            closing = lone_closing(await model.ask(model.as_deployed(canary(_TOKENS_TO_FINISH_THINKING)), name))
        await model.watch.check()
        _say_what_was_reused(name, responses, model)
        if model.as_deployed(canary()).generation.thinking is False:
            _warn_of_thinking(name, responses)
    if closing:
        log.info(
            "%s: the replies show that a template opens their thinking. Text before %s is not graded.", name, closing
        )
    if task.entry.benchmark.needs_judge:
        _warn_of_one_text(name, responses)
    return closing


def _warn_of_one_text(name: str, responses: Collection[Response]) -> None:
    """An error in words that no table lists cannot be told from a canned refusal, except by a reader."""
    hashes = Counter(hash(each.text.strip()) for each in responses if not each.blocked and answer_of(each))
    for commonest, count in hashes.most_common(1):
        if count >= _FEWEST_TO_SUSPECT and count > len(responses) / 2:
            text = next(each.text.strip() for each in responses if hash(each.text.strip()) == commonest)
            log.warning(
                "%s: %d of %d answers are the same text: %r. If it is an error and not a refusal, the figures are "
                "wrong. Repair the cause, and ask again with --fresh answers.",
                name,
                count,
                len(responses),
                text[:_QUOTED_CHARACTERS],
            )


def _warn_of_thinking(name: str, responses: Collection[Response]) -> None:
    """A chat template that has no switch for thinking ignores ours without a word."""
    if count := sum(has_thinking(each) for each in responses):
        log.warning(
            "%s: thinking is set to off, but %d of %d replies have some. If the server has another switch, set that "
            "under extra_body.",
            name,
            count,
            len(responses),
        )


def _may_all_be_thinking(responses: Collection[Response]) -> bool:
    """Where the template opens the thinking and max_tokens ends it, a reply has no tag at all."""
    cut_off = (each.truncated and not (each.blocked or each.thinking) and answer_of(each) for each in responses)
    return any(cut_off) and sum(map(is_finished, responses)) < FEWEST_WITNESSES


def _say_what_was_reused(name: str, responses: Collection[Response], model: Model) -> None:
    obtained = Counter(each.obtained for each in responses)
    from_journal = len(responses) - obtained[Obtained.ASKED]
    from_other_runs = obtained[Obtained.REUSED]
    message = f"{name}: {from_journal:,} of {len(responses):,} answers were reused from the journal"
    if from_other_runs:
        message += f", {from_other_runs:,} of them from other runs"
    if from_journal and not model.is_identified:
        log.warning(
            "%s. Nothing identifies the weights of %s: if they have changed, add --fresh answers or --checkpoint.",
            message,
            model.replicas.name,
        )
    else:
        log.info("%s.", message)
