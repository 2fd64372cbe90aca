"""Forward passes that skip the tokens which an input shares with the one before: for a judge, the rubric."""

import inspect
import os
from typing import Any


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
