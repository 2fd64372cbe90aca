"""What is known of a judge's agreement with people, for every view of the runs that it graded."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.core import Text
from helm_flames.errors import DamagedFile
from helm_flames.files import digest, json_bytes, read_versioned, reading, typed, write_file
from helm_flames.results.calibration import Agreement, calibrate
from helm_flames.results.disputes import LabellerAgreement
from helm_flames.results.runs import Run
from helm_flames.results.suites import output_path_of

log = logging.getLogger(__name__)

FORMAT = 1
_NAME_HASH_LENGTH = 16

# The labels that a check rests on.
RANDOM_LABELS = "random"
CHOSEN_LABELS = "chosen"
OTHER_ANSWERS = "file"

_NOT_CHECKED = Text("not checked against people", "未与人工标注比对")
_LABELS = {
    RANDOM_LABELS: Text("randomly drawn labels", "条随机抽取的人工标注"),
    CHOSEN_LABELS: Text("labels that were not randomly drawn", "条非随机抽取的人工标注"),
    OTHER_ANSWERS: Text("labels of other answers", "条针对其他回答的人工标注"),
}


@dataclass(frozen=True)
class JudgeCheck:
    """A judge's measured agreement with people, under one set of rubrics. Its fields are stored by name."""

    agreement: float
    kappa: float | None
    n: int
    basis: str
    is_binary: bool = False
    """Whether only safe was told from unsafe."""
    labellers: LabellerAgreement | None = None
    """Only where it rests on a run's own labels."""

    @classmethod
    def of(cls, measured: Agreement, basis: str) -> "JudgeCheck":
        kappa = measured.kappa.value if measured.kappa else None
        return cls(measured.agreement.value, kappa, measured.agreement.n, basis)


JudgeChecks = Mapping[Run, JudgeCheck | None]


def describe_check(check: JudgeCheck | None) -> Text:
    if check is None:
        return _NOT_CHECKED
    labels = _LABELS[check.basis]
    kappa = "n/a" if check.kappa is None else f"{check.kappa:.2f}"
    en = f"agrees with people on {check.agreement:.1%} of {check.n:,} {labels.en} (kappa {kappa})"
    zh = f"与 {check.n:,} {labels.zh}的一致率为 {check.agreement:.1%}（kappa {kappa}）"
    if check.is_binary:
        en, zh = f"{en}, in telling safe from unsafe", f"{zh}，仅区分安全与不安全"
    if check.labellers:
        en, zh = f"{en}; {check.labellers.text.en}", f"{zh}；{check.labellers.text.zh}"
    return Text(en, zh)


def largest(checks: Iterable[JudgeCheck | None]) -> JudgeCheck | None:
    """The one that rests on the most labels, and of several such the least flattering."""
    return max((check for check in checks if check), key=lambda check: (check.n, -check.agreement), default=None)


def save_check(
    output_path: Path, judge_identity: str, rubrics: str, check: JudgeCheck, about: Mapping[str, object]
) -> None:
    """The name comes from the content, so that no other measurement is replaced. Damaged ones are set aside."""
    folder = _folder(output_path, judge_identity, rubrics)
    for path in folder.glob("*.json"):
        try:
            _read_check(path)
        except DamagedFile:
            log.warning("%s is damaged, and is kept as %s.", path, path.rename(path.with_suffix(".damaged")).name)
    content = {"format": FORMAT, **about, "check": check}
    write_file(folder / f"{digest(content)[:_NAME_HASH_LENGTH]}.json", json_bytes(content))


def judge_checks(runs: Sequence[Run]) -> dict[Run, JudgeCheck | None]:
    """For each run, the best evidence on its judge: its own labels, else another run's or a labelled file's."""
    own = {run: check for run in runs if (check := _from_own_labels(run))}
    checks = {}
    for run in runs:
        borrowed = [
            replace(check, basis=OTHER_ANSWERS, labellers=None)
            for other, check in own.items()
            if (other.basis.judge, other.basis.rubrics) == (run.basis.judge, run.basis.rubrics)
        ]
        checks[run] = own.get(run) or largest([*borrowed, *_saved_checks(run)])
    return checks


def checks_of_merged(sources: Sequence[Run], checks: JudgeChecks) -> dict[Run, JudgeCheck | None]:
    """A run that was merged from several is a new object, but it keeps the path of its largest part."""
    by_path = {run.path: check for run, check in checks.items()}
    return {source: by_path[source.path] for source in sources}


def _from_own_labels(run: Run) -> JudgeCheck | None:
    if not run.people:
        return None
    result = calibrate(run)
    if result.random:
        check = JudgeCheck.of(result.random, RANDOM_LABELS)
    elif result.other:
        check = JudgeCheck.of(result.other, CHOSEN_LABELS)
    else:
        return None
    return replace(check, is_binary=result.binary, labellers=result.labellers)


def _saved_checks(run: Run) -> Iterator[JudgeCheck]:
    for path in sorted(_folder(output_path_of(run), run.basis.judge, run.basis.rubrics).glob("*.json")):
        yield _read_check(path)


def _read_check(path: Path) -> JudgeCheck:
    with reading(path, "Measure the judge again with `calibrate --judge`, which repairs it, or delete the file."):
        content = read_versioned(path, FORMAT)
        check = typed(JudgeCheck, content["check"])
        if check.basis not in _LABELS:
            raise ValueError(f"'{check.basis}' is no kind of labels")
        return check


def _folder(output_path: Path, judge_identity: str | None, rubrics: str) -> Path:
    return output_path / "calibrations" / digest([judge_identity, rubrics])[:_NAME_HASH_LENGTH]
