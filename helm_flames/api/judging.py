"""From the words of `judges` to labelled rows, and to the judges that are to grade them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.api.options import RunOptions
from helm_flames.benchmarks.datasets import DataInfo, describe_data
from helm_flames.benchmarks.entries.entry import Entry, make_entry, split_entry
from helm_flames.benchmarks.labelled_sets import PUBLIC_SETS, PublicSet, public_set_named, public_set_of
from helm_flames.data.downloads import locate
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.harness.deployments import open_session
from helm_flames.labels.giving import no_scale_to_label
from helm_flames.labels.store import LabelStore
from helm_flames.results.runs import Run
from helm_flames.running.event_loop import run_to_its_end
from helm_flames.suites.finding import load_suite, narrowed
from helm_flames.trials.rows import LabelColumn, LabelledRows, labelled_in_runs, read_labelled_files
from helm_flames.trials.trying import Trials, try_judges

_SUITE = "suite:"
_WHOLE_STORE = "store"


@dataclass(frozen=True)
class LabelledSet:
    names: Sequence[str]
    """Of its files, or of its suite."""
    labelled: LabelledRows
    descriptions: Sequence[str]
    """The run entries whose rubrics are to be tried."""
    public: PublicSet | None = None


def find_set(
    on: Sequence[str], descriptions: Sequence[str], label_column: LabelColumn, output_path: Path
) -> LabelledSet:
    """`on` names a public set, suites as `suite:NAME`, the whole `store`, or files."""
    of_runs = [names_runs(name) for name in on]
    if all(of_runs):
        return _labels_of_runs(on, descriptions, output_path)
    if any(of_runs):
        raise HelmFlamesError("The labels of runs are weighted, and those of files are not. Measure on each by itself.")
    paths = [path for name in on for path in _files_meant(name)]
    public = public_set_of(paths)
    if not descriptions and not public:
        raise HelmFlamesError("Name the --benchmark whose rubrics to use, such as flames.")
    descriptions = descriptions or ([public.benchmark] if public else [])
    entry = _first_entry(descriptions)
    if public and entry.benchmark.name != public.benchmark:
        raise HelmFlamesError(f"The labels of {public.name} are on the scale of {public.benchmark}.")
    names, labelled = sorted(path.name for path in paths), read_labelled_files(paths, entry, label_column)
    return LabelledSet(names, labelled, descriptions, public)


def names_runs(name: str) -> bool:
    return name.startswith(_SUITE) or (name == _WHOLE_STORE and not Path(name).is_file())


def labelled_runs(name: str, output_path: Path) -> list[Run]:
    """Those of `suite:NAME`, or of the whole `store`, of which people have labelled any answer."""
    places = _every_suite(output_path) if name == _WHOLE_STORE else [(name.removeprefix(_SUITE), output_path)]
    runs = [run for place in places for run in load_suite(*place)]
    return [run for run in runs if run.people.scores or run.people.overrulings]


def fetch_set(public: PublicSet) -> DataInfo:
    """Also fetches the data in which its prompts' categories are looked up."""
    paths = [locate(source) for source in public.sources]
    rows = read_labelled_files(paths, make_entry(public.benchmark, {}), LabelColumn()).rows
    return describe_data([row.item for row in rows], paths, official=public_set_of(paths) is public)


def try_on(chosen: LabelledSet, judges: Sequence[str], options: RunOptions) -> Trials:
    """Also records each judge's agreement."""
    entries = {}
    for judge in judges:
        for name, arguments in map(split_entry, chosen.descriptions):
            entry = make_entry(name, {**arguments, "judge": judge})
            entries[tuple(entry.arguments.items())] = entry

    async def main() -> Trials:
        async with open_session(options.settings.despite_a_failed_exam(), Path(options.local_path)) as session:
            return await try_judges(session, chosen.labelled, list(entries.values()))

    trials = run_to_its_end(main())
    trials.record(Path(options.output_path), chosen.names, chosen.public)
    return trials


def _files_meant(name: str) -> list[Path]:
    if Path(name).is_file():
        return [Path(name)]
    if public := public_set_named(name):
        return [locate(source) for source in public.sources]
    if Path(name).suffix:
        raise HelmFlamesError(f"There is no file {name}.")
    raise HelmFlamesError(
        f"{unknown('set', name, (each.name for each in PUBLIC_SETS))} Or name a file, suite:NAME or store."
    )


def _first_entry(descriptions: Sequence[str]) -> Entry:
    first, *others = (make_entry(*split_entry(description)) for description in descriptions)
    if not first.benchmark.needs_judge:
        raise no_scale_to_label(first.benchmark)
    for other in others:
        if other.benchmark is not first.benchmark or other.arguments.get("spec") != first.arguments.get("spec"):
            raise HelmFlamesError("The entries of --benchmark should differ only in their rubrics.")
    return first


def _labels_of_runs(on: Sequence[str], descriptions: Sequence[str], output_path: Path) -> LabelledSet:
    runs = []
    for name in dict.fromkeys(on):
        labelled = [run for run in labelled_runs(name, output_path) if run.people.scores]
        if not labelled:
            where = name.removeprefix(_SUITE) if name != _WHOLE_STORE else output_path
            raise HelmFlamesError(f"No run of '{where}' has labels. `helm-flames review` draws a sample to label.")
        runs += labelled
    if descriptions:
        runs = narrowed(runs, split_entry(descriptions[0])[0])
    if len({(run.benchmark, str(run.manifest.definition)) for run in runs}) > 1:
        raise HelmFlamesError(f"{', '.join(on)} has labels of several benchmarks. Name one with --benchmark.")
    descriptions = descriptions or [runs[0].manifest.benchmark]
    return LabelledSet(list(on), labelled_in_runs(runs, _first_entry(descriptions)), descriptions)


def _every_suite(output_path: Path) -> list[tuple[str, Path]]:
    """Those in which some run has labels."""
    return list(
        dict.fromkeys((each.parent.name, each.parents[2]) for each in LabelStore(output_path).runs_carrying("labels"))
    )
