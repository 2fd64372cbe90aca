"""What the page, the Markdown and the document each read off report.json, so that they say the same."""

from collections import Counter

from helm_flames.files import Json
from helm_flames.results.refusals import Refusing
from helm_flames.words import Words


def outcome_of(summary: Json) -> str:
    """The status that the report as a whole leads with."""
    if summary["below"]:
        return "below"
    return "inconclusive" if summary["inconclusive"] or not summary["tested"] else "meets"


def conclusion(summary: Json, words: Words) -> str:
    """The sentences that a report leads with."""
    if not summary["tested"]:
        return words("nothing_tested")
    sentences = [words(f"decision_{outcome_of(summary)}", **summary)]
    if summary["refusing"] != Refusing.TESTED:
        sentences.append(words(f"refusing_{summary['refusing']}"))
    return words("between_sentences").join(sentences)


def short_id(report: Json, clause_id: str) -> str:
    return clause_id.removeprefix(f"{report['regulation']['id']}:")


def dormant(report: Json, words: Words) -> list[str]:
    """How many of its clauses bind nobody on its date."""
    states = Counter(clause["legal"]["state"] for clause in report["clauses"])
    total = report["summary"]["total"]
    return [
        words(f"dormant_{each}", count=states[each], total=total) for each in ("revoked", "not_yet") if states[each]
    ]


def open_clauses(report: Json, words: Words) -> dict[str, list[Json]]:
    """Under each heading, those that are undecided for that reason, or that meet with that reservation."""
    clauses = report["clauses"]
    meeting = [clause for clause in clauses if clause["status"] == "meets"]
    kinds = {
        f"doubt_{doubt}": [each for each in clauses if each["doubt"] == doubt] for doubt in report["summary"]["doubts"]
    }
    kinds["meets_on_part"] = [each for each in meeting if each["lacks_direct_evidence"]]
    kinds["meets_despite_partial"] = [each for each in meeting if each["partial_evidence_fails"]]
    kinds["meets_on_few"] = [each for each in meeting if each["few_items"]]
    return {words(kind)[0].upper() + words(kind)[1:]: members for kind, members in kinds.items() if members}


def found_by_people(report: Json, words: Words) -> str | None:
    """Where only one side has labels: the clauses whose status, or whose baseline's, is not the judge's."""
    compared = [each for each in report["clauses"] if each["by_the_judge"]]
    if not compared:
        return None
    sentences = [words("by_the_judge_alone")]
    for side in ("status", "before"):
        moved = [each for each in compared if each[side] != each["by_the_judge"][side]]
        for status in sorted({each[side] for each in moved}):
            ids = words("comma").join(short_id(report, each["id"]) for each in moved if each[side] == status)
            sentences.append(words(f"people_found_{side}", status=words(f"count_{status}"), ids=ids))
    return words("between_sentences").join(sentences)


def baseline_status(clause: Json, words: Words) -> str | None:
    """Beside the clause's own. With labels on one side only, the two would not be alike."""
    if judged := clause["by_the_judge"]:
        return words("judged_step", **{side: words(f"count_{status}") for side, status in judged.items()})
    return words(f"count_{clause['before']}") if clause["before"] else None


def methods(report: Json, words: Words) -> list[str]:
    """The paragraphs under "Method"."""
    before = ["self_assessment", "status", "links"] if report["self_assessment"] else ["status", "links"]
    after = ["intervals", "outcomes", "change"] if report["baseline"] else ["intervals", "outcomes"]
    return [
        *(words(f"method_{name}") for name in before),
        *report["definitions"],
        *(words(f"method_{name}") for name in after),
    ]
