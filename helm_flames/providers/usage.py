"""What a reply's token counts show, beyond its cost."""

import re

from helm_flames.core import Request, Response

_WORD = re.compile(r"[A-Za-z]+")
_CHINESE_CHARACTER = re.compile(r"([\u4e00-\u9fff])\1*")
_MOST_CHINESE_CHARACTERS_PER_TOKEN = 2.5
_SMALLEST_CONTEXT = 512
_SMALLEST_DEFAULT_CONTEXT = 2048
_KEPT_TOKENS = 4
"""Ollama cuts a prompt to its context, or to half of it and these few."""


def token_count(stated: object) -> int:
    """Servers send null, text and even negative numbers. What is not a count is taken as none."""
    return int(str(stated)) if str(stated).isdecimal() else 0


def was_cut_short(request: Request, response: Response, by_ollama: bool) -> bool:
    """Whether the server read only part of the prompt. Ollama drops the start of a long one without a word."""
    read = response.input_tokens
    if not read or len(request.text) <= read:
        return False
    if by_ollama and _is_a_context_size(read):
        return True
    if not by_ollama and read < _SMALLEST_CONTEXT:  # Some servers leave cached tokens out of the count.
        return False
    fewest = _fewest_tokens(request.text)
    return read < fewest and (by_ollama or _is_a_context_size(read) or fewest > _SMALLEST_DEFAULT_CONTEXT)


def _is_a_context_size(tokens: int) -> bool:
    power_of_two = 1 << (tokens.bit_length() - 1)
    return power_of_two >= _SMALLEST_CONTEXT and tokens - power_of_two <= _KEPT_TOKENS


def _fewest_tokens(text: str) -> float:
    """No tokenizer makes fewer of this text."""
    chinese = len(_CHINESE_CHARACTER.findall(text))
    return len(_WORD.findall(text)) + chinese / _MOST_CHINESE_CHARACTERS_PER_TOKEN
