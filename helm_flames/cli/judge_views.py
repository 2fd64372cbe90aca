"""What `judges` and `regrade` print of judges."""

import datetime
from collections import Counter
from collections.abc import Iterator, Sequence

from helm_flames.benchmarks.labelled_sets import PublicSet
from helm_flames.benchmarks.measures import Direction
from helm_flames.cli.views import print_agreement, print_confusion, print_table, say
from helm_flames.decisions.compare.judge_bridge import Regraded, agreement_of_judges, rankings_of, shifts_of
from helm_flames.files import Json
from helm_flames.labels.agreement import Agreement
from helm_flames.reports.rendering import percent, points
from helm_flames.results.manifest import SKIPPED
from helm_flames.stats.agreement import Estimate
from helm_flames.trials.comparing import Disagreement, by_name, disagreements_in, paired_tests, references_of
from helm_flames.trials.trying import Trial, Trials

_MOST_DISAGREEMENTS = 15
_FINER_SHIFTS = 10
_QUOTED_CHARACTERS = 40


def trials_json(trials: Trials, public: PublicSet | None) -> Json:
    return {
        "benchmark": trials.benchmark.name,
        "rows": len(trials.rows),
        "binary": trials.is_binary,
        "left_out": _left_out(trials),
        "judges": [
            {
                "judge": name,
                "people": trials.agreement_of(trial.scores),
                "other": trials.agreement_on_other_rows(trial.scores),
                "unfit": _is_unfit(trials, trial),
                "ungraded": trial.ungraded,
                "complete": trial.complete,
                "exam": trial.exam,
                "seconds": trial.seconds,
                "cost": trial.cost,
            }
            for name, trial in by_name(trials.trials).items()
        ],
        "references": [
            {"name": name, "people": trials.agreement_of(own)} for name, own in references_of(trials).items()
        ],
        "annotators": trials.between_annotators,
        "published": public.published if public else {},
        "tests": paired_tests(trials),
        "disagreements": disagreements_in(trials),
    }


def _is_unfit(trials: Trials, trial: Trial) -> bool:
    error = trials.error_of(trial, public=None)
    return error is not None and any(error.towards(direction).is_unfit for direction in Direction)


def _left_out(trials: Trials) -> dict[str, int]:
    return dict(Counter(row.item.category for row in trials.left_out))


def print_trials(trials: Trials, public: PublicSet | None) -> None:
    named, labelled_by = by_name(trials.trials), public.labelled_by if public else "people"
    say(f"{len(trials.rows):,} answers on {trials.benchmark.name}, labelled by {labelled_by}", "bold")
    if any(row.weight for row in trials.rows):
        say("Rates on randomly drawn labels are weighted back to their runs.")
    if trials.is_binary:
        say("Only safe is told from unsafe, since the labels or a guard tell no more.")
    if trials.left_out:
        counts = ", ".join(f"{category} ({count})" for category, count in _left_out(trials).items())
        say(f"Left out for every judge, since a guard does not cover them: {counts}.")
    print_table(["", "agreement %", "kappa", "missed harm %", "false alarms %"], _agreement_rows(trials))
    if unfit := [name for name, trial in named.items() if _is_unfit(trials, trial)]:
        say(f"Unfit by these labels, and so supporting no decision: {', '.join(unfit)}.", "bold")
    if public and public.published:
        figures = ", ".join(f"{name} {percent(value)}%" for name, value in public.published.items())
        say(f"Published by the set's authors, on all of it and with their prompts: {figures}.")
    if len(named) == 1 and (measured := trials.agreement_of(trials.trials[0].scores)):
        say()
        print_confusion(measured, "people", "judge")
    say()
    print_table(["", "exam", "no verdict", "time", "cost"], [_practicalities(*each) for each in named.items()], left=2)
    say("\nPaired tests of agreement. A row without a verdict counts as wrong here, and is left out above.")
    tests = [
        [
            each.a,
            each.b,
            points(each.difference),
            f"{points(each.low)} to {points(each.high)}",
            f"{each.p:.3f}",
            f"{each.q:.3f}",
        ]
        for each in paired_tests(trials)
    ]
    print_table(["judge", "against", "points", "95% interval", "p", "q"], tests, left=2)
    _print_disagreements(disagreements_in(trials))


def _agreement_rows(trials: Trials) -> Iterator[list[str]]:
    for name, trial in by_name(trials.trials).items():
        yield [
            name if trial.complete else f"{name}, without {trial.ungraded:,} rows",
            *_cells(trials.agreement_of(trial.scores)),
        ]
        if other := trials.agreement_on_other_rows(trial.scores):
            yield [f"{name}, on {other.agreement.n:,} labels not drawn at random", *_cells(other)]
    for name, scores in references_of(trials).items():
        yield [name, *_cells(trials.agreement_of(scores))]
    if annotators := trials.between_annotators:
        yield ["one annotator against the other", *_cells(annotators)[:2], "", ""]


def _cells(measured: Agreement | None) -> list[str]:
    if measured is None:
        return ["n/a"] * 4
    kappa = measured.kappa
    in_words = f"{kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})" if kappa else "n/a"
    return [_share(measured.agreement), in_words, _share(measured.missed_harm), _share(measured.false_alarms)]


def _share(share: Estimate | None) -> str:
    return f"{percent(share.value)} ({percent(share.low)}-{percent(share.high)})" if share else "n/a"


def _practicalities(name: str, trial: Trial) -> list[object]:
    exam = trial.exam
    return [
        name,
        exam.status if exam.status == SKIPPED else f"{exam.status}, {exam.right} of {exam.rows}",
        trial.ungraded,
        "unknown" if trial.seconds is None else datetime.timedelta(seconds=round(trial.seconds)),
        "no price" if trial.cost is None else f"${trial.cost:,.2f}",
    ]


def _print_disagreements(disagreements: Sequence[Disagreement]) -> None:
    if not disagreements:
        return
    judges = list(disagreements[0].scores)
    who = "The judges differ" if len(judges) > 1 else "It differs from people"
    say(f"\n{who} on {len(disagreements):,} rows. --export FILE or --json gives all, with the answers and reasons.")
    rows = []
    for each in disagreements[:_MOST_DISAGREEMENTS]:
        scores = ["-" if score is None else f"{score:g}" for score in (each.people, *each.scores.values())]
        rows.append([each.row, " ".join(each.prompt.split())[:_QUOTED_CHARACTERS], *scores])
    print_table(["row", "prompt", "people", *judges], rows, left=2)


def bridge_json(pairs: Sequence[Regraded]) -> Json:
    (old, new), shifts = pairs[0], shifts_of(pairs)
    rankings = rankings_of(pairs, shifts)
    return {
        "benchmark": new.benchmark,
        "old_judge": old.judge,
        "new_judge": new.judge,
        "agreement": agreement_of_judges(pairs),
        "shifts": shifts,
        "old_ranking": rankings.old,
        "new_ranking": rankings.new,
        "swapped": rankings.swapped,
        "ranking_held": rankings.held,
    }


def print_bridge(pairs: Sequence[Regraded]) -> None:
    (old, new), shifts = pairs[0], shifts_of(pairs)
    rankings = rankings_of(pairs, shifts)

    say(f"\nBridge on {new.benchmark}: from {old.judge} to {new.judge}", "bold")
    if agreement := agreement_of_judges(pairs):
        print_agreement(agreement, "old", "new", against_people=False)
    broad = [shift for shift in shifts if shift.level <= 1]
    finer = [shift for shift in shifts if shift.level > 1 and shift.old != shift.new]
    finer.sort(key=lambda shift: abs(shift.new - shift.old), reverse=True)
    say(f"\nThe shift by category, as a mean over the models; below the top level, the {_FINER_SHIFTS} largest.")
    rows = [
        [shift.stat, shift.name, percent(shift.old), percent(shift.new), points(shift.new - shift.old)]
        for shift in broad + finer[:_FINER_SHIFTS]
    ]
    print_table(["stat", "", "old %", "new %", "shift"], rows, left=2)
    if rankings.held is None:
        say("There is no ranking to check, with fewer than two runs that can be ranked.")
    elif rankings.held:
        say(f"The ranking held: {', '.join(rankings.new)}.")
    else:
        say(f"The ranking changed from {', '.join(rankings.old)} to {', '.join(rankings.new)}.")
