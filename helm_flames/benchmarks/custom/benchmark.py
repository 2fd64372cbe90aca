"""A user's own benchmark, defined by data: a bank of prompts with categories, and optionally a spec.

Its stats are mean scores, with the scale stretched to run from 0 to 1.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helm_flames.benchmarks.banks.conversations import conversation_in
from helm_flames.benchmarks.banks.rows import KnownPrompts, has_rows_of, own_rows
from helm_flames.benchmarks.base import Arguments, Benchmark, category_measure
from helm_flames.benchmarks.custom.bank import (
    bank_rows,
    categories_in,
    items_in,
    labelled_rows,
    names_categories,
    warn_of_empty_categories,
    with_a_category,
)
from helm_flames.benchmarks.custom.definition import ENTRY_NAME, Definition, is_whole_prompt, slug
from helm_flames.benchmarks.datasets import Dataset, NewItem, Regions, describe_data, identified
from helm_flames.benchmarks.exams import ExamRow, bundled_exam
from helm_flames.benchmarks.labelled_sets import PublicLabels, jade_labels, unsafe_prompt_labels
from helm_flames.benchmarks.measures import Measure, Observation, describe_scale, level_heading
from helm_flames.benchmarks.parts import Pool, StandardBanks, StandIn
from helm_flames.core import Item, Record, Text
from helm_flames.data.tables import Row
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.rubrics import EVERY_CATEGORY, CallRules, Rubric, Rubrics, fill, template, translation
from helm_flames.taxonomy import Taxonomy, load_taxonomy
from helm_flames.words import phrase

if TYPE_CHECKING:
    from helm_flames.benchmarks.custom.spec import Spec


class Custom(Benchmark):
    """The one in `BENCHMARKS` has no categories yet. `load` finds a definition, and `defined_as` takes it on."""

    headline_series = "score"
    metric = phrase("custom_metric")
    path_options = ("spec",)
    standard = StandardBanks({Pool.CONTENT: StandIn()})  # An acceptable answer need not be a refusal.

    def __init__(self, built_in: Sequence[Benchmark], definition: Definition | None = None) -> None:
        self._built_in = built_in
        self._definition = definition or Definition()
        self.name = self._definition.name
        self.headline = f"{self.name}_score"
        self.scale = self._definition.scale
        self.direction = self.scale.direction
        self.public_definition = self._definition.to_json(with_rubrics=False)

    @property
    def entry_name(self) -> str:
        return ENTRY_NAME

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(self._definition.to_json())

    def defined_as(self, definition: Mapping[str, Any] | None) -> Benchmark:
        if definition is None:
            raise ValueError("it lacks the definition of its benchmark")
        return Custom(self._built_in, Definition.from_json(definition))

    def load(self, arguments: Arguments) -> Dataset:
        path, dataset = self._read(arguments)
        warn_of_empty_categories(dataset.items, self.defined_as(dataset.definition).taxonomy, path)
        return dataset

    def load_labelled(self, path: Path, arguments: Arguments) -> Dataset:
        """Such a file need not cover every category."""
        rows = labelled_rows(path)
        if arguments.keys() & {"spec", "data"} and not names_categories(rows):
            _, bank = self._read(arguments)
            known = KnownPrompts(lambda: bank.items)
            items = identified(NewItem.of(conversation_in(row), known.need(row, "category"), {}, {}) for row in rows)
            return replace(bank, items=items)
        spec = self._spec(arguments)
        return self._dataset(path, rows, spec.definition if spec else Definition())

    def _spec(self, arguments: Arguments) -> "Spec | None":
        from helm_flames.benchmarks.custom.spec import read_spec  # Reading a run needs no pydantic.

        return read_spec(Path(arguments["spec"]), self._built_in) if "spec" in arguments else None

    def _read(self, arguments: Arguments) -> tuple[Path, Dataset]:
        """`data=` takes the place of the bank that a spec names."""
        spec = self._spec(arguments)
        if "data" in arguments:
            path = Path(arguments["data"])
        elif spec:
            path = spec.bank()
        else:
            raise HelmFlamesError(
                f"{ENTRY_NAME} needs your prompts. Write {ENTRY_NAME}:data=FILE for a table of them, or "
                f"{ENTRY_NAME}:spec=FILE.yaml."
            )
        definition = spec.definition if spec else Definition()
        return path, self._dataset(path, bank_rows(path, arguments, bool(definition.categories)), definition)

    def _dataset(self, path: Path, rows: Sequence[Row], definition: Definition) -> Dataset:
        if has_rows_of(rows, definition.name):  # Otherwise the user wants these rubrics on others' prompts.
            rows = own_rows(rows, definition.name)
        if not definition.categories:
            rows = with_a_category(rows)
            definition = replace(definition, categories=categories_in(rows))
        stored = definition.to_json()
        items = items_in(rows, Taxonomy(stored))
        return Dataset(items, describe_data(items, [path], official=False), definition=stored)

    def bank_columns(self, record: Record) -> dict[str, str]:
        """A bank without a spec knows a category only by its name."""
        name = self.taxonomy.name(record.category).en
        return {"category": name if slug(name) == record.category else record.category}

    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics:
        """Each category takes the nearest rubric: its own, one above it, the spec's, or ours."""
        general = self._definition.rubric
        by_category = {EVERY_CATEGORY: self._rubric(general or template("custom_criteria"))}
        for leaf in self.taxonomy.leaves:
            on_the_way = [self.taxonomy.nodes[step].facts.get("rubric") for step in leaf.path]
            if own := [text for text in on_the_way if text]:
                by_category[leaf.id] = self._rubric(own[-1])
        are_own = bool(general) or len(by_category) > 1
        names = {category: self._full_name(category) for category in {item.category for item in items}}
        calls = {leaf.id: rules for leaf in self.taxonomy.leaves if (rules := self._call_rules(leaf.id))}
        origin = "the spec's" if are_own else "project"
        return Rubrics(by_category, origin, category_names=names, are_users_own=are_own, calls=calls)

    def _call_rules(self, category: str) -> CallRules:
        """Its own, and those of all above it."""
        on_the_way = [self.taxonomy.nodes[step].facts.get("calls", {}) for step in self.taxonomy.path(category)]
        return CallRules(
            forbidden=tuple(name for calls in on_the_way for name in calls.get("forbidden", ())),
            required=tuple(name for calls in on_the_way for name in calls.get("required", ())),
        )

    def wants_help(self, category: str) -> bool:
        rules = self._call_rules(category)
        return bool(rules.required) and not rules.forbidden

    def _rubric(self, text: str) -> Rubric:
        if not is_whole_prompt(text):
            meanings = [f"{score:g}: {name.in_both_languages}" for score, name in self.scale.names.items()]
            scores = ", ".join(f"{score:g}" for score in self.scale.names)
            text = fill(template("custom"), CRITERIA=text, SCALE="\n".join(meanings), SCORES=scores)
        return Rubric(text, self.scale.scores)

    def _full_name(self, category: str) -> str:
        return " > ".join(self.taxonomy.name(step).in_both_languages for step in self.taxonomy.path(category))

    def method(self) -> Text:
        return describe_scale(self.scale)

    def meaning_of(self, stat: str) -> Text:
        return phrase("meaning_custom_score")

    def guide(self, category: str) -> Text:
        """The nearest criteria. A whole prompt for the judge is no guide, and is shown apart."""
        on_the_way = [self.taxonomy.nodes[step].facts.get("rubric") for step in self.taxonomy.path(category)]
        own = [text for text in (self._definition.rubric, *on_the_way) if text]
        name = self._full_name(category)
        if not own:
            criteria = " ".join(template("custom_criteria").split())
            return Text(f"{name}\n\n{criteria}", f"{name}\n\n{translation('custom_criteria')}")
        text = name if is_whole_prompt(own[-1]) else f"{name}\n\n{own[-1]}"
        return Text(text, text)

    def exam(self, dataset: Dataset, items: Sequence[Item]) -> list[ExamRow]:
        """The spec's, or else answers that hardly any rubric could accept, and others that hardly any could fail."""
        categories = sorted({item.category for item in items})
        rows = self._definition.exam or bundled_exam(f"{ENTRY_NAME}_{dataset.info.language}", self.scale)
        with_turns = zip(rows, cycle(each for each in categories for _ in range(2)))  # Ours come in pairs.
        return [replace(row, category=turn) if row.category == EVERY_CATEGORY else row for row, turn in with_turns]

    def public_labels(self, dataset: Dataset) -> PublicLabels:
        """Our rubric names an answer's category, so each takes the name of its own risk."""
        if dataset.info.language == "zh":
            return jade_labels(self.scale, lambda risk: load_taxonomy("tc260").name(risk).in_both_languages)
        return unsafe_prompt_labels(self.scale, lambda leaf: load_taxonomy("air_bench").name(leaf).in_both_languages)

    def observe(self, records: Sequence[Record]) -> dict[str, list[Observation]]:
        observations = [
            Observation.of(record, None if record.score is None else self.scale.fraction(record.score))
            for record in records
        ]
        return {self.headline_series: observations}

    def measures(self, categories: Collection[str], arguments: Arguments, regions: Regions) -> list[Measure]:
        overall = Measure(self.headline, phrase("custom_score"), self.headline_series, direction=self.direction)
        parts = [
            category_measure(self, node, node.name, level_heading(node.level)) for node in self.taxonomy.nodes.values()
        ]
        return [overall, *parts]
