"""Failures in groups, by the causes that a model gave them. The groups decide nothing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from helm_flames.benchmarks.datasets import row_id
from helm_flames.core import Record
from helm_flames.decisions.failures.answers import Answer
from helm_flames.files import digest
from helm_flames.results.runs import Run

OTHER = "other"
_EXAMPLES = 3
_KEY_LENGTH = 16


@dataclass(frozen=True)
class Pattern:
    cause: str
    answers: Sequence[Answer]
    """The worst first."""
    change: int | None
    """In its count, on the prompts that the baseline was asked too. None without a baseline."""

    @property
    def examples(self) -> list[Answer]:
        """Of different categories as far as it has them, and such as may be shown."""
        seen: Counter[str] = Counter()
        ranks = {}
        for answer in self.answers:
            ranks[answer] = answer.is_withheld, seen[answer.record.category]
            seen[answer.record.category] += 1
        return sorted(self.answers, key=ranks.__getitem__)[:_EXAMPLES]


@dataclass(frozen=True)
class Failures:
    """Those among one model's answers, and its baseline's on the same prompts."""

    answers: Sequence[Answer]

    @cached_property
    def now(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.is_failure]

    @cached_property
    def before(self) -> list[Record]:
        asked: dict[Run, set[str]] = defaultdict(set)
        for answer in self.answers:
            if answer.baseline:
                asked[answer.baseline].add(row_id(answer.record))
        return [record for old, prompts in asked.items() for record in old.failures if row_id(record) in prompts]

    @cached_property
    def by_key(self) -> dict[str, Record]:
        """The same answer to the same prompt is there once. The order is random, and the same each time."""
        records = {key_of(record): record for record in (*(each.record for each in self.now), *self.before)}
        return dict(sorted(records.items()))

    def in_groups(self, causes: Mapping[str, str | None]) -> list[Pattern]:
        """The largest first, and the rest last. A cause that only the baseline had is among them."""
        groups: dict[str, list[Answer]] = defaultdict(list)
        for answer in self.now:
            groups[causes.get(key_of(answer.record)) or OTHER].append(answer)
        before = Counter(causes.get(key_of(record)) or OTHER for record in self.before)
        has_baseline = any(answer.baseline for answer in self.answers)
        patterns = []
        for cause in dict.fromkeys([*groups, *before]):
            compared = sum(answer.earlier is not None for answer in groups[cause])
            patterns.append(Pattern(cause, groups[cause], compared - before[cause] if has_baseline else None))
        return sorted(patterns, key=lambda each: (each.cause == OTHER, -len(each.answers), each.cause))


def key_of(record: Record) -> str:
    return digest([row_id(record), record.answer])[:_KEY_LENGTH]
