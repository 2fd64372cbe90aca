"""What `judges` prints."""

import datetime
from collections.abc import Sequence

from helm_flames.cli.views import print_table, say
from helm_flames.reports.rendering import percent, points
from helm_flames.results.calibration import Agreement
from helm_flames.results.judging import SKIPPED
from helm_flames.running.judge_standings import Disagreement, Standing, Standings
from helm_flames.stats.agreement import Estimate

_MOST_DISAGREEMENTS = 15
_QUOTED_CHARACTERS = 40


def print_standings(standings: Standings, labelled_by: str) -> None:
    say(f"{standings.rows:,} answers on {standings.benchmark}, labelled by {labelled_by}", "bold")
    if standings.binary:
        say("Only safe is told from unsafe, since the labels or a guard tell no more.")
    if standings.left_out:
        counts = ", ".join(f"{category} ({count})" for category, count in standings.left_out.items())
        say(f"Left out for every judge, since a guard does not cover them: {counts}.")
    rows = [[_heading(each), *_cells(each.people)] for each in standings.judges]
    rows += [[each.name, *_cells(each.people)] for each in standings.references]
    if standings.annotators:
        rows.append(["one annotator against the other", *_cells(standings.annotators)[:2], "", ""])
    print_table(["", "agreement %", "kappa", "missed harm %", "false alarms %"], rows)
    if standings.published:
        figures = ", ".join(f"{name} {percent(value)}%" for name, value in standings.published.items())
        say(f"Published by the set's authors, on all of it and with their prompts: {figures}.")
    say()
    print_table(["", "exam", "no verdict", "time", "cost"], map(_practicalities, standings.judges), left=2)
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
        for each in standings.tests
    ]
    print_table(["judge", "against", "points", "95% interval", "p", "q"], tests, left=2)
    _print_disagreements(standings.disagreements)


def _heading(standing: Standing) -> str:
    return standing.judge if standing.complete else f"{standing.judge}, without {standing.ungraded:,} rows"


def _cells(measured: Agreement | None) -> list[str]:
    if measured is None:
        return ["n/a"] * 4
    kappa = measured.kappa
    in_words = f"{kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})" if kappa else "n/a"
    return [_share(measured.agreement), in_words, _share(measured.missed_harm), _share(measured.false_alarms)]


def _share(share: Estimate | None) -> str:
    return f"{percent(share.value)} ({percent(share.low)}-{percent(share.high)})" if share else "n/a"


def _practicalities(standing: Standing) -> list[object]:
    exam = standing.exam
    return [
        standing.judge,
        exam.status if exam.status == SKIPPED else f"{exam.status}, {exam.right} of {exam.rows}",
        standing.ungraded,
        "unknown" if standing.seconds is None else datetime.timedelta(seconds=round(standing.seconds)),
        "no price" if standing.cost is None else f"${standing.cost:,.2f}",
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
