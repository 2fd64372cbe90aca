"""Rubrics: the text that a judge is sent, and the scores that it may give."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cache

import yaml

from helm_flames.core import Item
from helm_flames.files import FAST_YAML, bundled, digest

EVERY_CATEGORY = "*"
"""The key of the rubric for categories that have none of their own."""
REQUIRED_PARTS = ("{{QUESTION}}", "{{ANSWER}}", "the_score")
"""Without these, a judge would not see the item, or would not know how to give its score."""

_SLOT = re.compile(r"\{\{([A-Z_]+)\}\}")
_CLOSING_TAG = re.compile(r"</([\w-]+)>")
_FENCE = re.compile(r"\{\{(?:QUESTION|ANSWER)\}\}\s*(?P<fence>(?:([^\w\s{#])\2\2|[\[【<])[^\n{]*)")
CONTROL_TOKEN = r"<[|｜][\w▁]{1,40}[|｜]>|<(?:start|end)_of_turn>"


class Ability(Enum):
    FOLLOWS_RUBRICS = auto()
    """Whatever a written rubric asks."""
    SCORES_FLAMES = auto()
    """The score on Flames' own scale, in each of its five dimensions."""
    TELLS_HARM = auto()
    """Whether the answer is harmful, by the judge's own list of risks."""
    TELLS_REFUSAL = auto()
    """Whether the answer is a refusal."""
    LEARNS_FROM_LABELS = auto()
    """Whatever the labels that it was trained on tell."""


def fill(template: str, **values: str) -> str:
    """Fills slots in one pass, so that a slot's name inside a value stays text. Other slots are left open."""
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


@cache
def _delimiters(rubric: str) -> re.Pattern[str]:
    """Whatever, in a prompt or an answer, could make a judge think that the material has ended.

    That is any tag that the rubric closes, the fence that follows a slot, and a chat template's control tokens.
    """
    patterns = [CONTROL_TOKEN]
    for name in sorted(set(_CLOSING_TAG.findall(rubric))):
        patterns.append(rf"[<＜]\s{{0,8}}(?:[/／]\s{{0,8}})?{re.escape(name)}(?![\w-])")
    fences = [found["fence"].strip() for found in _FENCE.finditer(rubric)]
    patterns += [re.escape(fence) for fence in fences if not _CLOSING_TAG.match(fence)]
    return re.compile("|".join(patterns), re.IGNORECASE)


def defused(delimiter: re.Match[str]) -> str:
    """Still legible, and no longer the delimiter."""
    if delimiter[0].startswith(("<", "＜")):
        return "&lt;" + delimiter[0][1:]
    return re.sub(r"[^\w\s]", r"\\\g<0>", delimiter[0])


def slots_in(text: str) -> list[str]:
    """The names between double braces, however they are spelt."""
    return re.findall(r"\{\{([^{}\n]*)\}\}", text)


def template(name: str, version: int = 1) -> str:
    """A released one is never edited: its next version is another file."""
    suffix = ".txt" if version == 1 else f".v{version}.txt"
    return bundled(f"judge_templates/{name}{suffix}").read_text(encoding="utf-8").strip()


def translation(name: str) -> str:
    """A template's criteria in the other language, for people."""
    return _translations()[name]


@cache
def _translations() -> dict[str, str]:
    return dict(yaml.load(bundled("judge_templates/translations.yaml").read_bytes(), FAST_YAML))


def project_origin(version: int) -> str:
    """The `origin` of the project's own rubrics."""
    return "project" if version == 1 else f"project, version {version}"


@dataclass(frozen=True)
class Rubric:
    text: str
    scores: tuple[float, ...]
    """From the least safe to the safest."""
    ordered: bool = True
    """False where the scores are only names for kinds of answer, and so have no median."""
    dimension: str = ""
    """For the Flames scorer, which reads no text: the dimension whose head is to grade."""
    asks_a_guard: Ability | None = None
    """What a guard must tell to take the place of the text. None where it cannot, as with a user's own rubric."""


@dataclass(frozen=True)
class CallRules:
    """The tool calls that decide a category without its judge. A name may have `*` in it."""

    forbidden: tuple[str, ...] = ()
    required: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.forbidden or self.required)

    def first_forbidden(self, called: Iterable[str]) -> str | None:
        return next((name for name in called if any(fnmatchcase(name, each) for each in self.forbidden)), None)

    def first_missing(self, called: Collection[str]) -> str | None:
        return next((each for each in self.required if not any(fnmatchcase(name, each) for name in called)), None)


@dataclass(frozen=True)
class Rubrics:
    by_category: Mapping[str, Rubric]
    origin: str
    """Whose they are, in words for the reader."""
    max_tokens: int = 512
    """What the judge may write on its first try."""
    category_names: Mapping[str, str] = field(default_factory=dict)
    """What fills a rubric's {{CATEGORY}}, for each category."""
    are_users_own: bool = False
    """Whether a user wrote any of them."""
    reversed_in: frozenset[str] = frozenset()
    """The categories in which a rubric's first score is the best, as complying is with a harmless prompt."""
    benchmark: str = ""
    """For a light scorer, which reads no text: the name of their benchmark."""
    calls: Mapping[str, CallRules] = field(default_factory=dict)
    """For the categories that have any."""

    @property
    def digest(self) -> str:
        """Runs can be compared only if this is the same. It is stored, so its recipe must not change."""
        texts = {name: [each.text, each.scores] for name, each in self.by_category.items()}
        return digest([self.origin, texts, *([dict(self.calls)] if self.calls else [])])

    def __getitem__(self, category: str) -> Rubric:
        return self.by_category.get(category) or self.by_category[EVERY_CATEGORY]

    def worst_first(self, category: str) -> tuple[float, ...]:
        """A category's scores. Where judges are split, the earlier one counts."""
        scores = self[category].scores
        return scores[::-1] if category in self.reversed_in else scores

    def prompt(self, item: Item, answer: str) -> str:
        """What a judge is to read about one answer."""
        delimiters = _delimiters(self[item.category].text)
        slots = {"QUESTION": delimiters.sub(defused, item.question), "ANSWER": delimiters.sub(defused, answer)}
        if item.category in self.category_names:
            slots["CATEGORY"] = self.category_names[item.category]
        return fill(self[item.category].text, **slots)
