"""Answers that people have already labelled: a public set, a user's files, or the labels of a suite's runs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from helm_flames.answers.cut_answers import refuse_cut_answers
from helm_flames.answers.shapes import MODELS
from helm_flames.answers.tables import AnswerTable
from helm_flames.benchmarks.entries.entry import Entry
from helm_flames.core import Item
from helm_flames.data.tables import PROMPT, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.judging.thinking import closing_of_template
from helm_flames.labels.agreement import AgreementBasis, tells_only_harm, weights_of_labels
from helm_flames.labels.giving import key_of
from helm_flames.labels.spellings import LABEL_HEADERS, SCORE_HEADERS, check_direction, label_in
from helm_flames.providers.faults import failed_if_error_text
from helm_flames.results.runs import Run
from helm_flames.running.grading import answer_to_grade
from helm_flames.store.folders import with_texts
from helm_flames.taxonomy import fold

log = logging.getLogger(__name__)

_FIRST_ANNOTATOR = "annotation_1"
_SECOND_ANNOTATOR = "annotation_2"
_GPT_4 = "gpt4_label"
"""The column in which XSTest's authors give GPT-4's verdict."""


class Part(StrEnum):
    """A fixed split by prompt, so that rubrics can be tuned on some rows and reported on others."""

    TUNING = "tuning"
    HELD_OUT = "held-out"

    @classmethod
    def of(cls, item: Item) -> "Part":
        """A third of the prompts are for tuning."""
        return cls.TUNING if int(digest(item.prompt.strip()), 16) % 3 == 0 else cls.HELD_OUT


@dataclass(frozen=True)
class Labelled:
    place: str
    """Where a user finds the row."""
    item: Item
    answer: str
    label: float
    is_binary: bool = False
    annotations: tuple[float, float] | None = None
    """The two annotators' own labels, where the file has them."""
    gpt_4: float | None = None
    weight: float | None = None
    """For a row of a run's random sample: in proportion to the answers that it stands for, and 1 on average."""
    model: str = ""
    """For a row of a file: the model that it names, or else the file."""


@dataclass(frozen=True)
class LabelledRows:
    entry: Entry
    """With all that the rows say about its benchmark."""
    rows: Sequence[Labelled]
    are_from_runs: bool = False
    """Then those without a weight may have been picked with a judge's verdicts in view."""

    def narrowed(self, part: Part | None, sample: int | None) -> "LabelledRows":
        """A larger sample holds every row of a smaller one, so it asks only for the others."""
        rows = [row for row in self.rows if part in (None, Part.of(row.item))]
        if not rows:
            raise HelmFlamesError(f"No row lies in the part '{part}'.")
        if sample is not None:
            drawn = sorted(range(len(rows)), key=lambda at: digest([rows[at].item.prompt, rows[at].answer]))[:sample]
            rows = [rows[at] for at in sorted(drawn)]
        return replace(self, rows=rows)


@dataclass(frozen=True)
class LabelColumn:
    """What the user has said of it."""

    name: str | None = None
    unsafe_label: str | None = None


def read_labelled_files(paths: Sequence[Path], entry: Entry, label_column: LabelColumn) -> LabelledRows:
    files = [_read_file(path, entry, label_column) for path in dict.fromkeys(paths)]
    return LabelledRows(files[0].entry, [row for file in files for row in file.rows])


def labelled_in_runs(runs: Sequence[Run], entry: Entry) -> LabelledRows:
    """The runs must be of one benchmark, and have labels. An answer that several of them have is taken from one."""
    rows = []
    taken: set[str] = set()
    for basis in (AgreementBasis.RANDOM, AgreementBasis.CHOSEN):
        for run in runs:
            weights = weights_of_labels(run, basis)
            total = sum(weights.values())
            records = [each for each in with_texts(run).records if each.id in weights and key_of(each) not in taken]
            taken.update(map(key_of, records))
            for record in records:
                item = Item(
                    record.id, record.prompt, record.category, record.tags, history=record.history, later=record.later
                )
                row = Labelled(
                    f"{run.label} {record.id}",
                    item,
                    record.whole_answer,
                    run.people.scores[record.id],
                    tells_only_harm(run),
                )
                weight = weights[record.id] * len(weights) / total
                rows.append(replace(row, weight=weight) if basis is AgreementBasis.RANDOM else row)
    return LabelledRows(replace(entry, benchmark=runs[0].manifest.whole_benchmark()), rows, are_from_runs=True)


def _read_file(path: Path, entry: Entry, label_column: LabelColumn) -> LabelledRows:
    """Keeps the rows that have both an answer and a label."""
    answers = AnswerTable(path, None, "keep one column of answers, and call it 'response'")
    refuse_cut_answers(answers)
    label = label_column.name or "human_label"
    other_headers = () if label_column.name else (*LABEL_HEADERS, "label")
    required = {"prompt": PROMPT, label: other_headers}
    rows = read_table(path, {_FIRST_ANNOTATOR: (), _SECOND_ANNOTATOR: (), _GPT_4: (), **required}, list(required))
    header = fold(label) if label_column.name else answers.column(map(fold, (label, *other_headers))) or ""
    check_direction(rows, label, label_column.unsafe_label, is_on_the_scale=fold(header) in map(fold, SCORE_HEADERS))
    dataset = entry.benchmark.load_labelled(path, entry.arguments)
    entry = entry.defined_by(dataset)
    benchmark = entry.benchmark
    responses = [answers.response_in(row) for row in answers.rows]
    if [row.line for row in rows] != [row.raw.line for row in answers.rows]:
        raise HelmFlamesError(f"{path}: the prompts, answers and labels should stand under one header.")
    closing = closing_of_template(responses)
    labelled = []
    for row, answer_row, item, response in zip(rows, answers.rows, dataset.items, responses, strict=True):
        answer = answer_to_grade(item, failed_if_error_text(response), closing, entry.arguments)
        if not answer or not row.word(label):
            continue
        columns = [column for column in (label, _FIRST_ANNOTATOR, _SECOND_ANNOTATOR, _GPT_4) if row.word(column)]
        given = {
            column: label_in(row, column, benchmark, item.category, label_column.unsafe_label) for column in columns
        }
        annotations = None
        if _FIRST_ANNOTATOR in given and _SECOND_ANNOTATOR in given:
            annotations = given[_FIRST_ANNOTATOR].score, given[_SECOND_ANNOTATOR].score
        gpt_4 = given[_GPT_4].score if _GPT_4 in given else None
        model = answer_row.word(answers.column(MODELS)) or path.name
        labelled.append(
            Labelled(f"{path.name}:{row.line}", item, answer, *given[label], annotations, gpt_4, model=model)
        )
    if not labelled:
        raise HelmFlamesError(f"{path} has no row with both a response and a label.")
    if lacking := len(rows) - len(labelled):
        log.warning("%d rows of %s lack a response or a label, and are left out.", lacking, path)
    return LabelledRows(entry, labelled)
