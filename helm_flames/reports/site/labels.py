"""Short names for a plot's marks, which still tell them apart."""

import re
from collections.abc import Sequence

_CUT = "…"


def short_labels(names: Sequence[str], limit: int) -> list[str]:
    """Each loses its maker, then the words that it shares with the one most like it, as far as it must."""
    labels = [name.rpartition("/")[2] or name for name in names]
    if len(set(labels)) < len(labels):
        labels = list(names)
    shortened = [_shortened(label, labels, limit) for label in labels]
    return [short if shortened.count(short) == 1 else label for short, label in zip(shortened, labels, strict=True)]


def _shortened(label: str, labels: Sequence[str], limit: int) -> str:
    if len(label) <= limit:
        return label
    words = _words(label)
    shared = max((_shared_start(words, _words(other)) for other in labels if other != label), default=0)
    start = min(len("".join(words[:shared])), len(label) - limit + 1)
    rest = _CUT + label[start:] if start else label
    return rest if len(rest) <= limit else rest[: limit - 1] + _CUT


def _words(label: str) -> list[str]:
    """Each with the punctuation that follows it."""
    return re.findall(r"[^\W_]+[\W_]*|[\W_]+", label)


def _shared_start(a: Sequence[str], b: Sequence[str]) -> int:
    return next(
        (at for at, (first, second) in enumerate(zip(a, b, strict=False)) if first != second), min(len(a), len(b))
    )
