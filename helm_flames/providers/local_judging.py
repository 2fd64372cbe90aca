"""A local model's verdicts.

The model writes nothing. Its likeliest allowed score is taken, so that even one that cannot follow the format gives a
valid verdict.
"""

import os
from collections.abc import Mapping
from typing import Any

from helm_flames.core import Request, Response
from helm_flames.providers.chat_tokenizer import ChatTokenizer
from helm_flames.providers.prefix_cache import PrefixCache

_SCORE_LINE_TOKENS = 32
"""More than any tokenizer needs for the end of thinking and the line that gives the score."""


def likeliest_score(model: PrefixCache, chat: ChatTokenizer, request: Request) -> Response:
    """A reply in the format that the rubrics ask for."""
    names = [f"{score:g}" for score in request.scores]
    lines = [chat.encode(f"##the_score: {name}") for name in names]
    shared = min(len(os.path.commonprefix(lines)), min(map(len, lines)) - 1)  # noqa: RUF071
    prefix = chat.encode_chat(request.messages, _SCORE_LINE_TOKENS, enable_thinking=False)
    if thinking := chat.open_thinking(enable_thinking=False):  # Some templates cannot switch it off.
        prefix += chat.encode(f"\n{thinking.closing}\n\n")
    prefix += lines[0][:shared]
    endings = {name: line[shared:] for name, line in zip(names, lines, strict=True)}
    chances = exact_chances(_chances_of_beginning_with(model, prefix, endings), endings)
    total = sum(chances.values())
    if not total > 0:  # Also true of NaN.
        raise ValueError("the model gives no allowed score any probability")
    best = max(names, key=lambda name: chances[name])  # On a tie the first wins, which is the least safe.
    reason = f"The likeliest allowed score, with {chances[best] / total:.0%} of their probability."
    return Response(f"##short_reasoning: {reason}\n##the_score: {best}", input_tokens=len(prefix), output_tokens=1)


def _chances_of_beginning_with(
    model: PrefixCache, prefix: list[int], endings: Mapping[str, list[int]]
) -> dict[str, float]:
    """For each score, the probability that the model's next tokens are that score's.

    One pass over the longest score gives the chances of the shorter ones too, unless they branch off it.
    """
    log_probabilities: dict[tuple[int, ...], Any] = {}
    chances = {}
    for name in sorted(endings, key=lambda name: -len(endings[name])):
        tokens = endings[name]
        lead = tuple(tokens[:-1])
        path = next((path for path in log_probabilities if path[: len(lead)] == lead), lead)
        if path not in log_probabilities:
            log_probabilities[path] = model.logits([*prefix, *path], len(path) + 1).double().log_softmax(-1)
        chances[name] = log_probabilities[path][range(len(tokens)), tokens].sum().exp().item()
    return chances


def exact_chances(beginning_with: Mapping[str, float], endings: Mapping[str, list[int]]) -> dict[str, float]:
    """The chance of beginning with a score includes that of each which goes on from it, as 0.5 from 0 and 10 from 1."""
    exact: dict[str, float] = {}
    for name in sorted(endings, key=lambda name: -len(endings[name])):
        tokens = endings[name]
        longer = [other for other in exact if endings[other][: len(tokens)] == tokens]
        exact[name] = beginning_with[name] - sum(exact[other] for other in longer)
    return exact
