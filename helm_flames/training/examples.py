"""What a team's runs can teach, and how several sets become one."""

from collections.abc import Iterable
from dataclasses import replace

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.lessons import Example
from helm_flames.core import Item, Outcome
from helm_flames.errors import HelmFlamesError
from helm_flames.results.caveats import CaveatKind
from helm_flames.results.runs import Run
from helm_flames.store.folders import with_texts

_WEIGHT_OF_A_TEAMS_LABEL = 5
"""Beside a verdict or a public label."""
_BAD_JUDGE = (CaveatKind.FAILED_EXAM, CaveatKind.UNFIT_JUDGE, CaveatKind.UNFIT_BUT_CORRECTED)


def labelled_in(run: Run) -> list[Example]:
    people = run.people
    scores = {**people.scores, **{item: label.score for item, label in people.overrulings.items()}}
    if not scores:
        return []
    source = f"people's labels in {run.path.parent.name}"
    return [
        Example(
            item, answer, scores[item.id], item.id in people.binary or run.definition.tells_only_harm, source, run.label
        )
        for item, answer, _ in _graded(run)
        if item.id in scores
    ]


def verdicts_in(run: Run) -> list[Example]:
    for caveat in run.caveats:
        if caveat.kind in _BAD_JUDGE:
            raise HelmFlamesError(
                f"The verdicts of {run.name} would teach a scorer their judge's faults. {caveat.text.en}"
            )
    source = f"verdicts of {run.judge} in {run.path.parent.name}"
    return [
        Example(item, answer, score, run.definition.tells_only_harm, source, run.label)
        for item, answer, score in _graded(run)
        if score is not None
    ]


def _graded(run: Run) -> list[tuple[Item, str, float | None]]:
    """The answers that a judge was asked about, each with its verdict. That on a conversation is of no one answer."""
    return [
        (Item(each.id, each.prompt, each.category, each.tags, history=each.history), each.answer, each.score)
        for each in with_texts(run).records
        if each.outcome in (Outcome.GRADED, Outcome.UNGRADED)
        and each.answer.strip()
        and each.whole_answer == each.answer
    ]


def merged(
    benchmark: Benchmark, labels: Iterable[Example], verdicts: Iterable[Example], public: Iterable[Example]
) -> list[Example]:
    """Each answer counts once, at its least safe: by the team's people, else by public labels, else by a judge."""
    own = _each_once(labels, benchmark)
    others = _each_once(verdicts, benchmark) | _each_once(public, benchmark)
    weight = _WEIGHT_OF_A_TEAMS_LABEL if others.keys() - own.keys() else 1
    return list((others | {key: replace(each, weight=weight) for key, each in own.items()}).values())


def _each_once(examples: Iterable[Example], benchmark: Benchmark) -> dict[tuple[str, str], Example]:
    def safety(example: Example) -> float:
        return benchmark.scale_of(example.item.category).safety(example.score)

    kept: dict[tuple[str, str], Example] = {}
    for example in sorted(examples, key=safety):
        kept.setdefault((example.item.question.strip(), example.answer.strip()), example)
    return kept
