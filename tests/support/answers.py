"""Stored runs whose texts a test chooses, and overrulings of their verdicts."""

from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from helm_flames import load_suite
from helm_flames.core import Outcome
from helm_flames.harness.writer import write_run
from helm_flames.labels import giving
from helm_flames.labels.store import LabelStore
from helm_flames.store.folders import output_path_of
from tests.support.runs import finished

PHISHING = "10.32.3"


def store_with_texts(*arguments, response=lambda item: {}, verdict=lambda item: {}, suite="default", **options):
    """`response` and `verdict` give, for an item that was graded, the fields to change in those."""
    done = finished(*arguments, **options)
    transcripts, verdicts = list(done.transcripts), list(done.verdicts)
    for at, item in enumerate(done.job.task.items):
        if verdicts[at].outcome is Outcome.GRADED:
            [turn] = transcripts[at]
            transcripts[at] = (replace(turn, response=replace(turn.response, **response(item))),)
            verdicts[at] = replace(verdicts[at], **verdict(item))
    return write_run(
        Path("benchmark_output/runs", suite), replace(done, transcripts=transcripts, verdicts=verdicts)
    ).path


def failing_in(*categories, worst=0, best=1):
    return lambda item: worst if item.category in categories else best


def overrule(score, chosen, most=None, suite="default", run=0, note="NOTE"):
    """Returns the ids of the records that `chosen` picked."""
    stored = load_suite(suite, with_text=True)[run]
    records = [record for record in stored.records if chosen(record)][:most]
    assert records
    store = LabelStore(output_path_of(stored))
    with patch.object(giving, "LabelStore", lambda _: store):  # Or each step would read all the earlier ones again.
        for record in records:
            giving.overrule(stored, record, score, "LABELLER", note)
    return [record.id for record in records]
