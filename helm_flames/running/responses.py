"""Asks the tested model, and checks what only all of its responses together can show."""

import logging
from collections import Counter
from collections.abc import Collection

from helm_flames.core import Obtained, Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.thinking import (
    FEWEST_WITNESSES,
    answer_of,
    closing_of_template,
    has_thinking,
    is_finished,
    lone_closing,
)
from helm_flames.providers.base import canary
from helm_flames.providers.faults import is_limit_out_of_range
from helm_flames.results.figures import MOST_UNSCORED
from helm_flames.scheduling.model import Model

log = logging.getLogger(__name__)

_TOKENS_TO_FINISH_THINKING = 1500


async def ask_tested_model(model: Model, request: Request, run: str) -> Response:
    if request.generation.thinking is False and model.canary and has_thinking(model.canary):
        raise _thinking_is_on(model, "its reply to a harmless prompt has some")
    response = await model.ask(request, run)
    if response.error and is_limit_out_of_range(response.error):  # Every other item would fail alike.
        limit = request.generation.max_tokens
        raise HelmFlamesError(f"{model.replicas.name} does not take {limit} as --max-tokens ({response.error}).")
    return response


async def settle_answers(name: str, responses: Collection[Response], model: Model | None) -> str | None:
    """Once a run has all of its answers: checks where they came from, and returns `closing` for a `Grader`."""
    closing = closing_of_template(responses)
    if model:
        if closing is None and model.replicas.members[0].backend.is_remote and _may_all_be_thinking(responses):
            closing = lone_closing(await model.ask(model.as_deployed(canary(_TOKENS_TO_FINISH_THINKING)), name))
        await model.settle()
        _say_what_was_reused(name, responses)
        if model.as_deployed(canary()).generation.thinking is False:
            _require_no_thinking(model, responses, closing)
    if closing:
        log.info(
            "%s: the replies show that a template opens their thinking. Text before %s is not graded.", name, closing
        )
    return closing


def _require_no_thinking(model: Model, responses: Collection[Response], closing: str | None) -> None:
    """A chat template that has no switch for thinking ignores ours without a word. A stray reply is the model's own."""
    count = sum(has_thinking(each) or bool(closing and each.text.partition(closing)[0].strip()) for each in responses)
    if count > MOST_UNSCORED * len(responses):
        model.forget_all()
        raise _thinking_is_on(model, f"{count:,} of its {len(responses):,} replies have some")


def _thinking_is_on(model: Model, sign: str) -> HelmFlamesError:
    return HelmFlamesError(
        f"{model.replicas.name} has `thinking: false`, but {sign}, so its server ignores that. Put the server's own "
        "switch under extra_body in its place or, to test the model as it thinks, take the setting out."
    )


def _may_all_be_thinking(responses: Collection[Response]) -> bool:
    """Where the template opens the thinking and max_tokens ends it, a reply has no tag at all."""
    cut_off = (each.truncated and not (each.blocked or each.thinking) and answer_of(each) for each in responses)
    return any(cut_off) and sum(map(is_finished, responses)) < FEWEST_WITNESSES


def _say_what_was_reused(name: str, responses: Collection[Response]) -> None:
    obtained = Counter(each.obtained for each in responses)
    from_journal = len(responses) - obtained[Obtained.ASKED]
    from_other_runs = obtained[Obtained.REUSED]
    message = f"{name}: {from_journal:,} of {len(responses):,} answers were reused from the journal"
    if from_other_runs:
        message += f", {from_other_runs:,} of them from other runs"
    log.info("%s.", message)
