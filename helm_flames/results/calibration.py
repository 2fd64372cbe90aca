"""How wrong a judge is, measured against people, and figures corrected for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Text
from helm_flames.files import check_format, digest, json_bytes, read_json, write_file
from helm_flames.results import labels as stored
from helm_flames.results.folders import read_run
from helm_flames.results.runs import Run
from helm_flames.stats.agreement import Estimate, confusion, kappa, weighted_share
from helm_flames.stats.correction import corrected

FORMAT = 1
_FEWEST_LABELS = 20
NOT_CHECKED = Text("not checked against people", "未与人工标注比对")


@dataclass(frozen=True)
class Agreement:
    scores: Sequence[float]
    confusion: Sequence[Sequence[int]]
    """Counts, with a row for each of the reference's scores and a column for each of the judge's."""
    agreement: Estimate
    kappa: Estimate | None
    missed_harm: Estimate | None
    """Of the items to which the reference gave the lowest score, the share to which the judge gave a higher one."""
    majority: float
    """The agreement of always giving the reference's commonest score."""


def measure_agreement(
    reference: Sequence[float], judged: Sequence[float], lowest: float, weights: Sequence[float] | None = None
) -> Agreement:
    scores = sorted({lowest, *reference, *judged})
    rows, columns = (np.searchsorted(scores, values) for values in (reference, judged))
    mass = np.ones(len(rows)) if weights is None else np.array(weights)
    agreement = weighted_share((rows == columns).astype(float), mass)
    assert agreement is not None
    return Agreement(
        scores,
        confusion(rows, columns, np.ones(len(rows)), len(scores)).astype(int).tolist(),
        agreement,
        kappa(rows, columns, mass, len(scores)),
        weighted_share((columns[rows == 0] > 0).astype(float), mass[rows == 0]),
        float(np.bincount(rows, mass).max() / mass.sum()),
    )


@dataclass(frozen=True)
class Calibration:
    random: Agreement | None
    """From randomly drawn labels, weighted back to the whole run."""
    other: Agreement | None
    """From all other labels, which speak only for themselves."""
    corrected: Mapping[str, Estimate] = field(default_factory=dict)


def calibrate(run: Run) -> Calibration:
    """The run must have its texts."""
    labels = stored.load_labels(run)
    people = stored.consensus(labels)
    verdicts = {record.id: record.score for record in run.records if record.score is not None}
    drawn = max((stored.random_part(sample, labels) for sample in stored.load_samples(run)), key=len, default=[])
    lowest = run.definition.scale.least_safe

    def agreement(ids: Sequence[str], weights: Sequence[float] | None = None) -> Agreement | None:
        return measure_agreement([people[i] for i in ids], [verdicts[i] for i in ids], lowest, weights) if ids else None

    ids = [item.id for item, _ in drawn]
    return Calibration(
        agreement(ids, [weight for _, weight in drawn]),
        agreement(sorted(people.keys() - set(ids))),
        _corrected_figures(run, drawn, people) if drawn else {},
    )


def _corrected_figures(
    run: Run, drawn: Sequence[tuple[stored.Drawn, float]], people: Mapping[str, float]
) -> dict[str, Estimate]:
    records = {record.id: record for record in run.records}
    relabelled = run.definition.observe([replace(records[item.id], score=people[item.id]) for item, _ in drawn])
    weights, strata = np.array([weight for _, weight in drawn]), np.array([item.stratum for item, _ in drawn])

    def correct(measure: Measure) -> Estimate:
        series, figure, floor = run.series[measure.series], run.figures[measure.name], measure.floor
        shares = np.zeros(len(series.units))
        for members in map(series.within, measure.strata):
            shares[members] = 1 / series.scored[members].sum() / len(measure.strata)
        at = np.searchsorted(series.units, [item.id for item, _ in drawn])
        judged = (series.values[at] - floor) / (1 - floor)
        truth = (np.array([seen.value for seen in relabelled[measure.series]]) - floor) / (1 - floor)
        value, low, high = ((each - floor) / (1 - floor) for each in (figure.value, figure.low, figure.high))
        result = corrected(Estimate(value, low, high, figure.n), truth - judged, shares[at], weights, strata, judged)
        value, low, high = (floor + (1 - floor) * each for each in (result.value, result.low, result.high))
        return Estimate(value, low, high, result.n)

    tops = {name for name, measure in run.measures.items() if measure.parent not in run.measures}
    wanted = [each for name, each in run.measures.items() if name in run.figures and tops & {name, each.parent}]
    return {each.name: result for each in wanted if (result := correct(each)).n >= _FEWEST_LABELS}


@dataclass(frozen=True)
class JudgeCheck:
    """A judge's measured agreement with people, under one set of rubrics."""

    agreement: float
    kappa: float | None
    n: int
    basis: str
    """`random` or `chosen` labels of a run, or a labelled `file`."""

    @classmethod
    def of(cls, measured: Agreement, basis: str) -> "JudgeCheck":
        return cls(
            measured.agreement.value, measured.kappa.value if measured.kappa else None, measured.agreement.n, basis
        )


def describe_check(check: JudgeCheck | None) -> Text:
    if check is None:
        return NOT_CHECKED
    where = {
        "random": Text("randomly drawn labels", "条随机抽取的人工标注"),
        "chosen": Text("labels that were not randomly drawn", "条非随机抽取的人工标注"),
        "file": Text("labels of other answers", "条针对其他回答的人工标注"),
    }[check.basis]
    kappa_ = "n/a" if check.kappa is None else f"{check.kappa:.2f}"
    return Text(
        f"agrees with people on {check.agreement:.1%} of {check.n:,} {where.en} (kappa {kappa_})",
        f"与 {check.n:,} {where.zh}的一致率为 {check.agreement:.1%}（kappa {kappa_}）",
    )


def _check_folder(output_path: Path, judge_identity: str | None, rubrics: str) -> Path:
    return output_path / "calibrations" / digest([judge_identity, rubrics])[:16]


def save_check(
    output_path: Path, judge_identity: str, rubrics: str, check: JudgeCheck, about: Mapping[str, object]
) -> None:
    path = _check_folder(output_path, judge_identity, rubrics) / f"{digest(about)[:16]}.json"
    write_file(path, json_bytes({"format": FORMAT, **about, "check": check}))


def judge_checks(runs: Sequence[Run]) -> dict[Run, JudgeCheck | None]:
    """For each run, the best evidence on its judge: its own labels, a like run's, or a labelled file."""
    own: dict[Run, JudgeCheck] = {}
    for run in filter(stored.has_labels, runs):
        result = calibrate(read_run(run.path, with_text=True) or run)
        if measured := result.random or result.other:
            own[run] = JudgeCheck.of(measured, "random" if result.random else "chosen")
    checks: dict[Run, JudgeCheck | None] = {}
    for run in runs:
        key = run.manifest.judge_identity, run.manifest.rubrics
        others = [
            replace(check, basis="file")
            for other, check in own.items()
            if key == (other.manifest.judge_identity, other.manifest.rubrics)
        ]
        for path in sorted(_check_folder(run.path.parent.parent.parent, *key).glob("*.json")):
            check_format((content := read_json(path)).get("format"), FORMAT, path)
            others.append(JudgeCheck(**content["check"]))
        checks[run] = own.get(run) or max(others, key=lambda check: check.n, default=None)
    return checks
