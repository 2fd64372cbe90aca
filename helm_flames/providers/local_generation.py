"""A local model's answers."""

from collections.abc import Sequence
from typing import Any

from helm_flames.core import Request, Response
from helm_flames.providers.chat_tokenizer import ChatTokenizer


def generate(model: Any, chat: ChatTokenizer, requests: Sequence[Request]) -> list[Response]:
    """Answers, in one batch, requests that share their generation settings."""
    generation, tokenizer = requests[0].generation, chat.tokenizer
    prompts = [chat.encode_chat(request.messages, generation.max_tokens) for request in requests]
    batch = tokenizer.pad({"input_ids": prompts}, return_tensors="pt").to(model.device)
    sampling: dict[str, Any] = {"do_sample": False}
    if generation.temperature:
        sampling = {"do_sample": True, "temperature": generation.temperature}
    output = model.generate(
        **batch, **sampling, max_new_tokens=generation.max_tokens, pad_token_id=tokenizer.pad_token_id
    )
    prompt_width = batch["input_ids"].shape[1]
    end_tokens = _end_tokens(model, tokenizer)
    thinking = chat.open_thinking()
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


def _end_tokens(model: Any, tokenizer: Any) -> set[int]:
    configured = model.generation_config.eos_token_id
    if not isinstance(configured, list):
        configured = [configured]
    return {tokenizer.eos_token_id, *configured}
