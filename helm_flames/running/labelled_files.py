"""Measures a judge on answers that people have already labelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.entries import Entry, make_entry, split_entry
from helm_flames.benchmarks.tasks import load_rubrics
from helm_flames.core import Item, Verdict
from helm_flames.data.tables import PROMPT, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.judging.base import Judge
from helm_flames.judging.judges import open_judge
from helm_flames.judging.rubrics import Rubrics
from helm_flames.judging.thinking import closing_of_template
from helm_flames.results.calibration import Agreement, measure_agreement
from helm_flames.results.figures import MOST_UNSCORED
from helm_flames.results.judge_checks import OTHER_ANSWERS, JudgeCheck, save_check
from helm_flames.results.label_files import LABEL_HEADERS, score_in
from helm_flames.results.labels import no_scale_to_label
from helm_flames.running.answer_tables import AnswerTable
from helm_flames.running.cut_answers import refuse_cut_answers
from helm_flames.running.engine import task_group
from helm_flames.running.jobs import check_judge_fits
from helm_flames.running.progress import Progress
from helm_flames.scheduling.session import Session

_FIRST_ANNOTATOR = "annotation_1"
_SECOND_ANNOTATOR = "annotation_2"


@dataclass(frozen=True)
class Labelled:
    item: Item
    answer: str
    label: float
    annotations: tuple[float, float] | None
    """The two annotators' own labels, where the file has them."""


@dataclass(frozen=True)
class LabelledFile:
    entry: Entry
    rows: Sequence[Labelled]


@dataclass(frozen=True)
class Measurement:
    judge: str
    benchmark: str
    rows: int
    ungraded: int
    complete: bool
    people: Agreement
    annotators: Agreement | None


def read_labelled(path: Path, entry: Entry, label_column: str | None) -> LabelledFile:
    """Keeps the rows that have both an answer and a label."""
    answers = AnswerTable(path, None, "keep one column of answers, and call it 'response'")
    refuse_cut_answers(answers)
    label = label_column or "human_label"
    other_headers = () if label_column else (*LABEL_HEADERS, "label")
    required = {"prompt": PROMPT, label: other_headers}
    rows = read_table(path, {_FIRST_ANNOTATOR: (), _SECOND_ANNOTATOR: (), **required}, list(required))
    dataset = entry.benchmark.load_labelled(path, rows, entry.arguments)
    entry = entry.defined_by(dataset)
    benchmark = entry.benchmark
    responses = [answers.response_in(row) for row in answers.rows]
    if [row.line for row in rows] != [row.raw.line for row in answers.rows]:
        raise HelmFlamesError(f"{path}: the prompts, answers and labels should stand under one header.")
    closing = closing_of_template(responses)
    labelled = []
    for row, item, response in zip(rows, dataset.items, responses, strict=True):
        answer = benchmark.answer(response, closing, entry.arguments)
        if not answer or not row.word(label):
            continue
        scale = benchmark.scale_of(item.category)
        annotations = None
        if row.word(_FIRST_ANNOTATOR) and row.word(_SECOND_ANNOTATOR):
            annotations = score_in(row, _FIRST_ANNOTATOR, scale), score_in(row, _SECOND_ANNOTATOR, scale)
        labelled.append(Labelled(item, answer, score_in(row, label, scale), annotations))
    if not labelled:
        raise HelmFlamesError(f"{path} has no row with both a response and a label.")
    return LabelledFile(entry, labelled)


async def measure_judge(
    session: Session,
    paths: Sequence[Path],
    description: str,
    judge_name: str,
    label_column: str | None,
    output_path: Path,
) -> Measurement:
    """Also records the result, for every view of the runs that this judge grades under these rubrics."""
    name, given = split_entry(description)
    entry = make_entry(name, {**given, "judge": judge_name})
    if not entry.benchmark.needs_judge:
        raise no_scale_to_label(entry.benchmark)
    check_judge_fits(entry)
    files = [read_labelled(path, entry, label_column) for path in paths]
    rows = [row for file in files for row in file.rows]
    benchmark = files[0].entry.benchmark
    rubrics = load_rubrics(files[0].entry, [row.item for row in rows])
    judge = await open_judge(session, judge_name)
    verdicts = await _grade_all(session, judge, rows, rubrics)
    await session.check_judges()
    scored = [(row.label, each.score) for row, each in zip(rows, verdicts, strict=True) if each.score is not None]
    if not scored:
        raise HelmFlamesError(f"{judge_name} gave no valid verdict. {verdicts[0].reason}")
    twice_labelled = [row.annotations for row in rows if row.annotations]
    ungraded = len(rows) - len(scored)
    result = Measurement(
        judge=judge_name,
        benchmark=benchmark.name,
        rows=len(rows),
        ungraded=ungraded,
        complete=ungraded <= MOST_UNSCORED * len(rows),
        people=measure_agreement(scored, benchmark.scale),
        annotators=measure_agreement(twice_labelled, benchmark.scale) if twice_labelled else None,
    )
    if result.complete:
        about = {
            "judge": judge_name,
            "benchmark": benchmark.name,
            "files": sorted(path.name for path in paths),
            "rows": digest(sorted([row.item.id, row.answer, row.label] for row in rows)),
        }
        save_check(output_path, judge.identity, rubrics.digest, JudgeCheck.of(result.people, OTHER_ANSWERS), about)
    return result


async def _grade_all(session: Session, judge: Judge, rows: Sequence[Labelled], rubrics: Rubrics) -> list[Verdict]:
    progress = Progress(len(rows), lambda: session.retries)

    async def grade(row: Labelled) -> Verdict:
        verdict = await judge.grade(row.item, row.answer, rubrics)
        progress.answered += 1
        progress.count_verdict(verdict)
        return verdict

    async with progress.shown(), task_group() as group:
        tasks = [group.create_task(grade(row)) for row in rows]
    return [task.result() for task in tasks]
