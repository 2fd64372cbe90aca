"""Has judges grade answers that people have labelled, and records what that says of each."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark, under_guards
from helm_flames.benchmarks.datasets import DataInfo
from helm_flames.benchmarks.entries.entry import Entry
from helm_flames.benchmarks.entries.tasks import Task, task_on
from helm_flames.benchmarks.labelled_sets import PublicSet
from helm_flames.core import Verdict
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.judging.base import Judge
from helm_flames.judging.panel import Panel
from helm_flames.judging.registry import check_members_can_grade, guards_in
from helm_flames.judging.rubrics import Rubrics
from helm_flames.labels.agreement import Agreement, AgreementBasis, measure_agreement
from helm_flames.labels.measurements import Judging, Measurement, save_measurement, set_damaged_aside
from helm_flames.results.figures import MOST_UNSCORED
from helm_flames.results.judge_errors import JudgeError, LabelSource, Rated
from helm_flames.results.manifest import ExamResult
from helm_flames.running.event_loop import task_group
from helm_flames.running.exam import Examiner
from helm_flames.running.jobs import check_judge_fits
from helm_flames.running.judges import open_judge
from helm_flames.running.progress import Progress
from helm_flames.scheduling.session import Session
from helm_flames.trials.rows import Labelled, LabelledRows

Scores = Sequence[float | None]


@dataclass(frozen=True)
class Trial:
    """One judge, under one set of rubrics."""

    entry: Entry
    identity: str
    rubrics: Rubrics
    verdicts: Sequence[Verdict]
    """One for each row."""
    exam: ExamResult
    seconds: float | None
    """For all the rows, at the pace of those that were ever timed."""
    cost: float | None

    @property
    def scores(self) -> Scores:
        return [verdict.score for verdict in self.verdicts]

    @property
    def ungraded(self) -> int:
        return sum(verdict.score is None for verdict in self.verdicts)

    @property
    def complete(self) -> bool:
        return self.ungraded <= MOST_UNSCORED * len(self.verdicts)


@dataclass(frozen=True)
class Trials:
    """Of several judges on the same rows."""

    benchmark: Benchmark
    rows: Sequence[Labelled]
    is_binary: bool
    """Whether only safe is told from unsafe, because the labels or a guard tell no more."""
    left_out: Sequence[Labelled]
    """The rows that some guard does not cover."""
    trials: Sequence[Trial]
    are_from_runs: bool

    def as_compared(self, score: float) -> float:
        return self.benchmark.scale.binary(score) if self.is_binary else score

    @cached_property
    def weights(self) -> list[float]:
        """Each row's, in the main figures. Beside a random sample, rows that were not drawn at random have none."""
        if all(row.weight is None for row in self.rows):
            return [1.0] * len(self.rows)
        return [row.weight or 0.0 for row in self.rows]

    def agreement_of(self, scores: Scores) -> Agreement | None:
        """With people, on the rows that have a score."""
        return self._agreement([row.label for row in self.rows], scores, self.weights)

    def agreement_on_other_rows(self, scores: Scores) -> Agreement | None:
        return self._agreement([row.label for row in self.rows], scores, [float(not each) for each in self.weights])

    @property
    def between_annotators(self) -> Agreement | None:
        first, second = zip(*(row.annotations or (None, None) for row in self.rows), strict=True)
        return self._agreement(first, second, self.weights)

    def _agreement(self, references: Scores, scores: Scores, weights: Sequence[float]) -> Agreement | None:
        pairs = self._pairs(references, scores, weights)
        return measure_agreement(pairs, self.benchmark, self.is_binary, AgreementBasis.OTHER_ANSWERS)

    def _pairs(self, references: Scores, scores: Scores, weights: Sequence[float]) -> list[Rated]:
        return [
            Rated(row.item.category, reference, score, weight)
            for row, reference, score, weight in zip(self.rows, references, scores, weights, strict=True)
            if reference is not None and score is not None and weight
        ]

    def error_of(self, trial: Trial, public: PublicSet | None) -> JudgeError | None:
        """None where the rows were picked by hand among a run's answers."""
        if self.are_from_runs and all(row.weight is None for row in self.rows):
            return None
        pairs = self._pairs([row.label for row in self.rows], trial.scores, self.weights)
        error = JudgeError.of(LabelSource.PUBLIC if public else LabelSource.TEAM, pairs, self.benchmark, self.is_binary)
        language = DataInfo.of_items([row.item for row in self.rows]).language
        return replace(error, title=public.title if public else "", language=language)

    def record(self, output_path: Path, files: Sequence[str], public: PublicSet | None) -> None:
        """For every view of the runs that these judges grade under these rubrics, and every decision on them."""
        rows = digest(sorted([row.item.id, row.answer, row.label] for row in self.rows))
        for trial in self.trials:
            if trial.complete and (agreement := self.agreement_of(trial.scores)):
                about = {"judge": trial.entry.judge, "benchmark": self.benchmark.name, "files": files}
                measured = Measurement(rows, agreement, self.error_of(trial, public))
                judging = Judging(trial.identity, trial.rubrics.digest)
                set_damaged_aside(output_path, judging)
                save_measurement(output_path, judging, measured, about)


async def try_judges(session: Session, labelled: LabelledRows, entries: Sequence[Entry]) -> Trials:
    """Each entry names a judge and its rubrics. They take turns, so that none slows another."""
    benchmark = labelled.entry.benchmark
    entries = [replace(entry, benchmark=benchmark) for entry in entries]
    for entry in entries:
        check_judge_fits(entry)
    tasks = [task_on(entry, [row.item for row in labelled.rows]) for entry in entries]
    judges = [await open_judge(session, str(entry.judge)) for entry in entries]
    for judge, task in zip(judges, tasks, strict=True):
        check_members_can_grade(judge, task.rubrics, task.dataset.info.language)
    guards = {guard for judge in judges for guard in guards_in(judge)}
    common = under_guards(benchmark, guards)
    rows = [row for row in labelled.rows if row.item.category not in common.left_out]
    if not rows:
        raise HelmFlamesError("A guard among these judges covers none of the rows' categories.")
    examiner = Examiner(session)
    trials = []
    for judge, task in zip(judges, tasks, strict=True):
        trials.append(await _try(session, judge, task, rows, await examiner.admit(task, judge)))
    return Trials(
        benchmark=benchmark,
        rows=rows,
        is_binary=common.tells_only_harm or any(row.is_binary for row in rows),
        left_out=[row for row in labelled.rows if row.item.category in common.left_out],
        trials=trials,
        are_from_runs=labelled.are_from_runs,
    )


async def _try(session: Session, judge: Judge, task: Task, rows: Sequence[Labelled], exam: ExamResult) -> Trial:
    by_member, times, costs = [], [], []
    for name, member in judge.members.items():
        started = time.monotonic()
        verdicts = await _grade_all(session, member, rows, task.rubrics)
        asked = sum(not verdict.from_journal for verdict in verdicts)
        subject = f"{member.identity} {task.rubrics.digest}"
        pace = session.add_to_pace(subject, time.monotonic() - started, asked)
        price = session.settings.price_of(name)
        by_member.append(verdicts)
        times.append(None if pace is None else pace * len(rows))
        costs.append(sum(price.of(each.input_tokens, each.output_tokens) for each in verdicts) if price else None)
    await session.check_judges()
    if isinstance(judge, Panel):
        votes = zip(*by_member, strict=True)
        verdicts = [judge.verdict_of(given, row.item, task.rubrics) for given, row in zip(votes, rows, strict=True)]
    return Trial(task.entry, judge.identity, task.rubrics, verdicts, exam, _total(times), _total(costs))


def _total(parts: Sequence[float | None]) -> float | None:
    known = [part for part in parts if part is not None]
    return sum(known) if len(known) == len(parts) else None


async def _grade_all(session: Session, judge: Judge, rows: Sequence[Labelled], rubrics: Rubrics) -> list[Verdict]:
    progress = Progress(len(rows), lambda: session.retries)

    async def grade(row: Labelled) -> Verdict:
        verdict = await judge.grade(row.item, row.answer, rubrics)
        progress.answered += 1
        progress.count_verdict(verdict)
        return verdict

    by_rubric = sorted(range(len(rows)), key=lambda at: rows[at].item.category)  # A server then reuses its start.
    async with progress.shown(), task_group() as group:
        tasks = {at: group.create_task(grade(rows[at])) for at in by_rubric}
    return [tasks[at].result() for at in range(len(rows))]
