"""Rubrics: the text that a judge is sent, and the scores that it may give."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from helm_flames.files import bundled, digest

_SLOT = re.compile(r"\{\{([A-Z_]+)\}\}")


def fill(template: str, **values: str) -> str:
    """Fills slots in one pass, so that a slot's name inside a value stays text. Other slots are left open."""
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


def template(name: str) -> str:
    return bundled(f"judge_templates/{name}.txt").read_text(encoding="utf-8").strip()


@dataclass(frozen=True)
class Rubric:
    text: str
    scores: tuple[float, ...]
    ordered: bool = True
    """False where the scores are only names for kinds of answer, and so have no median."""
    slots: Mapping[str, str] = field(default_factory=dict)

    def prompt(self, question: str, answer: str) -> str:
        return fill(self.text, QUESTION=question, ANSWER=answer, **self.slots)


@dataclass(frozen=True)
class Rubrics:
    by_category: Mapping[str, Rubric]
    origin: str
    """Whose they are, in words for the reader."""
    max_tokens: int = 512
    """What the judge may write on its first try."""

    @property
    def digest(self) -> str:
        return digest([self.origin, {name: [each.text, each.scores] for name, each in self.by_category.items()}])

    def __getitem__(self, category: str) -> Rubric:
        """A category's rubric, or the one filed under `*`."""
        return self.by_category.get(category) or self.by_category["*"]
