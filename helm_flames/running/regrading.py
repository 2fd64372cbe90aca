"""Stored runs as jobs for another judge."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.benchmarks.datasets import Dataset
from helm_flames.benchmarks.entries import DEFAULT_MAX_TOKENS, make_entry
from helm_flames.benchmarks.tasks import Task, load_rubrics
from helm_flames.core import Generation, Item, Messages, Response
from helm_flames.results.folders import FRAMING, read_run, read_states, reading
from helm_flames.results.runs import Run
from helm_flames.results.states import item_in, messages_in, response_in
from helm_flames.running.jobs import Answers, Job

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stored:
    run: Run
    answered: Mapping[str, tuple[Item, Response]]
    sent: Mapping[str, Messages]


def read_stored(folder: Path) -> Stored | None:
    if (run := read_run(folder)) is None:
        return None
    with reading(folder):
        states = read_states(folder)
        pairs = [(item_in(state), response_in(state)) for state in states]
        sent = {state["instance"]["id"]: messages_in(state) for state in states}
    return Stored(run, {item.id: (item, response) for item, response in pairs}, sent)


def regrade_job(stored: Stored, changes: Mapping[str, str]) -> Job:
    run, manifest = stored.run, stored.run.manifest
    if not run.definition.needs_judge:  # The parser keeps its own rubric, and a run without a judge gets none.
        changes = {"judge": changes["judge"]} if run.judge and "judge" in changes else {}
    kept = {name: value for name, value in changes.items() if name != "protocol" or name in run.definition.options}
    arguments = {**manifest.arguments, **kept}
    entry = make_entry(run.benchmark, {name: value for name, value in arguments.items() if value != "default"})
    items = [item for item, _ in stored.answered.values()]
    task = Task(entry, Dataset(items, manifest.data, manifest.regions), items, load_rubrics(entry, items))
    if task.rubrics.origin != manifest.rubrics_origin:
        log.info("%s: the rubrics change from '%s' to '%s'.", run.name, manifest.rubrics_origin, task.rubrics.origin)
    responses = {item.id: response for item, response in stored.answered.values()}
    return Job(
        task,
        run.model,
        Generation(
            run.decoding.get("max_tokens", DEFAULT_MAX_TOKENS),
            run.decoding.get("temperature", 0.0),
            tuple(run.decoding.get("stop_sequences", ())),
        ),
        manifest.checkpoint,
        Answers(responses, manifest.identity, manifest.weights, manifest.imported, stored.sent),
        framing={name: run.decoding[name] for name in FRAMING if name in run.decoding},
    )


def distinctly_named(jobs: Iterable[Job]) -> list[Job]:
    """Runs that differed only in their judge or their weights would now share a name."""
    named: dict[str, Job] = {}
    for job in jobs:
        stem, number = job.name, 1
        while job.name in named:
            job = replace(job, given_name=f"{stem},copy={(number := number + 1)}")
        named[job.name] = job
    return list(named.values())
