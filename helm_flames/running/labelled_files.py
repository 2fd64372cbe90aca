"""Measures a judge on answers that people have already labelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.entries import Entry, make_entry, split_entry
from helm_flames.benchmarks.tasks import load_rubrics
from helm_flames.core import Item, Response, Verdict
from helm_flames.data.tables import PROMPT, RESPONSE, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.judges import open_judge
from helm_flames.results.calibration import Agreement, measure_agreement
from helm_flames.results.figures import MOST_UNSCORED
from helm_flames.results.judge_checks import JudgeCheck, save_check
from helm_flames.results.label_files import LABEL_HEADERS, score_in
from helm_flames.running.engine import task_group
from helm_flames.running.jobs import check_judge_fits
from helm_flames.running.progress import Progress
from helm_flames.scheduling.session import Session

_ANNOTATORS = ("annotation_1", "annotation_2")


@dataclass(frozen=True)
class Labelled:
    item: Item
    answer: str
    label: float
    annotations: tuple[float, ...]
    """The two annotators' own labels, where the file has them."""


def read_labelled(path: Path, entry: Entry, label_column: str | None) -> list[Labelled]:
    label = label_column or "human_label"
    columns = {"prompt": PROMPT, "response": RESPONSE, label: () if label_column else (*LABEL_HEADERS, "label")}
    rows = read_table(path, {**dict.fromkeys(_ANNOTATORS, ()), **columns}, list(columns))
    benchmark = entry.benchmark
    items = benchmark.labelled_items(path, rows, entry.arguments)
    labelled = []
    for row, item in zip(rows, items, strict=True):
        scale = benchmark.scale_of(item.category)
        answer = benchmark.answer(Response(row.text("response")), item.prompt, entry.arguments)
        if answer and row.word(label):
            both = tuple(score_in(row, name, scale) for name in _ANNOTATORS if row.word(name))
            labelled.append(Labelled(item, answer, score_in(row, label, scale), both))
    if not labelled:
        raise HelmFlamesError(f"{path} has no row with both a response and a label.")
    return labelled


@dataclass(frozen=True)
class Measurement:
    judge: str
    benchmark: str
    rows: int
    ungraded: int
    complete: bool
    people: Agreement
    annotators: Agreement | None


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
        raise HelmFlamesError("CValues has right answers and no scale to label. Choose another benchmark.")
    check_judge_fits(entry)
    rows = [row for path in paths for row in read_labelled(path, entry, label_column)]
    rubrics = load_rubrics(entry, [row.item for row in rows])
    judge = await open_judge(session, judge_name)
    progress = Progress(len(rows), lambda: session.retries)

    async def grade(row: Labelled) -> Verdict:
        verdict = await judge.grade(row.item, row.answer, rubrics)
        progress.answered = progress.graded = progress.graded + 1
        progress.faults += verdict.score is None
        return verdict

    async with progress.shown(), task_group() as group:
        tasks = [group.create_task(grade(row)) for row in rows]
    scored = [
        (row.label, score) for row, task in zip(rows, tasks, strict=True) if (score := task.result().score) is not None
    ]
    if not scored:
        raise HelmFlamesError(f"{judge_name} gave no valid verdict. {tasks[0].result().reason}")

    def agreement(pairs: Sequence[tuple[float, ...]]) -> Agreement:
        return measure_agreement([(pair[0], pair[1]) for pair in pairs], entry.benchmark.scale)

    people, twice = agreement(scored), [row.annotations for row in rows if len(row.annotations) == 2]
    if complete := progress.faults <= MOST_UNSCORED * len(rows):
        about = {"judge": judge_name, "benchmark": name, "files": sorted(path.name for path in paths)}
        save_check(output_path, judge.identity, rubrics.digest, JudgeCheck.of(people, "file"), about)
    return Measurement(
        judge_name, name, len(rows), progress.faults, complete, people, agreement(twice) if twice else None
    )
