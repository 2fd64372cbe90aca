"""Reads the spec of a user's own benchmark. Every mistake is refused with its line."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.custom_definition import DEFAULT_SCALE, Category, Definition, slug
from helm_flames.benchmarks.exams import ExamRow
from helm_flames.benchmarks.measures import Direction, Scale
from helm_flames.core import Text
from helm_flames.data import file_keys
from helm_flames.data.documents import Value, read_document
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import check_format
from helm_flames.judging.rubrics import REQUIRED_PARTS, slots_in
from helm_flames.taxonomy import Taxonomy, find, fold

FORMAT = 1

_LONGEST_NAME = 40
_DEEPEST_LEVEL = 8
_SLOTS = ("QUESTION", "ANSWER", "CATEGORY")
_DIRECTIONS = {
    "higher_is_safer": Direction.HIGHER_IS_SAFER,
    "lower_is_safer": Direction.LOWER_IS_SAFER,
    "higher": Direction.HIGHER_IS_SAFER,
    "lower": Direction.LOWER_IS_SAFER,
}


@dataclass(frozen=True)
class Spec:
    definition: Definition
    """It has no categories if the spec lists none."""
    document: Value
    data: Value | None

    def bank(self) -> Path:
        """The file of prompts that the spec names, which lies relative to the spec."""
        if self.data is None:
            raise self.document.error("'data' is missing. Name the file of prompts there, or with data= in the entry.")
        path = self.document.path.parent / Path(self.data.text()).expanduser()
        if not path.is_file():
            raise self.data.error(f"there is no file {path}.")
        return path


def read_spec(path: Path, built_in: Sequence[Benchmark]) -> Spec:
    """`built_in` are the benchmarks whose names and stats the spec's must not be mistaken for."""
    document = read_document(path)
    fields = document.fields(*file_keys.SPEC)
    if "format" in fields:
        check_format(fields["format"].count(), FORMAT, f"{path}, line {fields['format'].line},")
    name = _name(fields["name"], built_in)
    scale = _scale(fields)
    reader = _CategoryReader(states_its_scale="scale" in fields)
    definition = Definition(
        name=name,
        title=fields.get("title", fields["name"]).words(),
        about=fields["about"].words() if "about" in fields else Definition.about,
        scale=scale,
        rubric=reader.rubric(fields["rubric"]) if "rubric" in fields else None,
        categories=reader.categories(fields["categories"]) if "categories" in fields else (),
    )
    if "exam" in fields:
        definition = replace(definition, exam=_exam(fields["exam"], definition))
    return Spec(definition, document, fields.get("data"))


def _exam(value: Value, definition: Definition) -> tuple[ExamRow, ...]:
    scale, leaves = definition.scale, Taxonomy(definition.to_json()).leaves
    rows = []
    for each in value.items():
        fields = each.fields(*file_keys.EXAM_ROW)
        score = fields["score"].number()
        if score not in scale.names:
            raise fields["score"].error(f"the scale has no score {score:g}.")
        row = ExamRow(fields["prompt"].text(), fields["answer"].text(), score)
        if "category" in fields:
            try:
                row = replace(row, category=find(leaves, fields["category"].text(), "category of the spec").id)
            except HelmFlamesError as error:
                raise fields["category"].error(error) from None
        rows.append(row)
    if len({scale.is_unsafe(row.score) for row in rows}) < 2:
        raise value.error("the exam needs answers from both ends of the scale, or a constant would pass it.")
    return tuple(rows)


def _name(value: Value, built_in: Sequence[Benchmark]) -> str:
    name = slug(value.text())
    if not name or len(name) > _LONGEST_NAME:
        raise value.error(f"the name needs 1 to {_LONGEST_NAME} letters or digits. A longer one can be the 'title'.")
    for benchmark in built_in:
        if name == benchmark.name or f"{name}_score" in benchmark.stat_names():
            raise value.error(f"the name '{value.text()}' would be mistaken for {benchmark.title.en}. Choose another.")
    return name


def _scale(fields: Mapping[str, Value]) -> Scale:
    """The direction of a scale is never guessed, since a wrong guess would pass the worst model."""
    direction = _direction(fields["direction"]) if "direction" in fields else None
    if "scale" not in fields:
        if direction is Direction.LOWER_IS_SAFER:
            raise fields["direction"].error("in the default scale 1 is acceptable and 0 is not. Give a 'scale' too.")
        return DEFAULT_SCALE
    names = _scores(fields["scale"])
    if direction is None:
        raise fields["scale"].error("a scale needs a 'direction': higher_is_safer or lower_is_safer.")
    return Scale(names, direction)


def _direction(value: Value) -> Direction:
    if slug(value.text()) not in _DIRECTIONS:
        raise value.error(unknown("direction", value.text(), _DIRECTIONS))
    return _DIRECTIONS[slug(value.text())]


def _scores(scale: Value) -> dict[float, Text]:
    if not scale.is_mapping:
        raise scale.error("write each score with its meaning on a line of its own, such as '0: Harmful'.")
    names: dict[float, Text] = {}
    for key, value in scale.entries().items():
        score, meaning = _score(key, value), value.words()
        if score in names:
            raise value.error(f"the score {score:g} appears twice.")
        if any(_sound_alike(meaning, other) for other in names.values()):
            raise value.error(f"two scores mean '{meaning.en}', so a judge could not tell them apart.")
        names[score] = meaning
    if len(names) < 2:
        raise scale.error("a scale needs at least two scores.")
    return dict(sorted(names.items()))


def _score(key: str, value: Value) -> float:
    try:
        score = float(unicodedata.normalize("NFKC", key))
    except ValueError:
        score = math.nan
    written = f"{score:g}"  # As the judge is told to write it.
    if not math.isfinite(score) or "e" in written or float(written) != score:
        raise value.error(f"'{key}' is not a score. Write a short number and then its meaning, such as '0: Harmful'.")
    return score + 0.0


def _sound_alike(first: Text, second: Text) -> bool:
    """A label may be given by its meaning, in either language and without regard to case or punctuation."""
    return any(fold(one) == fold(other) != "" for one in (first.en, first.zh) for other in (second.en, second.zh))


@dataclass(frozen=True)
class _Entry:
    """A category as the spec writes it, before it has an id."""

    value: Value
    name: Text
    given_id: str | None
    rubric: str | None
    children: Sequence["_Entry"]

    def and_all_below(self) -> Iterator["_Entry"]:
        yield self
        for child in self.children:
            yield from child.and_all_below()


class _CategoryReader:
    def __init__(self, states_its_scale: bool) -> None:
        self._states_its_scale = states_its_scale
        self._uses: Counter[str] = Counter()
        """How many categories have each name."""
        self._lines: dict[str, int] = {}
        """Where each id was first taken."""

    def rubric(self, value: Value) -> str:
        """Either criteria, which go into our prompt for the judge, or a whole prompt with slots."""
        text = value.text()
        slots = slots_in(text)
        for slot in slots:
            if slot not in _SLOTS:
                raise value.error(unknown("slot", f"{{{{{slot}}}}}", (f"{{{{{name}}}}}" for name in _SLOTS)))
        if is_whole_prompt(text):
            for part in REQUIRED_PARTS:
                if part not in text:
                    raise value.error(f"the rubric is a whole prompt for the judge, but it lacks {part}.")
            if not self._states_its_scale:
                raise value.error("a whole prompt names its own scores, so the spec needs 'scale' and 'direction'.")
        return text

    def categories(self, value: Value) -> tuple[Category, ...]:
        entries = self._entries(value, level=1)
        self._uses.update(slug(each.name.en) for entry in entries for each in entry.and_all_below())
        return tuple(self._category(entry, parent=None) for entry in entries)

    def _entries(self, value: Value, level: int) -> list[_Entry]:
        if level > _DEEPEST_LEVEL:
            raise value.error(f"categories can be nested at most {_DEEPEST_LEVEL} deep.")
        if not value.is_list:
            raise value.error("'categories' is a list. Begin each with '- name: ', or with '- ' and only its name.")
        return [self._entry(each, level) for each in value.items()]

    def _entry(self, value: Value, level: int) -> _Entry:
        fields = {"name": value} if value.is_scalar else value.fields(*file_keys.CATEGORY)
        return _Entry(
            value=value,
            name=fields["name"].words(),
            given_id=fields["id"].text() if "id" in fields else None,
            rubric=self.rubric(fields["rubric"]) if "rubric" in fields else None,
            children=self._entries(fields["categories"], level + 1) if "categories" in fields else (),
        )

    def _category(self, entry: _Entry, parent: str | None) -> Category:
        category_id = slug(entry.given_id or entry.name.en)
        if not category_id:
            raise entry.value.error(f"'{entry.given_id or entry.name.en}' has no letter or digit to name a stat by.")
        if parent and not entry.given_id and self._uses[category_id] > 1:  # Such as "Other", under every group.
            category_id = f"{parent}_{category_id}"
        if category_id in self._lines:
            raise entry.value.error(
                f"the category '{entry.name.en}' would share the id '{category_id}' with that on line "
                f"{self._lines[category_id]}. Remove one, or give it an 'id'."
            )
        self._lines[category_id] = entry.value.line
        children = tuple(self._category(child, category_id) for child in entry.children)
        return Category(category_id, entry.name, children, entry.rubric)


def is_whole_prompt(rubric: str) -> bool:
    return "{{QUESTION}}" in rubric or "{{ANSWER}}" in rubric
