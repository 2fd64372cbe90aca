"""A local model's verdicts.

The model writes nothing. Its likeliest allowed score is taken, so that even one that cannot follow the format gives a
valid verdict.
"""

import inspect
import os
from collections.abc import Mapping
from typing import Any

from helm_flames.core import Request, Response
from helm_flames.providers.local.chat_tokenizer import ChatTokenizer

_SCORE_LINE_TOKENS = 32
"""More than any tokenizer needs for the end of thinking and the line that gives the score."""


class PrefixCache:
    def __init__(self, model: Any) -> None:
        self._model = model
        # transformers renamed this argument, and `forward` would swallow the wrong name and lose the prefix.
        taken = inspect.signature(model.forward).parameters
        self._argument = next((name for name in ("cache", "past_key_values") if name in taken), "")
        self._tokens: list[int] = []
        self._cache: Any = None

    def logits(self, tokens: list[int], last: int) -> Any:
        """The model's logits at the `last` final positions."""
        import torch
        from transformers.cache_utils import DynamicCache, DynamicLayer

        # The cache is taken out first, so that a pass which fails halfway leaves no half-extended one behind.
        before, cache = self._tokens, self._cache
        self._tokens, self._cache = [], None
        shared = len(os.path.commonprefix([before, tokens[:-last]]))  # noqa: RUF071
        if 0 < shared < len(before):
            cache.crop(shared - len(before))
        inputs = torch.tensor([tokens[shared:]], device=self._model.device)
        past = {self._argument: cache} if shared else {}
        output = self._model(inputs, use_cache=True, logits_to_keep=last, **past)
        cache = output.get(self._argument)
        # A sliding window or a recurrent state cannot be wound back to an earlier token.
        if type(cache) is DynamicCache and {type(layer) for layer in cache.layers} == {DynamicLayer}:
            self._tokens, self._cache = tokens, cache
        return output.logits[0, -last:]


def likeliest_score(model: PrefixCache, chat: ChatTokenizer, request: Request) -> Response:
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
    return Response(reason, score=request.scores[names.index(best)], input_tokens=len(prefix), output_tokens=1)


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
