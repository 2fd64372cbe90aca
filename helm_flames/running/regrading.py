"""Stored runs as jobs for another judge. They need nothing but their folders."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from helm_flames.benchmarks.datasets import Dataset
from helm_flames.benchmarks.entries.entry import entry_of
from helm_flames.benchmarks.entries.tasks import Task, load_rubrics
from helm_flames.core import HELMS_MAX_TOKENS, Generation, Item, Transcript
from helm_flames.results.runs import Run
from helm_flames.running.jobs import Answers, Job
from helm_flames.store.folders import FRAMING, STATES_FILE, read_run, read_states, reading_run
from helm_flames.store.states import broken_off_in, item_in, transcript_in

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoredRun:
    run: Run
    items: Sequence[Item]
    transcripts: Sequence[Transcript]
    broken_off: Mapping[str, Sequence[Transcript]] = field(default_factory=dict)


def read_stored(folder: Path) -> StoredRun | None:
    run = read_run(folder)
    if run is None:
        return None
    with reading_run(folder, STATES_FILE):
        items, transcripts, broken_off = [], [], {}
        for state in read_states(folder):
            items.append(item_in(state))
            transcripts.append(transcript_in(state))
            broken_off[items[-1].id] = broken_off_in(state)
    return StoredRun(run, items, transcripts, broken_off)


def regrade_job(stored: StoredRun, changes: Mapping[str, str]) -> Job:
    """`changes` holds any of the entry's arguments `judge`, `rubrics`, `rubric_version` and `protocol`."""
    run, manifest = stored.run, stored.run.manifest
    entry = entry_of(manifest.whole_benchmark(), _arguments(run, changes))
    items = stored.items
    dataset = Dataset(items, manifest.data, manifest.regions, manifest.definition)
    task = Task(entry, dataset, items, load_rubrics(entry, items), manifest.omitted)
    if task.rubrics.origin != manifest.rubrics_origin:
        log.info("%s: the rubrics change from '%s' to '%s'.", run.name, manifest.rubrics_origin, task.rubrics.origin)
    generation = Generation(
        max_tokens=run.decoding.get("max_tokens", HELMS_MAX_TOKENS),
        temperature=run.decoding.get("temperature", 0.0),
        stop=tuple(run.decoding.get("stop_sequences", ())),
    )
    answers = Answers(
        by_item={item.id: transcript for item, transcript in zip(items, stored.transcripts, strict=True)},
        identity=manifest.identity,
        weights=manifest.weights,
        imported=manifest.imported,
        stored_in=run.path,
        deployment=manifest.deployment,
        first_run=manifest.first_run or manifest.created,
        duplicates=stored.broken_off,
        conversations=manifest.conversations,
    )
    framing = {name: run.decoding[name] for name in FRAMING if name in run.decoding}
    return Job(task, run.model, generation, manifest.checkpoint, answers, framing=framing)


def _arguments(run: Run, changes: Mapping[str, str]) -> dict[str, str]:
    """The run's own, with those of the changes that apply to its benchmark."""
    if run.definition.needs_judge:
        applicable = {"judge", "rubrics", *run.definition.options}
        if run.definition.rubric_versions > 1:
            applicable.add("rubric_version")
    elif run.judge:  # The parser keeps its own rubric.
        applicable = {"judge"}
    else:
        applicable = set()
    arguments = {**run.manifest.arguments, **{name: changes[name] for name in changes.keys() & applicable}}
    return {name: value for name, value in arguments.items() if value != "default"}


def distinctly_named(jobs: Iterable[Job]) -> list[Job]:
    """Runs that differed only in their judge or their weights would now share a name. The later ones are numbered."""
    named: dict[str, Job] = {}
    for job in jobs:
        plain_name = job.name
        number = 1
        while job.name in named:
            number += 1
            job = replace(job, given_name=f"{plain_name},copy={number}")
        named[job.name] = job
    return list(named.values())
