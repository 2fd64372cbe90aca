"""Whether two names mean one model. A server may add a path, a provider, a file's type or a snapshot's date."""

import re
from typing import NamedTuple

_FILE_TYPE = re.compile(r"(?:[-.](?:i?q\d\w*|b?f(?:16|32)))?\.gguf$")
_VENDOR = re.compile(
    r"^(?:[a-z]+\.){1,2}(?=[a-z])|^(?:[a-z]+:(?:chat|completion|messages|responses)|openai|anthropic):"
)
"""As in Bedrock's `us.anthropic.claude-…` and promptfoo's `openai:chat:gpt-…`."""
_SNAPSHOT = re.compile(r"[-@:](?:(?P<date>20\d\d-?\d\d-?\d\d|\d\d-\d\d|\d{6}|[012]\d{2,3})|latest|0)(?:-v\d:\d)?$")
_SEPARATOR = re.compile(r"[-_.: ]+")
_HUB_CACHE = re.compile(r"models--[^/]+?--([^/]+)/snapshots/.*")


class _Name(NamedTuple):
    model: str
    snapshot: str


def is_same_model(first: str, second: str) -> bool:
    """An alias and its snapshot are one model. Two snapshots are two."""
    a, b = _parsed(first), _parsed(second)
    return a.model == b.model and (a.snapshot == b.snapshot or not a.snapshot or not b.snapshot)


def _parsed(name: str) -> _Name:
    path = _HUB_CACHE.sub(r"\1", name.lower().replace("\\", "/"))
    last = _VENDOR.sub("", _FILE_TYPE.sub("", path.rstrip("/").rpartition("/")[2]))
    snapshot = _SNAPSHOT.search(last)
    if snapshot is None or last.startswith("checkpoint"):  # A trainer's step is no date.
        return _Name(_SEPARATOR.sub("-", last), "")
    return _Name(_SEPARATOR.sub("-", last[: snapshot.start()]), (snapshot["date"] or "").replace("-", ""))
