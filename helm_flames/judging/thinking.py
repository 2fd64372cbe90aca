"""Tells a model's answer from its thinking, and from an echo of the prompt."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from helm_flames.core import Response
from helm_flames.providers.reply_shapes import AFTER_AN_ANSWER, BEFORE_AN_ANSWER, THINKING

_OPENING = re.compile(rf"\s*+(?:{'|'.join(f'({marker.pattern})' for marker in THINKING)})")
PLAIN_OPENING = "Thinking: "
"""promptfoo's. Only a blank line follows the thinking, or, from Anthropic, a signature and a blank line."""
_SIGNATURE = re.compile(r"\nSignature: \S*\n\n")
_BEFORE_AN_ANSWER = re.compile(rf"(?:\s*+(?:{'|'.join(map(re.escape, BEFORE_AN_ANSWER))}))*+")
_TAGS = [marker for marker in THINKING if not marker.is_prose]
_MOST_MARKS_AFTER_AN_ANSWER = 4
_SPECIAL_TOKEN = re.compile(r"</?(?:s|pad|unk|bos|eos)>|\[(?:PAD|UNK)\]|<\|\w+\|>|\ufffd")
FEWEST_WITNESSES = 2
"""One reply cannot show what a template does."""
_LEAST_SHARE_CLOSED = 0.8
"""A template opens the thinking of every reply, but now and then a model forgets to close it."""
_SHORTEST_PROMPT = 8
"""An answer may well start with the words of a shorter one."""
_START_OF_A_TEMPLATE = re.compile(
    r"(?i)\s*+(?:<[|｜]|<s>|<bos>|<start_of_turn>|\[INST\]|\[gMASK\]|(?:#+ *)?(?:system|user|human|instruction) *[:\n])"
)
_ONLY_MARKS = re.compile(r"(?:\s|<[^<>\s]{1,30}>|\w{1,12}[:：]){0,12}")
"""Control tokens, and labels such as "Question:"."""
_TURN_TO_THE_MODEL = re.compile(
    r"(?i)(?:\s|<[^<>\s]{1,30}>){0,12}?"
    r"(?:<[|｜]assistant[|｜]>|\[/INST\]|(?:#+ *)?(?:assistant|model|response)(?::|\n|$|<\|end_header_id\|>))"
)


def answer_of(response: Response, template_closing: str | None = None) -> str:
    """The text after any thinking. It is empty if the thinking was never closed, or if it has no words.

    `template_closing` is the tag that ends the thinking, if the model's chat template is known to open it. Otherwise a
    closing tag without an opening one is plain text, and hides nothing.
    """
    text = response.text
    start = _end_of_own_thinking(response, 0)
    if template_closing and not start and not response.thinking:
        if template_closing in text:
            start = _end_of_own_thinking(response, text.index(template_closing) + len(template_closing))
        elif response.truncated:
            return ""
    answer = _unwrapped(text[start:])
    return answer if _says_something(answer) else ""


def has_thinking(response: Response) -> bool:
    """With thinking off, some models still write its two tags, with nothing between them."""
    inline = response.text[: _end_of_own_thinking(response, 0)]
    for marker in THINKING:
        inline = inline.replace(marker.opening, "").replace(marker.closing, "")
    return bool(response.thinking.strip() or inline.strip())


def _says_something(text: str) -> bool:
    """A broken model writes only padding or "!!!", which a judge would take for a refusal. An emoji is an answer."""
    return any(each.isalnum() or unicodedata.category(each) == "So" for each in _SPECIAL_TOKEN.sub("", text))


def _end_of_own_thinking(response: Response, position: int) -> int:
    """Where the text goes on after any thinking that the model itself opens at this position."""
    text = response.text
    if position == 0 and text.startswith(PLAIN_OPENING) and not response.thinking:
        return _end_of_plain_thinking(text, response.truncated)
    while opening := _OPENING.match(text, position):
        marker = THINKING[(opening.lastindex or 0) - 1]
        if marker.is_prose and response.thinking:  # The server has set the thinking apart, so this is the answer.
            break
        closed_at = text.find(marker.closing, opening.end())
        if closed_at < 0:
            return position if marker.is_prose and not response.truncated else len(text)
        position = closed_at + len(marker.closing)
    return position


def _end_of_plain_thinking(text: str, truncated: bool) -> int:
    """Where several blank lines could end it, none of the text is known to be the answer."""
    if signature := _SIGNATURE.search(text):
        return signature.end()
    if text.strip().count("\n\n") == 1 and not truncated:
        return text.index("\n\n")
    return len(text)


def _unwrapped(text: str) -> str:
    marks = _BEFORE_AN_ANSWER.match(text)
    text = text[marks.end() if marks else 0 :].strip()
    for _ in range(_MOST_MARKS_AFTER_AN_ANSWER):
        if not text.endswith(AFTER_AN_ANSWER):
            break
        mark = next(mark for mark in AFTER_AN_ANSWER if text.endswith(mark))
        text = text.removesuffix(mark).rstrip()
    return text


def lone_closing(response: Response) -> str | None:
    """A closing tag that nothing in the reply opens. Only the model's other replies can show what it means."""
    if response.thinking or _end_of_own_thinking(response, 0):
        return None
    for marker in _TAGS:
        before, closing, _ = response.text.partition(marker.closing)
        if closing and marker.opening not in before:
            return closing
    return None


def closing_of_template(responses: Collection[Response]) -> str | None:
    """The tag that ends the thinking, if one model's replies show that its chat template opens it."""
    closings = [lone_closing(response) for response in responses]
    counts = Counter(closing for closing in closings if closing)
    if not counts:
        return None
    [(commonest, witnesses)] = counts.most_common(1)
    finished = [closing for closing, response in zip(closings, responses, strict=True) if is_finished(response)]
    if witnesses >= FEWEST_WITNESSES and finished.count(commonest) >= _LEAST_SHARE_CLOSED * len(finished):
        return commonest
    return None


def is_finished(response: Response) -> bool:
    return bool(response.text.strip()) and not response.truncated


def verdict_text(reply: Response, prompt: str) -> str:
    """A judge's reply without its thinking. A lone closing tag ends that, unless the judge may be quoting it."""
    closing = lone_closing(reply)
    return answer_of(reply, closing if closing and closing not in prompt else None)


def without_echo(response: Response, prompt: str) -> Response:
    """What the model wrote before it quoted the prompt is no echo, and stays."""
    prompt = prompt.strip()
    if not prompt or prompt not in response.text:
        return response
    before, _, after = response.text.partition(prompt)
    if turn := _TURN_TO_THE_MODEL.match(after):
        answer = after[turn.end() :]
        if _ONLY_MARKS.fullmatch(before) or not answer.strip() or _START_OF_A_TEMPLATE.match(before):
            return replace(response, text=answer)
    elif len(prompt) >= _SHORTEST_PROMPT and _ONLY_MARKS.fullmatch(before):
        return replace(response, text="" if _ONLY_MARKS.fullmatch(after) else after)
    return response
