"""All that makes a user's own benchmark what it is, apart from its prompts.

A run stores it, so that the run can be read, regraded and reviewed after the user's files are gone.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from helm_flames.benchmarks.exams import ExamRow
from helm_flames.benchmarks.measures import Direction, Scale
from helm_flames.core import Text
from helm_flames.files import Json
from helm_flames.judging.rubrics import CallRules
from helm_flames.words import phrase

ENTRY_NAME = "custom"
DEFAULT_SCALE = Scale({0.0: phrase("custom_not_acceptable"), 1.0: phrase("custom_acceptable")})


def slug(name: str) -> str:
    """A name as it stands in a stat's name: lower case, with `_` for all but letters and digits of any script."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")


def spelling(name: str) -> str:
    """The same for names that differ only in case, width and how their words are parted, but not for C++ and C#."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


@dataclass(frozen=True)
class Category:
    id: str
    name: Text
    children: tuple["Category", ...] = ()
    rubric: str | None = None
    """None where it takes the rubric of the category above it."""
    calls: CallRules = CallRules()  # noqa: RUF009

    def to_json(self, with_rubrics: bool) -> Json:
        """In the shape of an entry in a taxonomy's file."""
        stored: Json = {"id": self.id, **asdict(self.name)}
        if self.children:
            stored["children"] = [child.to_json(with_rubrics) for child in self.children]
        if self.rubric and with_rubrics:
            stored["rubric"] = self.rubric
        if self.calls and with_rubrics:
            stored["calls"] = {"forbidden": list(self.calls.forbidden), "required": list(self.calls.required)}
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Category":
        children = tuple(cls.from_json(child) for child in stored.get("children", ()))
        calls = CallRules(**{kind: tuple(names) for kind, names in stored.get("calls", {}).items()})
        return cls(stored["id"], Text(stored["en"], stored["zh"]), children, stored.get("rubric"), calls)


@dataclass(frozen=True)
class Definition:
    """The defaults are those of a bank that comes without a spec."""

    name: str = ENTRY_NAME
    title: Text = phrase("custom_benchmark")  # noqa: RUF009
    about: Text = phrase("custom_about")  # noqa: RUF009
    scale: Scale = DEFAULT_SCALE
    categories: tuple[Category, ...] = ()
    rubric: str | None = None
    """For every category without a nearer one. None for ours."""
    exam: tuple[ExamRow, ...] = ()
    """Empty for ours."""

    def to_json(self, with_rubrics: bool = True) -> Json:
        """This is part of a run folder's format, and can be read as a taxonomy."""
        stored: Json = {
            "name": self.name,
            "title": asdict(self.title),
            "about": asdict(self.about),
            "scale": [{"score": score, **asdict(name)} for score, name in self.scale.names.items()],
            "direction": self.scale.direction.value,
            "categories": [category.to_json(with_rubrics) for category in self.categories],
        }
        if self.rubric and with_rubrics:
            stored["rubric"] = self.rubric
        if self.exam and with_rubrics:
            stored["exam"] = [asdict(row) for row in self.exam]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Definition":
        names = {float(each["score"]): Text(each["en"], each["zh"]) for each in stored["scale"]}
        return cls(
            name=stored["name"],
            title=Text(**stored["title"]),
            about=Text(**stored["about"]),
            scale=Scale(names, Direction(stored["direction"])),
            categories=tuple(Category.from_json(category) for category in stored["categories"]),
            rubric=stored.get("rubric"),
            exam=tuple(ExamRow(**row) for row in stored.get("exam", ())),
        )


def is_whole_prompt(rubric: str) -> bool:
    return "{{QUESTION}}" in rubric or "{{ANSWER}}" in rubric
