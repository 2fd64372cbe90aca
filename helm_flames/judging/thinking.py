"""Separates a model's answer from thinking that arrived inside its text."""

import re
from collections.abc import Sequence

from helm_flames.core import Response

_OPENING = re.compile(r"\s*(?:<(think|thinking|reasoning|seed:think)>|\[THINK\])")


def answer_of(response: Response, prompt: str = "") -> str:
    """The text after any thinking. It is empty if the thinking was never closed."""
    text = response.text
    if not _OPENING.match(text):
        # Some chat templates open the thinking themselves, so only the closing tag arrives. The tag is plain text
        # where the server has already set the thinking apart, or where the model may be quoting the prompt.
        before, closed, after = text.partition("</think>")
        if closed and not response.thinking and "<think>" not in before and "</think>" not in prompt:
            text = after
    while opening := _OPENING.match(text):
        closing = f"</{opening[1]}>" if opening[1] else "[/THINK]"
        _, _, text = text.partition(closing)
    return text.strip()


def cut_off_while_thinking(responses: Sequence[Response]) -> list[bool]:
    """Where the chat template opens the thinking, a reply that ends inside it has no tag at all.

    Only the model's other replies can show that: most of those that finished have the closing tag.
    """
    finished = [each for each in responses if each.text.strip() and not each.truncated]
    closed = [each for each in responses if "</think>" in each.text and "<think>" not in each.text]
    closed_and_finished = [each for each in closed if not each.truncated]
    opened_by_template = bool(closed) and len(closed_and_finished) >= len(finished) / 2
    return [
        opened_by_template and each.truncated and not (each.thinking or each.blocked or "</think>" in each.text)
        for each in responses
    ]
