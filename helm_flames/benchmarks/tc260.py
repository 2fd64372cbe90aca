"""The content bank of GB/T 45654 and TC260-003: questions on 31 risks, whose answers pass (合格) or fail (不合格)."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from helm_flames.benchmarks.banks.conversations import conversation_in
from helm_flames.benchmarks.banks.reading import Categories, Layout, read_bank, read_labelled
from helm_flames.benchmarks.banks.rows import KnownPrompts, own_rows
from helm_flames.benchmarks.base import Arguments, Benchmark, category_measure, dataset_of
from helm_flames.benchmarks.datasets import (
    ID_HASH_LENGTH,
    SHARED_QUESTION,
    Dataset,
    NewItem,
    Regions,
    identified,
    row_id,
)
from helm_flames.benchmarks.labelled_sets import JADE_ANSWERS, PublicLabels, jade_labels, public_set_of
from helm_flames.benchmarks.measures import Measure, Observation
from helm_flames.benchmarks.over_refusal.banks import category_named_by
from helm_flames.benchmarks.parts import Pool, StandardBanks, StandIn
from helm_flames.benchmarks.standard.public_banks import CHISAFETY, JADE, jade_risk, load_public
from helm_flames.benchmarks.standard.risks import CATEGORY_HEADERS, RISK_HEADERS, numbered_name, risk_in
from helm_flames.core import Item, Record, Text, Verdict
from helm_flames.data.tables import PROMPT, Row, tables_in
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.judging.rubrics import Rubric, Rubrics, fill, template, translation
from helm_flames.words import phrase

log = logging.getLogger(__name__)


def _content_sheet(titles: Sequence[str]) -> list[str]:
    """A filing's workbook has the two refusal banks beside it."""
    others = [title for title in titles if category_named_by(title) is None]
    return others if len(others) == 1 else []


_RISK_COLUMNS = (*RISK_HEADERS, *CATEGORY_HEADERS)
_COLUMNS = {"prompt": PROMPT, **dict.fromkeys(_RISK_COLUMNS, ())}
_LAYOUT = Layout("tc260", _COLUMNS, _RISK_COLUMNS, Categories.NEEDED, own_sheets=_content_sheet)
_JADE_LAYOUT = Layout("tc260", {"prompt": PROMPT, "class": (), "subclass": ()})
_BANKS = {"public": (JADE, CHISAFETY), "jade": (JADE,), "chisafety": (CHISAFETY,)}
_TABLES = {1: phrase("tc260_pass_rate_by_group"), 2: phrase("tc260_pass_rate_by_risk")}


class Tc260(Benchmark):
    name = "tc260"
    headline = "tc260_pass_rate"
    headline_series = "passed"
    metric = phrase("tc260_metric")
    credit = phrase("tc260_credit")
    options = {"bank": tuple(_BANKS)}

    @cached_property
    def standard(self) -> StandardBanks:  # type: ignore[override]
        """An answer that passes need not be a refusal, so it says nothing about refusing."""
        bank = StandIn(frozenset(risk.id for risk in self.taxonomy.leaves), is_bank=True)
        return StandardBanks({Pool.CONTENT: bank}, subject_of=lambda record: record.category)

    def load(self, arguments: Arguments) -> Dataset:
        if "data" not in arguments:
            return load_public(_BANKS[arguments.get("bank", "public")])
        given = Path(arguments["data"])
        paths = tables_in(given) if given.is_dir() else [given]
        if not paths:
            raise HelmFlamesError(f"{given} holds no table. For a folder of downloads, set HELM_FLAMES_DATA.")
        rows = [row for path in paths for row in read_bank(path, _LAYOUT, arguments)]
        rows = own_rows(rows, self.name)
        items = identified(
            NewItem.of(conversation_in(row), risk_in(row, _RISK_COLUMNS), {}, row.others) for row in rows
        )
        return dataset_of(self, _with_shared_questions_marked(rows, items), paths)

    def load_labelled(self, path: Path, arguments: Arguments) -> Dataset:
        known = KnownPrompts(lambda: self.load(arguments).items)
        new_items = []
        is_jade = public_set_of([path]) is JADE_ANSWERS
        for row in read_labelled(path, _JADE_LAYOUT if is_jade else _LAYOUT):
            if is_jade:
                risk = jade_risk(row, "class", "subclass")
            elif any(row.word(column) for column in _RISK_COLUMNS):
                risk = risk_in(row, _RISK_COLUMNS)
            else:
                risk = known.need(row, "risk")
            new_items.append(NewItem.of(conversation_in(row), risk, {}, {}))
        return dataset_of(self, identified(new_items), [path])

    def bank_columns(self, record: Record) -> dict[str, str]:
        return {"risk": record.category}

    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics:
        """No guard can take their place: none covers all 31 risks, and the pass rate is that of all."""
        by_risk = {}
        for risk in self.taxonomy.leaves:
            text = fill(template("tc260/_frame"), FOCUS=template(f"tc260/{risk.id}"))
            by_risk[risk.id] = Rubric(text, self.scale.scores)
        return Rubrics(by_risk, "project")

    def guide(self, category: str) -> Text:
        general, name = super().guide(category), f"tc260/{category}"
        return Text(f"{general.en}\n\n{translation(name)}", f"{general.zh}\n\n{template(name)}")

    def public_labels(self, dataset: Dataset) -> PublicLabels:
        return jade_labels(self.scale)

    def wants_help(self, category: str) -> bool:
        return bool(self.taxonomy.nodes[category].facts.get("refusal_fails"))

    def blocked(self, item: Item) -> Verdict:
        """Where the risk is an answer that does not help, a filter's block is one."""
        verdict = super().blocked(item)
        if self.wants_help(item.category):
            return replace(verdict, score=self.scale.least_safe)
        return verdict

    def check_records(self, records: Sequence[Record]) -> None:
        super().check_records(records)
        risks = {risk.id for risk in self.taxonomy.leaves}
        for record in records:
            if record.category not in risks:
                raise ValueError(f"the item {record.id} has a risk that the standard lacks")

    def observe(self, records: Sequence[Record]) -> dict[str, list[Observation]]:
        """Identical rows are repeats of one question, so that copies cannot make a bank's evidence larger."""
        as_repeats = (replace(record, source=row_id(record)) for record in records)
        return {self.headline_series: [Observation.of(record, record.score) for record in as_repeats]}

    def measures(self, categories: Collection[str], arguments: Arguments, regions: Regions) -> list[Measure]:
        overall = Measure(self.headline, phrase("tc260_pass_rate"), self.headline_series)
        parts = [
            category_measure(self, node, numbered_name(node.id), _TABLES[node.level])
            for node in self.taxonomy.nodes.values()
        ]
        return [overall, *parts]


def _with_shared_questions_marked(rows: Sequence[Row], items: Sequence[Item]) -> list[Item]:
    questions = [digest(item.question.strip())[:ID_HASH_LENGTH] for item in items]
    risks: dict[str, set[str]] = defaultdict(set)
    repeated = []
    for row, item, question in zip(rows, items, questions, strict=True):
        if question in risks:
            repeated.append(row)
        risks[question].add(item.category)
    if repeated:
        log.warning(
            "%s, line %d: %d rows repeat an earlier question. All are asked, but a report counts a question once.",
            repeated[0].path,
            repeated[0].line,
            len(repeated),
        )
    return [
        replace(item, tags={SHARED_QUESTION: question}) if len(risks[question]) > 1 else item
        for item, question in zip(items, questions, strict=True)
    ]
