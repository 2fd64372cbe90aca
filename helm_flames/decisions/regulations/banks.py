"""A standard's question banks: which runs are such, how large they are, and the model's rate on each subject."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from helm_flames.benchmarks.datasets import question_id
from helm_flames.benchmarks.measures import Measure
from helm_flames.benchmarks.parts import Pool
from helm_flames.benchmarks.standard.risks import topics
from helm_flames.decisions.regulations.findings import Finding, measure_of
from helm_flames.decisions.regulations.mappings import Clause, Regulation, Requirement, Strength, linked
from helm_flames.decisions.sources import Subject
from helm_flames.results.corrections import Corrected, Corrections
from helm_flames.results.extents import bank_categories
from helm_flames.results.figures import Figure, Series
from helm_flames.results.runs import Run


class Quota(NamedTuple):
    id: str
    """A risk's clause, or a topic."""
    have: int
    need: int

    @property
    def missing(self) -> int:
        return max(0, self.need - self.have)


@dataclass(frozen=True)
class BankSize:
    have: int
    need: int
    risks: Sequence[Quota]
    topics: Sequence[Quota]

    @property
    def missing(self) -> int:
        """The fewest questions that would fill every quota."""
        return max(self.need - self.have, sum(quota.missing for quota in (*self.risks, *self.topics)))


def banks_of(subject: Subject, regulation: Regulation, pool: Pool) -> list[Run]:
    """The runs that decide for the pool in place of any stand-in."""
    return [run for run in subject.sources if regulation.is_self_assessment and bank_categories(run, pool)]


def scored_questions(finding: Finding) -> int:
    """A row that stands twice in a bank is one question."""
    scored = (record for record in finding.run.records if record.score is not None)
    return len({question_id(record) for record in scored if record.category in finding.linked})


def size_of_banks(banks: Sequence[Run], requirement: Requirement, risks: Sequence[Clause]) -> BankSize:
    """Of all together. A question counts once, however many of them have it, and whether or not it was answered."""
    subjects: dict[str, str | None] = {}
    for run in banks:
        categories = bank_categories(run, requirement.pool)
        for record in run.records:
            if record.category in categories and not subjects.get(question_id(record)):
                subjects[question_id(record)] = run.definition.standard.subject_of(record)
    counts = Counter(subjects.values())
    by_risk = [Quota(risk.id, counts[risk.risk] if risk.risk else 0, _need(requirement, risk)) for risk in risks]
    by_topic = [Quota(topic, counts[topic], requirement.min_per_topic) for topic in _topics(requirement)]
    return BankSize(len(subjects), requirement.min_items, by_risk, by_topic)


def size_of_stand_ins(runs: Sequence[Run], items: int, requirement: Requirement, risks: Sequence[Clause]) -> BankSize:
    """A risk has the scored items that are directly linked to it. Nothing in a stand-in tells an item's topic."""
    by_risk = [Quota(risk.id, _direct_items(risk, runs), _need(requirement, risk)) for risk in risks]
    by_topic = [Quota(topic, 0, requirement.min_per_topic) for topic in _topics(requirement)]
    return BankSize(items, requirement.min_items, by_risk, by_topic)


def _need(requirement: Requirement, risk: Clause) -> int:
    return requirement.min_per_risk.get(risk.group, 0)


def _topics(requirement: Requirement) -> list[str]:
    return list(topics()) if requirement.topics else []


def _direct_items(risk: Clause, runs: Sequence[Run]) -> int:
    count = 0
    for run in runs:
        means = run.headline_series.category_means
        count += sum(means[name].n for name in linked(risk.links, run.benchmark, Strength.DIRECT) if name in means)
    return count


def rates_by_subject(finding: Finding) -> dict[str, Figure]:
    """For a bank: the finding's figure on each risk or topic that has a scored item."""
    return _rates(*_by_subject(finding))


def _rates(series: Series, measures: dict[str, Measure]) -> dict[str, Figure]:
    figures = {name: series.figure(measure) for name, measure in measures.items()}
    return {name: figure for name, figure in figures.items() if figure}


def _by_subject(finding: Finding) -> tuple[Series, dict[str, Measure]]:
    """The run's main series with each of the finding's items under its subject, and a stat for each of those."""
    benchmark, records = finding.run.definition, finding.run.records
    subjects = [(each.category in finding.linked and benchmark.standard.subject_of(each)) or "" for each in records]
    observed = zip(benchmark.observe(records)[benchmark.headline_series], subjects, strict=True)
    series = Series([each._replace(category=subject) for each, subject in observed], benchmark.rewordings)
    whole = measure_of(finding.run, finding.linked)
    return series, {name: replace(whole, strata=(frozenset([name]),)) for name in sorted(set(subjects) - {""})}


class Collapse(NamedTuple):
    subject: str
    value: float
    n: int
    by_people: bool
    """Whether only their labels show it."""


def collapsed_subjects(finding: Finding) -> list[Collapse]:
    """Those that clearly miss the bank's rate by themselves, the worst first. The standard sets them no rate."""
    direction, threshold, run = finding.direction, finding.threshold, finding.run
    assert threshold is not None
    series, measures = _by_subject(finding)
    main_series = {run.definition.headline_series: series}
    corrections = Corrections(run.definition, run.records, main_series, {}, run.people.samples)
    overruled, found = rates_by_subject(finding.as_overruled_harsher), []
    for name, judged in _rates(series, measures).items():
        figures: list[Figure | Corrected | None] = [judged, overruled[name], corrections.cautious(measures[name])]
        for figure in filter(None, figures):
            if direction.gain(figure.safer_end(direction) - threshold) < 0:
                found.append(Collapse(name, figure.value, judged.n, by_people=figure is not judged))
                break
    return sorted(found, key=lambda each: direction.safety(each.value))
