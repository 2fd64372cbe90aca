"""Turns messages into a local model's tokens, by its own chat template."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from helm_flames.core import Message, from_user
from helm_flames.providers.reply_shapes import THINKING, Thinking

_PLACEHOLDER = "\ue000"
"""A private-use character, which no template holds."""


class ChatTokenizer:
    def __init__(self, tokenizer: Any, context_length: float) -> None:
        self.tokenizer = tokenizer
        self.context_length = context_length

    def encode(self, text: str, **options: Any) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, **options))

    def encode_chat(self, messages: Sequence[Message], reserve: int, **template_options: Any) -> list[int]:
        """The tokens up to the start of the reply. Raises `ValueError` unless `reserve` more fit after them."""
        as_text = [self.encode(message.content, split_special_tokens=True) for message in messages]
        if as_text == [self.encode(message.content) for message in messages]:
            tokens = self.encode(self._render(messages, template_options))
        else:
            # A message spells one of the template's control tokens, which must stay text and not end the turn.
            emptied = [Message(message.role, _PLACEHOLDER) for message in messages]
            opening, *after_each = self._render(emptied, template_options).split(_PLACEHOLDER)
            tokens = self.encode(opening)
            for content, following in zip(as_text, after_each, strict=True):
                tokens += content + self.encode(following)
        if len(tokens) + reserve > self.context_length:
            raise ValueError(f"{len(tokens)} + {reserve} tokens exceed the context length of {self.context_length}")
        return tokens

    def open_thinking(self, **template_options: Any) -> Thinking | None:
        """The thinking that the template opens for the model, if it does."""
        start_of_reply = self._render(from_user(_PLACEHOLDER), template_options).rstrip()
        return next((each for each in THINKING if not each.is_prose and start_of_reply.endswith(each.opening)), None)

    def _render(self, messages: Sequence[Message], options: dict[str, Any]) -> str:
        conversation: list[dict[str, Any]] = [message.to_json() for message in messages]
        if self._wants_parts:
            conversation = [{**each, "content": [{"type": "text", "text": each["content"]}]} for each in conversation]
        return self._apply_template(conversation, options)

    @cached_property
    def _wants_parts(self) -> bool:
        """Llama Guard's template reads only lists of parts. Given plain text, it leaves the conversation empty."""
        return _PLACEHOLDER not in self._apply_template([{"role": "user", "content": _PLACEHOLDER}], {})

    def _apply_template(self, conversation: Sequence[dict[str, Any]], options: dict[str, Any]) -> str:
        return str(
            self.tokenizer.apply_chat_template(conversation, tokenize=False, add_generation_prompt=True, **options)
        )
