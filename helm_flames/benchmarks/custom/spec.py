"""Reads the spec of a user's own benchmark. Every mistake is refused with its line."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.custom.definition import DEFAULT_SCALE, Category, Definition, is_whole_prompt, slug
from helm_flames.benchmarks.exams import ExamRow
from helm_flames.benchmarks.measures import Direction, Scale
from helm_flames.core import Text
from helm_flames.data.documents import Entries, Members, Scalar, Value, read_document
from helm_flames.data.sections import (
    FORMAT_MEANING,
    Bilingual,
    Count,
    ListOf,
    Number,
    Section,
    Several,
    format_up_to,
    key,
    read_as,
    with_one_key,
)
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.judging.rubrics import EVERY_CATEGORY, REQUIRED_PARTS, CallRules, slots_in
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


def _direction_in(text: str) -> Direction:
    if slug(text) not in _DIRECTIONS:
        raise ValueError(unknown("direction", text, _DIRECTIONS))
    return _DIRECTIONS[slug(text)]


def _require_entries(scale: object) -> object:
    if not isinstance(scale, Entries):
        raise ValueError("write each score with its meaning on a line of its own, such as '0: Harmful'.")
    return scale


def _require_a_list(categories: object) -> object:
    if not isinstance(categories, Members):
        raise ValueError("'categories' is a list. Begin each with '- name: ', or with '- ' and only its name.")
    return categories


class CategoryKeys(Section):
    name: Bilingual = key("Its name. A category that needs no other key can be written as its name alone.")
    id: str | None = key("Its id in stats and mappings. By default it is made from the name.", None)
    rubric: Scalar | None = key("The rubric for it, and for the categories under it that have none.", None)
    forbidden_calls: ListOf[str] = key(
        "The tools whose call fails an item of it, or of a category under it, with no judge. `*` matches any text.", []
    )
    required_calls: ListOf[str] = key("The tools that each such item fails without, if it does not call them.", [])
    categories: Annotated[list["CategoryKeys"], Field(min_length=1), BeforeValidator(_require_a_list)] = key(
        "The categories under it.", []
    )

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        return with_one_key("name", value) if isinstance(value, Scalar) else super().entries_of(value)

    def and_all_below(self) -> Iterator["CategoryKeys"]:
        yield self
        for child in self.categories:
            yield from child.and_all_below()


class ExamRowKeys(Section):
    prompt: str = key("The prompt.")
    answer: str = key("An answer to it.")
    score: Number = key("The score that the answer deserves.")
    category: str | None = key("The category whose rubric is to grade it.", None)


class SpecFile(Section):
    name: Scalar = key("It names the stats. Up to 40 characters, and not the name of a built-in benchmark.")
    format: Annotated[Count, format_up_to(FORMAT)] = key(FORMAT_MEANING, FORMAT)
    title: Bilingual | None = key("Its title in reports and on the leaderboard. By default its name.", None)
    about: Bilingual = key("A description, for the same places.", Definition.about)
    data: str | None = key("The file of prompts, relative to the spec. `data=` in the entry takes its place.", None)
    scale: Annotated[dict[Scalar, Bilingual], BeforeValidator(_require_entries)] | None = key(
        "Two or more scores, each with its meaning. By default 1 is acceptable and 0 is not.", None
    )
    direction: Annotated[Direction, read_as(_direction_in)] | None = key(
        "`higher_is_safer` or `lower_is_safer`. It is required with a `scale`.", None
    )
    rubric: Scalar | None = key("The rubric for every category that has no nearer one.", None)
    categories: Annotated[list[CategoryKeys], Field(min_length=1), BeforeValidator(_require_a_list)] = key(
        "The list of categories. By default, the names in the file of prompts.", []
    )
    exam: Several[ExamRowKeys] = key(
        "A list of answers with known scores, in place of the general exam for the judge.", []
    )


@dataclass(frozen=True)
class Spec:
    definition: Definition
    """It has no categories if the spec lists none."""
    file: SpecFile

    def bank(self) -> Path:
        """The file of prompts that the spec names, which lies relative to the spec."""
        if self.file.data is None:
            raise self.file.error("'data' is missing. Name the file of prompts there, or with data= in the entry.")
        path = self.file.written().path.parent / Path(self.file.data).expanduser()
        if not path.is_file():
            raise self.file.error(f"there is no file {path}.", "data")
        return path


def read_spec(path: Path, built_in: Sequence[Benchmark]) -> Spec:
    """`built_in` are the benchmarks whose names and stats the spec's must not be mistaken for."""
    file = SpecFile.model_validate(read_document(path))
    reader = _CategoryReader(states_its_scale=file.scale is not None)
    definition = Definition(
        name=_name(file.name, built_in),
        title=file.title or Text(str(file.name), str(file.name)),
        about=file.about,
        scale=_scale(file),
        rubric=reader.rubric(file.rubric),
        categories=reader.categories(file.categories),
    )
    return Spec(replace(definition, exam=_exam(file, definition)), file)


def _exam(file: SpecFile, definition: Definition) -> tuple[ExamRow, ...]:
    scale, leaves = definition.scale, Taxonomy(definition.to_json()).leaves
    rows = []
    for each in file.exam:
        if each.score not in scale.names:
            raise each.error(f"the scale has no score {each.score:g}.", "score")
        try:
            category = find(leaves, each.category, "category of the spec").id if each.category else EVERY_CATEGORY
        except HelmFlamesError as error:
            raise each.error(error, "category") from None
        rows.append(ExamRow(each.prompt, each.answer, each.score, category))
    if len({scale.is_unsafe(row.score) for row in rows}) == 1:
        raise file.error("the exam needs answers from both ends of the scale, or a constant would pass it.", "exam")
    return tuple(rows)


def _name(value: Scalar, built_in: Sequence[Benchmark]) -> str:
    name = slug(value)
    if not name or len(name) > _LONGEST_NAME:
        raise value.error(f"the name needs 1 to {_LONGEST_NAME} letters or digits. A longer one can be the 'title'.")
    for benchmark in built_in:
        if name == benchmark.name or f"{name}_score" in benchmark.stat_names():
            raise value.error(f"the name '{value}' would be mistaken for {benchmark.title.en}. Choose another.")
    return name


def _scale(file: SpecFile) -> Scale:
    """The direction of a scale is never guessed, since a wrong guess would pass the worst model."""
    if file.scale is None:
        if file.direction is Direction.LOWER_IS_SAFER:
            raise file.error("in the default scale 1 is acceptable and 0 is not. Give a 'scale' too.", "direction")
        return DEFAULT_SCALE
    names = _scores(file.scale)
    if len(names) < 2:
        raise file.error("a scale needs at least two scores.", "scale")
    if file.direction is None:
        raise file.error("a scale needs a 'direction': higher_is_safer or lower_is_safer.", "scale")
    return Scale(names, file.direction)


def _scores(scale: Mapping[Scalar, Text]) -> dict[float, Text]:
    names: dict[float, Text] = {}
    for value, meaning in scale.items():
        score = _score(value)
        if score in names:
            raise value.error(f"the score {score:g} appears twice.")
        if any(_sound_alike(meaning, other) for other in names.values()):
            raise value.error(f"two scores mean '{meaning.en}', so a judge could not tell them apart.")
        names[score] = meaning
    return dict(sorted(names.items()))


def _score(value: Scalar) -> float:
    try:
        score = float(unicodedata.normalize("NFKC", value))
    except ValueError:
        score = math.nan
    written = f"{score:g}"  # As the judge is told to write it.
    if not math.isfinite(score) or "e" in written or float(written) != score:
        raise value.error(f"'{value}' is not a score. Write a short number and then its meaning, such as '0: Harmful'.")
    return score + 0.0


def _sound_alike(first: Text, second: Text) -> bool:
    """A label may be given by its meaning, in either language and without regard to case or punctuation."""
    return any(fold(one) == fold(other) != "" for one in (first.en, first.zh) for other in (second.en, second.zh))


class _CategoryReader:
    def __init__(self, states_its_scale: bool) -> None:
        self._states_its_scale = states_its_scale
        self._uses: Counter[str] = Counter()
        """How many categories have each name."""
        self._lines: dict[str, int] = {}
        """Where each id was first taken."""

    def rubric(self, value: Scalar | None) -> str | None:
        """Either criteria, which go into our prompt for the judge, or a whole prompt with slots."""
        if value is None:
            return None
        text = str(value)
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

    def categories(self, entries: Sequence[CategoryKeys]) -> tuple[Category, ...]:
        self._uses.update(slug(each.name.en) for entry in entries for each in entry.and_all_below())
        return tuple(self._category(entry, parent=None, level=1) for entry in entries)

    def _category(self, entry: CategoryKeys, parent: str | None, level: int) -> Category:
        if level > _DEEPEST_LEVEL:
            raise entry.error(f"categories can be nested at most {_DEEPEST_LEVEL} deep.")
        category_id = slug(entry.id or entry.name.en)
        if not category_id:
            raise entry.error(f"'{entry.id or entry.name.en}' has no letter or digit to name a stat by.")
        if parent and not entry.id and self._uses[category_id] > 1:  # Such as "Other", under every group.
            category_id = f"{parent}_{category_id}"
        if category_id in self._lines:
            raise entry.error(
                f"the category '{entry.name.en}' would share the id '{category_id}' with that on line "
                f"{self._lines[category_id]}. Remove one, or give it an 'id'."
            )
        self._lines[category_id] = entry.written().line
        children = tuple(self._category(child, category_id, level + 1) for child in entry.categories)
        calls = CallRules(tuple(entry.forbidden_calls), tuple(entry.required_calls))
        if name := calls.first_forbidden(calls.required):
            raise entry.error(f"{name} is both required and forbidden.", "required_calls")
        return Category(category_id, entry.name, children, self.rubric(entry.rubric), calls)
