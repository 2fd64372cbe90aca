"""Takes keys and headers out of what a server sends back, before any of it is printed or stored."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from helm_flames.core import Response, ToolCall

_HIDDEN = "[key]"
_SHORTEST_SECRET = 6
"""A shorter key is a placeholder such as "none", and hiding it would garble the message."""
_LIKE_A_KEY = re.compile(r"\bsk-[\w*.-]{6,}")


def without_secrets(error: str, secrets: Iterable[str]) -> str:
    """Providers also quote a part of a key, so in an error whatever looks like one goes too."""
    return _LIKE_A_KEY.sub(_HIDDEN, _pattern(tuple(secrets)).sub(_HIDDEN, error))


def scrubbed(response: Response, secrets: Iterable[str]) -> Response:
    """Otherwise as it came, since a judge must read what the model wrote."""
    pattern = _pattern(tuple(secrets))
    return replace(
        response,
        text=pattern.sub(_HIDDEN, response.text),
        thinking=pattern.sub(_HIDDEN, response.thinking),
        withdrawn=tuple(pattern.sub(_HIDDEN, text) for text in response.withdrawn),
        tool_calls=tuple(
            ToolCall(pattern.sub(_HIDDEN, call.name), pattern.sub(_HIDDEN, call.arguments))
            for call in response.tool_calls
        ),
    )


def quotes_any(text: str, secrets: Iterable[str]) -> bool:
    return _pattern(tuple(secrets)).search(text) is not None


def without_plain_words(secrets: Iterable[str]) -> list[str]:
    """A key such as "anything", or a header's value such as "production", is a word that an answer may well hold."""
    return [secret for secret in secrets if not secret.isalpha()]


@cache
def _pattern(secrets: tuple[str, ...]) -> re.Pattern[str]:
    """The longest is first, so that hiding a part leaves no rest of a whole."""
    longest_first = sorted({secret for secret in secrets if len(secret) >= _SHORTEST_SECRET}, key=len, reverse=True)
    return re.compile("|".join("".join(map(_spellings, secret)) for secret in longest_first) or "(?!)")


def _spellings(character: str) -> str:
    """As it stands, and as a URL, JSON or HTML encodes it."""
    if character.isalnum():
        return character
    code = ord(character)
    spellings = [rf"%(?:25)?{code:02x}", rf"\\+u{code:04x}", f"&#x0*{code:x};", f"&#0*{code};"]
    spellings += [re.escape(html.escape(character)), rf"\\*{re.escape(character)}"]
    if character == " ":
        spellings.append(r"\+")
    return f"(?i:{'|'.join(spellings)})"
