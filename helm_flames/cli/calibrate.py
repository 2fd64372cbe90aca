import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus, HelmFlamesError

if TYPE_CHECKING:
    from helm_flames.results.calibration import Calibration
    from helm_flames.results.runs import Run
    from helm_flames.running.judge_trials import Trials

log = logging.getLogger(__name__)

_IDS_LISTED = 10
_BINARY = "Only safe is told from unsafe. Each end of the scale stands for its half, and a middle score is safe."


def calibrate(
    files: Annotated[list[Path] | None, Argument(help="Labels to store; or, with --judge, labelled answers.")] = None,
    model: o.OneModel = None,
    benchmark: Annotated[str | None, Option(help="Only this benchmark; with --judge, whose rubrics to use.")] = None,
    judge: Annotated[str | None, Option(help="Measure this judge on the files' prompts, responses and labels.")] = None,
    label_column: Annotated[str | None, Option(help="With --judge: the column that holds people's labels.")] = None,
    unsafe_label: o.UnsafeLabel = None,
    concurrency: o.Concurrency = None,
    fresh: o.Fresh = None,
    config: o.Config = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Measure a judge against people's labels."""
    if not judge:
        _calibrate_runs(files or [], unsafe_label, model, benchmark, suite, output_path, as_json)
        return
    if not files or not benchmark:
        raise HelmFlamesError("To measure a judge, name the labelled files and the --benchmark whose rubrics to use.")
    from helm_flames.api.judge_sets import find_set, try_on
    from helm_flames.api.options import settings_of
    from helm_flames.running.labelled_files import LabelColumn
    from helm_flames.running.project import find_project

    settings = settings_of(output_path, find_project(config), concurrency, fresh=fresh, no_exam=True)
    chosen = find_set([str(path) for path in files], [benchmark], LabelColumn(label_column, unsafe_label), output_path)
    _print_measurement(try_on(chosen, [judge], settings, output_path, local_path), as_json)


def _print_measurement(trials: "Trials", as_json: bool) -> None:
    from helm_flames.cli import views

    [trial] = trials.trials
    judge, rows, annotators = trial.entry.judge, len(trials.rows), trials.between_annotators
    people = trials.agreement_of([verdict.score for verdict in trial.verdicts])
    if people is None:
        raise HelmFlamesError(f"{judge} gave no valid verdict. {trial.verdicts[0].reason}")
    if as_json:
        about = {"judge": judge, "benchmark": trials.benchmark.name, "rows": rows, "left_out": len(trials.left_out)}
        state = {"ungraded": trial.ungraded, "complete": trial.complete, "binary": trials.is_binary}
        views.print_json({**about, **state, "people": people, "annotators": annotators})
    else:
        views.say(f"{judge} against people; {trial.ungraded:,} of {rows:,} rows got no verdict", "bold")
        if trials.left_out:
            categories = ", ".join(sorted({row.item.category for row in trials.left_out}))
            views.say(f"{len(trials.left_out):,} more are left out, since a guard does not cover {categories}.")
        if trials.is_binary:
            views.say(_BINARY)
        views.print_agreement(people, "people", "judge")
        if annotators:
            views.say("\nThe two annotators against each other", "bold")
            views.print_agreement(annotators, "first", "second", against_people=False)
    if not trial.complete:
        raise Exit(ExitStatus.INCOMPLETE)


def _calibrate_runs(
    files: Sequence[Path],
    unsafe_label: str | None,
    model: str | None,
    benchmark: str | None,
    suite: str,
    output_path: Path,
    as_json: bool,
) -> None:
    from dataclasses import asdict

    from helm_flames.cli import views
    from helm_flames.results import calibration, labels
    from helm_flames.results.exports import overruling_json
    from helm_flames.results.samples import with_labels
    from helm_flames.results.suites import load_suite, named, narrowed

    runs = narrowed(named(load_suite(suite, output_path), model), benchmark)
    with_new_labels = _store(files, runs, unsafe_label)
    labelled = [with_labels(run) if run.path in with_new_labels else run for run in runs if labels.has_labels(run)]
    if not labelled:
        raise HelmFlamesError(
            "No run here has labels. Draw a sample with `helm-flames review`, and name the saved file."
        )
    results = {run: calibration.calibrate(run) for run in labelled}
    if as_json:
        views.print_json(
            [
                {
                    "run": run.name,
                    "model": run.model,
                    "judge": run.judge,
                    **asdict(each),
                    "disputed": _disputed(run, each),
                    "notes": labels.load_notes(run),
                    "overruled": [overruling_json(run, record) for record in run.overruled],
                }
                for run, each in results.items()
            ]
        )
        return
    for run, result in results.items():
        _print_calibration(run, result)


def _store(paths: Sequence[Path], runs: Sequence["Run"], unsafe_label: str | None) -> set[Path]:
    """Returns the folders of the runs that got something new. A mistake in any file stores none of them."""
    from helm_flames.results import label_files, labels

    files = [file for path in paths if (file := label_files.read_labels(path, runs, unsafe_label))]
    label_files.check_no_conflict(files)
    stored = {}
    for file in files:
        if place := labels.save_labels(file.run, file.labels, file.blanks, file.path):
            stored[file.path] = file.run.path
            log.info("Stored %d labels in %s", len(file.labels), place)
        if any(label.sample and not label.labeller for label in file.labels):
            log.warning("%s does not say who labelled it. Write your name once under 'labeller'.", file.path)
    unfilled = [str(path) for path in paths if path not in stored]
    if unfilled and not stored:
        raise HelmFlamesError(f"{', '.join(unfilled)} holds no label yet. Label some answers, and save it again.")
    if unfilled:
        log.warning("Skipped, since they hold no label yet: %s.", ", ".join(unfilled))
    return set(stored.values())


def _disputed(run: "Run", result: "Calibration") -> dict[str, Mapping[str, float]]:
    from helm_flames.results.disputes import shared_opinions

    opinions = shared_opinions(run)
    return {item: opinions[item] for item in result.labellers.disputed} if result.labellers else {}


def _print_labellers(run: "Run", result: "Calibration") -> None:
    from helm_flames.cli import views
    from helm_flames.results.labels import load_notes

    if result.labellers:
        views.say(f"\n{result.labellers.text.en}.", "bold")
    if disputed := _disputed(run, result):
        people = sorted({person for given in disputed.values() for person in given})
        rows = [
            [item, *(f"{given[person]:g}" if person in given else "" for person in people), f"{run.people[item]:g}"]
            for item, given in disputed.items()
        ]
        views.print_table(["item", *people, "counts as"], rows)
    if notes := load_notes(run):
        views.say("\nNotes", "bold")
        views.print_table(["item", "labeller", "note"], [[each.id, each.labeller, each.note] for each in notes], left=3)


def _print_calibration(run: "Run", result: "Calibration") -> None:
    from helm_flames.cli import views
    from helm_flames.reports.rendering import percent
    from helm_flames.results.corrections import FEWEST_LABELS

    views.say(f"{run.name}: {run.judge} against people", "bold")
    if result.binary:
        views.say(_BINARY)
    if not run.people and not run.overruled:
        views.say("No label counts at present.")
    if result.random:
        views.say("Randomly drawn labels. Rates are weighted back to the whole run; the table has plain counts.")
        views.print_agreement(result.random, "people", "judge")
        rows = []
        for name, corrected in result.corrected.items():
            measure, judged = run.measures[name], run.figures[name]
            title = measure.title(measure.label.en)
            rows.append([title, percent(judged.value), views.with_interval(corrected), corrected.n])
        if rows:
            views.say("\nCorrected for the judge's errors")
            views.print_table(["", "judge %", "corrected (95%)", "labels"], rows)
        else:
            views.say(f"\nA correction takes at least {FEWEST_LABELS} labels.")
    if result.other:
        views.say("These correct no figure: they are of no sample, or of too short a part of one in order.")
        views.print_agreement(result.other, "people", "judge")
    for caveat in run.attached_caveats:
        views.say(caveat.text.en, "bold")
    _print_manual_checks(run)
    _print_labellers(run, result)
    views.print_overrulings(run)
    views.say()


def _print_manual_checks(run: "Run") -> None:
    from helm_flames.cli import views
    from helm_flames.results.plain_samples import unlabelled

    for sample in run.manual_samples:
        left = [record.id for record in unlabelled(run, sample)]
        state = "all are labelled. `report` gives the rate"
        if left:
            state = f"{len(left):,} still need a label: {', '.join(left[:_IDS_LISTED])}"
            state += " and more" if left[_IDS_LISTED:] else ""
            if any(item in run.people for item in left):
                state += ". A label counts for it only in a file that has kept its column 'sample' (样本)"
        views.say(f"Manual check of {len(sample.scores):,} questions (seed {sample.seed}): {state}.", "bold")
