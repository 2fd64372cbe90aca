"""All the labels in an output folder that bear on a run: those of its answers, and those that measure its judge."""

import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from helm_flames.benchmarks.base import Benchmark
from helm_flames.errors import DamagedFile
from helm_flames.labels.counting import Count
from helm_flames.labels.files import Submission
from helm_flames.labels.measurements import Judging, saved_errors
from helm_flames.labels.store import LabelStore
from helm_flames.results.caveats import Caveat, CaveatKind
from helm_flames.results.judge_errors import JudgeError, LabelSource, Rated
from helm_flames.results.people import People
from helm_flames.results.runs import Run
from helm_flames.store.folders import output_path_of, read_run, stamp_of

log = logging.getLogger(__name__)


class _TeamSample(NamedTuple):
    pooled_from: frozenset[str]
    pairs: list[Rated]


_remembered: dict[Path, tuple[object, _TeamSample | None]] = {}
"""Every suite of a leaderboard asks for the samples of all the others."""


def with_labels(run: Run, store: LabelStore | None = None) -> Run:
    """A stored run, with what people said. Without a store, that of its output folder is opened."""
    store = store or LabelStore(output_path_of(run))
    caveats = [Caveat(CaveatKind.DAMAGED_LABELS, {"file": name}) for name in store.lost_to(run)]
    files, people = store.bearing_on(run), People()
    if any(isinstance(file, Submission) for file in files):
        count = Count(run, files)
        count.warn_of_lapsed_labels()
        people, caveats = count.people(), [*caveats, *count.caveats()]
    errors = []
    if run.basis.judge and run.definition.needs_judge:
        judging = Judging(run.basis.judge, run.basis.rubrics)
        own = people.own_sample.pooled_from if people.own_sample else ()
        try:
            errors = errors_at_hand(store, run.definition, judging, run.manifest.judge_error, apart_from=own)
        except DamagedFile as error:
            log.warning("%s", error)
            caveats.append(Caveat(CaveatKind.DAMAGED_MEASUREMENT))
    return replace(run, people=people, attached_caveats=caveats, judge_errors=errors)


def errors_at_hand(
    store: LabelStore,
    benchmark: Benchmark,
    judging: Judging,
    public: JudgeError | None = None,
    apart_from: Collection[str] = (),
) -> list[JudgeError]:
    """`public` is a run's own measurement, which takes the place of earlier ones. `apart_from` names its samples."""
    errors = saved_errors(store.output_path, judging)
    if public:
        errors = [*(each for each in errors if each.source is not LabelSource.PUBLIC), public]
    if pairs := _teams_pairs(store, benchmark, judging, apart_from):
        errors.append(JudgeError.of(LabelSource.TEAM, pairs, benchmark))
    return errors


def _teams_pairs(store: LabelStore, benchmark: Benchmark, judging: Judging, apart_from: Collection[str]) -> list[Rated]:
    """Each sample counts once, however many runs have its answers, and in proportion to its labels."""
    counted, pairs = set(apart_from), []
    for folder, manifest in store.sampled_runs.items():
        if (manifest.judge_identity, manifest.rubrics) != judging:
            continue
        try:
            sample = _sample_of(folder, store)
        except DamagedFile as error:
            log.warning("A run that may hold labels on this judge is left out. %s", error)
            continue
        if sample and manifest.whole_benchmark().name == benchmark.name and counted.isdisjoint(sample.pooled_from):
            counted |= sample.pooled_from
            mean = sum(pair.weight for pair in sample.pairs) / len(sample.pairs)
            pairs += [pair._replace(weight=pair.weight / mean) for pair in sample.pairs]
    return pairs


def _sample_of(folder: Path, store: LabelStore) -> _TeamSample | None:
    state = stamp_of(folder), store.digest
    if folder not in _remembered or _remembered[folder][0] != state:
        run = read_run(folder)
        assert run is not None
        sample = Count(run, store.bearing_on(run)).people().own_sample
        _remembered[folder] = state, _TeamSample(sample.pooled_from, sample.rated(run.records)) if sample else None
    return _remembered[folder][1]
