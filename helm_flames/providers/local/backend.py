"""`local/` models: transformers, in this process."""

import math
from collections.abc import Sequence
from pathlib import Path

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.local.chat_tokenizer import ChatTokenizer
from helm_flames.providers.local.generation import generate
from helm_flames.providers.local.in_process import InProcessBackend, placement, require_all_weights
from helm_flames.providers.local.judging import PrefixCache, likeliest_score


class LocalBackend(InProcessBackend):
    def load(self, folder: Path) -> None:
        from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        device, dtype = placement(config.dtype)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, padding_side="left")
        if not tokenizer.chat_template:
            raise HelmFlamesError(f"{self.name} has no chat template, so it is not a chat model.")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        self._model, report = AutoModelForCausalLM.from_pretrained(
            folder, config=config, trust_remote_code=False, dtype=dtype, output_loading_info=True
        )
        require_all_weights(self.name, report)
        self._model.to(device).eval()
        self._cached_model = PrefixCache(self._model)
        context_length = getattr(self._model.config.get_text_config(), "max_position_embeddings", math.inf)
        self._chat = ChatTokenizer(tokenizer, context_length)

    def compute(self, requests: Sequence[Request]) -> list[Response]:
        import torch

        with torch.inference_mode():
            if requests[0].scores:
                return [likeliest_score(self._cached_model, self._chat, request) for request in requests]
            return generate(self._model, self._chat, requests)
