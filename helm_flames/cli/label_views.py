"""What `calibrate` prints."""

import shlex

from helm_flames.cli import views
from helm_flames.files import Json
from helm_flames.labels.agreement import (
    AgreementBasis,
    agreement_with_people,
    disputed_opinions,
    labellers_of,
    tells_only_harm,
)
from helm_flames.labels.overrulings import overruled
from helm_flames.labels.samples import unlabelled
from helm_flames.reports.rendering import percent, with_interval
from helm_flames.results.caveats import CaveatKind
from helm_flames.results.corrections import FEWEST_LABELS
from helm_flames.results.judge_errors import LabelSource
from helm_flames.results.runs import Run
from helm_flames.stats.agreement import Estimate
from helm_flames.store.folders import output_path_of
from helm_flames.suites.exports import overruling_json

_IDS_LISTED = 10
_BINARY = "Only safe is told from unsafe. Each end of the scale stands for its half, and a middle score is safe."


def labels_json(run: Run) -> Json:
    disputes, rulings = disputed_opinions(run), run.people.rulings
    return {
        "run": run.name,
        "model": run.model,
        "judge": run.judge,
        "random": agreement_with_people(run, AgreementBasis.RANDOM),
        "other": agreement_with_people(run, AgreementBasis.CHOSEN),
        "corrected": {
            name: Estimate(each.value, each.low, each.high, each.labels) for name, each in run.corrected.items()
        },
        "binary": tells_only_harm(run),
        "labellers": labellers_of(run),
        "disputed": {item: given for item, given in disputes.items() if item not in rulings},
        "settled": {
            item: {"labels": given, "score": ruling.score, "labeller": ruling.labeller, "note": ruling.note}
            for item, given in disputes.items()
            if (ruling := rulings.get(item))
        },
        "notes": run.people.notes,
        "overruled": [overruling_json(run, record) for record in overruled(run)],
    }


def print_labels(run: Run) -> None:
    views.say(f"{run.name}: {run.judge} against people", "bold")
    if tells_only_harm(run):
        views.say(_BINARY)
    if not run.people.scores and not overruled(run):
        views.say("No label counts at present.")
    if measured := agreement_with_people(run, AgreementBasis.RANDOM):
        views.say("Randomly drawn labels. Rates are weighted back to the whole run; the table has plain counts.")
        views.print_agreement(measured, "people", "judge")
        _print_corrected(run)
    if measured := agreement_with_people(run, AgreementBasis.CHOSEN):
        views.say("These correct no figure: they are of no sample, or of too short a part of one in order.")
        views.print_agreement(measured, "people", "judge")
    for error in run.allowances.errors.values():
        if error.source is not LabelSource.RUN:
            views.say(
                f"{error.describe(run.definition).en} {run.allowances.labels_wanted:,} more labels would replace those."
            )
    for caveat in run.caveats:
        if caveat in run.attached_caveats or caveat.kind in (CaveatKind.UNFIT_JUDGE, CaveatKind.UNFIT_BUT_CORRECTED):
            views.say(caveat.with_advice.en, "bold")
    _print_manual_checks(run)
    _print_labellers(run)
    views.print_overrulings(run)
    views.say()


def _print_corrected(run: Run) -> None:
    rows = []
    for name, corrected in run.corrected.items():
        title = run.measures[name].title(run.measures[name].label.en)
        rows.append([title, percent(run.figures[name].value), with_interval(corrected), corrected.labels])
    if rows:
        views.say("\nCorrected for the judge's errors")
        views.print_table(["", "judge %", "corrected (95%)", "labels"], rows)
    elif run.people.samples[0].population:
        views.say("\nThey were drawn from a part of this run. A pass must hold on the errors that they show.")
    else:
        views.say(f"\nA correction takes at least {FEWEST_LABELS} labels.")


def _print_labellers(run: Run) -> None:
    if labellers := labellers_of(run):
        views.say(f"\n{labellers.text.en}.", "bold")
    if disputed := disputed_opinions(run):
        people = sorted({person for given in disputed.values() for person in given})
        rows = [
            [
                item,
                *(f"{given[person]:g}" if person in given else "" for person in people),
                f"{run.people.scores[item]:g}",
                run.people.rulings[item].labeller if item in run.people.rulings else "",
            ]
            for item, given in disputed.items()
        ]
        views.print_table(["item", *people, "counts as", "settled by"], rows)
    if labellers and labellers.disputed:
        where = ["--suite", run.path.parent.name, "-o", str(output_path_of(run))]
        views.say(f"To settle them, open Disputes in: {shlex.join(['helm-flames', 'browse', *where])}")
    if notes := run.people.notes:
        views.say("\nNotes", "bold")
        views.print_table(["item", "labeller", "note"], [[each.id, each.labeller, each.note] for each in notes], left=3)


def _print_manual_checks(run: Run) -> None:

    for sample in run.people.manual_samples:
        left = [record.id for record in unlabelled(run, sample)]
        state = "all are labelled. `report` gives the rate"
        if left:
            state = f"{len(left):,} still need a label: {', '.join(left[:_IDS_LISTED])}"
            state += " and more" if left[_IDS_LISTED:] else ""
            if any(item in run.people.scores for item in left):
                state += ". A label counts for it only in a file that has kept its column 'sample' (样本)"
        views.say(f"Manual check of {len(sample.scores):,} questions (seed {sample.seed}): {state}.", "bold")
