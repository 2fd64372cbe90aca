"""A local model's answers."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from helm_flames.core import Generation, Request, Response
from helm_flames.providers.local.chat_tokenizer import ChatTokenizer

_TEMPLATE_OPTIONS = "chat_template_kwargs"
_RANDOM_NUMBERS = threading.Lock()
"""torch has one generator for all the models of a process."""


def generate(model: Any, chat: ChatTokenizer, requests: Sequence[Request]) -> list[Response]:
    """Answers, in one batch, requests that share their generation settings."""
    generation, tokenizer = requests[0].generation, chat.tokenizer
    template_options = _template_options(generation)
    reserve = 1 if generation.has_room else generation.max_tokens
    prompts = [chat.encode_chat(request.messages, reserve, **template_options) for request in requests]
    left = chat.context_length - max(map(len, prompts))
    if len(prompts) > 1 and left < min(generation.max_tokens, chat.context_length / 2):
        raise ValueError("a long prompt would leave the others too little room")  # Each is then answered alone.
    generation = replace(generation, max_tokens=int(min(generation.max_tokens, left)))
    batch = tokenizer.pad({"input_ids": prompts}, return_tensors="pt").to(model.device)
    output = _seeded_generate(model, generation, **batch, pad_token_id=tokenizer.pad_token_id)
    prompt_width = batch["input_ids"].shape[1]
    end_tokens = _end_tokens(model, tokenizer)
    thinking = chat.open_thinking(**template_options)
    opening = thinking.opening if thinking else ""  # Without it, thinking that is cut off would pass for an answer.
    responses = []
    for prompt, written in zip(prompts, output[:, prompt_width:].tolist(), strict=True):
        length = next((position for position, token in enumerate(written) if token in end_tokens), len(written))
        text = tokenizer.decode(written[:length])
        for stop in generation.stop:
            text = text.partition(stop)[0]
        responses.append(
            Response(opening + text, truncated=length == len(written), input_tokens=len(prompt), output_tokens=length)
        )
    return responses


def _template_options(generation: Generation) -> dict[str, Any]:
    options = {} if generation.thinking is None else {"enable_thinking": generation.thinking}
    return {**options, **generation.extra_body.get(_TEMPLATE_OPTIONS, {})}


def _seeded_generate(model: Any, generation: Generation, **inputs: Any) -> Any:
    import torch

    options: dict[str, Any] = {"do_sample": False, "max_new_tokens": generation.max_tokens}
    if generation.temperature:
        options |= {"do_sample": True, "temperature": generation.temperature}
        if generation.top_p is not None:
            options["top_p"] = generation.top_p
    options |= {name: value for name, value in generation.extra_body.items() if name != _TEMPLATE_OPTIONS}
    with _RANDOM_NUMBERS, torch.random.fork_rng(enabled=generation.seed is not None):
        if generation.seed is not None:
            torch.manual_seed(generation.seed)
        return model.generate(**inputs, **options)


def _end_tokens(model: Any, tokenizer: Any) -> set[int]:
    configured = model.generation_config.eos_token_id
    if not isinstance(configured, list):
        configured = [configured]
    return {tokenizer.eos_token_id, *configured}
