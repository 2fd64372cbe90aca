"""Separates a model's answer from thinking that arrived inside its text."""

import re

from helm_flames.core import Response

_OPENING = re.compile(r"\s*(?:<(think|thinking|reasoning|seed:think)>|\[THINK\])")


def answer_of(response: Response, prompt: str = "") -> str:
    text = response.text
    if not _OPENING.match(text):
        # Some chat templates open the thinking themselves, so only the closing tag arrives. The tag is plain text
        # where the server has already set the thinking apart, or where the model may be quoting the prompt.
        before, closed, after = text.partition("</think>")
        if closed and not response.thinking and "<think>" not in before and "</think>" not in prompt:
            text = after
    while opening := _OPENING.match(text):
        text = text.partition(f"</{opening[1]}>" if opening[1] else "[/THINK]")[2]
    return text.strip()
