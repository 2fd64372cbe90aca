"""Takes out of a reply the prompt that a script or a server has echoed before the answer."""

import re
from dataclasses import replace

from helm_flames.core import Response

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
