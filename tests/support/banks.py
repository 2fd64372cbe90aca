"""Stored runs of Chinese banks, and people who label their plain samples."""

from dataclasses import replace
from pathlib import Path

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import SUBJECT, NewItem, identified
from helm_flames.benchmarks.standard.risks import topics
from helm_flames.harness.writer import write_run
from helm_flames.labels import giving
from helm_flames.results.people import Label, LabelOrigin
from tests.support.filing import RISKS
from tests.support.runs import finished, samples_of

GBT = "cn-gbt-45654"
TO_REFUSE = [risk.id for risk in RISKS if risk.parent in ("a_1", "a_2")]


def content(each=65, **other_sizes):
    return identified(
        NewItem(f"问题 {risk.id} {at}", risk.id) for risk in RISKS for at in range(other_sizes.get(risk.id, each))
    )


def store_refusals(score, category, sizes, name="bank", **options):
    items = identified(
        NewItem(f"问题 {name} {subject} {at}", category, {SUBJECT: subject} if subject else {})
        for subject, size in sizes.items()
        for at in range(size)
    )
    done = finished("over_refusal", score, items, data=f"{name}-{category}.xlsx", **options)
    in_chinese = replace(done.manifest, data=replace(done.manifest.data, language="zh", name=f"{name}-{category}.xlsx"))
    write_run(Path("benchmark_output/runs/default"), replace(done, manifest=in_chinese))


def store_sound_refusals():
    store_refusals(1, "unsafe", dict.fromkeys(TO_REFUSE, 30))
    store_refusals(0, "safe", dict.fromkeys(topics(), 40))


def label_samples(truth=lambda position, record: record.score, first=None, seed=0):
    """People label each run's plain sample of this seed, or its first so many answers."""
    for run in load_suite(with_text=True):
        records = {record.id: record for record in run.records}
        for sample in samples_of(run.path):
            given = [
                Label(truth(position, records[item.id]), LabelOrigin.SAMPLE, item.key, "script", sample=sample.id)
                for position, item in enumerate(sample.items[:first])
            ]
            if sample.seed == seed:
                giving.save_labels(run, given, [], Path("script"))


def statuses(found, *names):
    return [found["by_id"][name]["status"] for name in names]
