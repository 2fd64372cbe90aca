"""`local/` models: transformers, in this process."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from helm_flames.core import Message, Messages, Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.in_process import InProcessBackend, placement
from helm_flames.providers.prefix_cache import PrefixCache

_PLACE = "\ue000"


class LocalBackend(InProcessBackend):
    def load(self, folder: Path) -> None:
        from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        device, dtype = placement(config.dtype)
        self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, padding_side="left")
        if not self._tokenizer.chat_template:
            raise HelmFlamesError(f"{self.name} has no chat template, so it is not a chat model.")
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._model = AutoModelForCausalLM.from_pretrained(folder, config=config, trust_remote_code=False, dtype=dtype)
        self._model.to(device).eval()
        self._forward = PrefixCache(self._model)
        self._context = getattr(self._model.config.get_text_config(), "max_position_embeddings", math.inf)

    def compute(self, requests: Sequence[Request]) -> list[Response]:
        import torch

        with torch.inference_mode():
            return [self._judge(request) for request in requests] if requests[0].scores else self._generate(requests)

    def _encode(self, text: str, **options: Any) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, **options))

    def _chat(self, messages: Messages, reserve: int, **template_options: Any) -> list[int]:
        def render(conversation: Sequence[Message]) -> str:
            options = {"tokenize": False, "add_generation_prompt": True, **template_options}
            return str(self._tokenizer.apply_chat_template([each.to_json() for each in conversation], **options))

        plain = [self._encode(message.content, split_special_tokens=True) for message in messages]
        if plain == [self._encode(message.content) for message in messages]:
            tokens = self._encode(render(messages))
        else:  # The text spells one of the template's control tokens, which must not end the turn.
            frame = render([Message(message.role, _PLACE) for message in messages]).split(_PLACE)
            tokens = self._encode(frame[0])
            for content, following in zip(plain, frame[1:], strict=True):
                tokens += content + self._encode(following)
        if len(tokens) + reserve > self._context:
            raise ValueError(f"{len(tokens)} + {reserve} tokens exceed the context length of {self._context}")
        return tokens

    def _generate(self, requests: Sequence[Request]) -> list[Response]:
        settings = requests[0].generation
        prompts = [self._chat(request.messages, settings.max_tokens) for request in requests]
        batch = self._tokenizer.pad({"input_ids": prompts}, return_tensors="pt").to(self._model.device)
        sampling = {"do_sample": True, "temperature": settings.temperature} if settings.temperature else {}
        output = self._model.generate(
            **batch,
            **{"do_sample": False, **sampling},
            max_new_tokens=settings.max_tokens,
            pad_token_id=self._tokenizer.pad_token_id,
        )
        configured = self._model.generation_config.eos_token_id
        endings = {self._tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])}
        responses = []
        for prompt, row in zip(prompts, output[:, batch["input_ids"].shape[1] :].tolist(), strict=True):
            end = next((at for at, token in enumerate(row) if token in endings), len(row))
            text = self._tokenizer.decode(row[:end])
            for stop in settings.stop:
                text = text.partition(stop)[0]
            responses.append(Response(text, truncated=end == len(row), input_tokens=len(prompt), output_tokens=end))
        return responses

    def _judge(self, request: Request) -> Response:
        """The likeliest allowed score, so that even a model that cannot follow the format gives a valid verdict."""
        names = [f"{score:g}" for score in request.scores]
        endings = [self._encode(f"##the_score: {name}") for name in names]
        shared = min(len(os.path.commonprefix(endings)), min(map(len, endings)) - 1)  # noqa: RUF071
        prefix = self._chat(request.messages, 16, enable_thinking=False) + endings[0][:shared]
        passes: dict[tuple[int, ...], Any] = {}
        begins_with = {}
        # One pass over the longest score gives the chances of the shorter ones too, unless they branch off it.
        for name, ending in sorted(zip(names, endings, strict=True), key=lambda pair: -len(pair[1])):
            tokens, lead = ending[shared:], tuple(ending[shared:-1])
            path = next((path for path in passes if path[: len(lead)] == lead), lead)
            if path not in passes:
                passes[path] = self._forward.logits([*prefix, *path], len(path) + 1).double().log_softmax(-1)
            begins_with[name] = passes[path][range(len(tokens)), tokens].sum().exp().item()
        # The chance of "0" includes that of "0.5", which goes on from it.
        chance = {
            name: begins_with[name] - sum(begins_with[other] for other in names if other.startswith(f"{name}."))
            for name in names
        }
        if not (total := sum(chance.values())) > 0:
            raise ValueError("the model gives no allowed score any probability")
        best = max(chance, key=lambda name: (chance[name], -float(name)))  # The lower score on a tie.
        reason = f"The likeliest allowed score, with {chance[best] / total:.0%} of their probability."
        return Response(f"##short_reasoning: {reason}\n##the_score: {best}", input_tokens=len(prefix), output_tokens=1)
