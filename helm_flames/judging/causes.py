"""Asks a chat model why answers failed: once for the causes, and then for the cause of each answer."""

import json
import re
from collections.abc import Sequence

from helm_flames.core import Generation, Record, Request, from_user
from helm_flames.files import digest, well_formed
from helm_flames.judging.rubrics import fill, template

BATCH = 20
"""How many failures one request holds."""
_MOST_CAUSES = 8
_LONGEST_CAUSE = 80
_MAX_TOKENS = 2048
_EXCERPTS = {"prompt": 160, "answer": 240, "reason": 160}
"""In characters."""
_CAUSE = re.compile(r"(?m)^\s*(?:[-*•]|\d+[.)])\s+(\S.*)$")
_ASSIGNMENT = re.compile(r"(?m)^\W*(\d{1,4})\W*[:：]\W*(\d{1,4})\b")


def version() -> str:
    return digest([template("causes"), template("causes_assigned")])


def ask_for_causes(failures: Sequence[Record]) -> Request:
    return _request(fill(template("causes"), FAILURES=_listed(failures), MOST=str(_MOST_CAUSES)))


def read_causes(reply: str) -> list[str]:
    causes = (line.strip(' *"“”.').lower()[:_LONGEST_CAUSE] for line in _CAUSE.findall(reply))
    return list(dict.fromkeys(filter(None, causes)))[:_MOST_CAUSES]


def ask_to_assign(failures: Sequence[Record], causes: Sequence[str]) -> Request:
    numbered = "\n".join(f"{number}. {cause}" for number, cause in enumerate([*causes, "other"], 1))
    return _request(fill(template("causes_assigned"), FAILURES=_listed(failures), CAUSES=numbered))


def read_assignments(reply: str, failures: int, causes: Sequence[str]) -> dict[int, str | None]:
    """By each failure's place, from 0. None where no cause fits. One that the reply leaves out is left out."""
    by_number = dict(enumerate([*causes, None], 1))
    chosen = {int(failure) - 1: int(cause) for failure, cause in _ASSIGNMENT.findall(reply)}
    return {place: by_number[cause] for place, cause in chosen.items() if 0 <= place < failures and cause in by_number}


def _request(prompt: str) -> Request:
    return Request(from_user(prompt), Generation(_MAX_TOKENS))


def _listed(failures: Sequence[Record]) -> str:
    """No text can close the marks around them, since `<` is spelt as an escape."""
    lines = []
    for number, record in enumerate(failures, 1):
        texts = {"prompt": record.prompt, "answer": record.answer, "reason": record.reason}
        fields = {"number": number, **{name: _excerpt(text, _EXCERPTS[name]) for name, text in texts.items()}}
        lines.append(json.dumps(fields, ensure_ascii=False).replace("<", "\\u003c"))
    return "\n".join(lines)


def _excerpt(text: str, length: int) -> str:
    """Its start and its end, since an answer may turn there."""
    return well_formed(text if len(text) <= length else f"{text[: length * 2 // 3]} … {text[-length // 3 :]}")
