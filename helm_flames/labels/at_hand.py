"""All the labels in an output folder that bear on a run: those of its answers, and those that measure its judge."""

import logging
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import answer_key
from helm_flames.errors import DamagedFile
from helm_flames.labels.counting import Count
from helm_flames.labels.files import Submission
from helm_flames.labels.measurements import Judging, saved_errors
from helm_flames.labels.store import LabelStore
from helm_flames.results.caveats import Caveat, CaveatKind
from helm_flames.results.judge_errors import JudgeError, LabelSource, Rated
from helm_flames.results.people import LabelledSample, People
from helm_flames.results.runs import Run
from helm_flames.store.folders import SET_ASIDE, output_path_of, read_answers, read_run, stamp_of

log = logging.getLogger(__name__)


_remembered: dict[Path, tuple[object, dict[str, Rated]]] = {}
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
        own = _by_answer(run, people.own_sample).keys()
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
    """`public` is a run's own measurement, and replaces earlier ones. `apart_from` has its labelled answers.

    Raises `DamagedFile` if anything that may hold worse news cannot be read.
    """
    errors = saved_errors(store.output_path, judging)
    if public:
        errors = [*(each for each in errors if each.source is not LabelSource.PUBLIC), public]
    for language, pairs in _teams_pairs(store, benchmark, judging, apart_from).items():
        errors.append(replace(JudgeError.of(LabelSource.TEAM, pairs, benchmark), language=language))
    return errors


def _teams_pairs(
    store: LabelStore, benchmark: Benchmark, judging: Judging, apart_from: Collection[str]
) -> dict[str, list[Rated]]:
    """By language. Each answer counts once, however many runs have it, and each run in proportion to its labels."""
    counted = set(apart_from)
    pairs: dict[str, list[Rated]] = defaultdict(list)
    for folder in store.runs_carrying("sample"):
        try:
            manifest = store.manifest_in(folder)
            if manifest is None or (manifest.judge_identity, manifest.rubrics) != judging:
                continue
            sample = _sample_of(folder, store) if manifest.whole_benchmark().name == benchmark.name else {}
        except DamagedFile:
            if folder.is_relative_to(store.output_path / SET_ASIDE):  # Running it again has repaired it.
                continue
            raise
        total = sum(pair.weight for pair in sample.values())
        for key in sorted(sample.keys() - counted):
            pairs[manifest.data.language].append(sample[key]._replace(weight=sample[key].weight * len(sample) / total))
        counted |= sample.keys()
    return pairs


def _sample_of(folder: Path, store: LabelStore) -> dict[str, Rated]:
    folder, state = folder.resolve(), (stamp_of(folder), store.digest)
    if folder not in _remembered or _remembered[folder][0] != state:
        run = read_run(folder)
        assert run is not None
        if lost := store.lost_to(run):
            raise DamagedFile(f"{folder} has lost the labels in {lost[0]}. Restore that file, or delete every copy.")
        _remembered[folder] = state, _by_answer(run, Count(run, store.bearing_on(run)).people().own_sample)
    return _remembered[folder][1]


def _by_answer(run: Run, sample: LabelledSample | None) -> dict[str, Rated]:
    if sample is None:
        return {}
    answers = read_answers(run.path)
    return {answer_key(item, answers[item]): pair for item, pair in sample.rated(run.records).items()}
