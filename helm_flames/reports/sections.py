"""What the page, the Markdown and the document each read off report.json, so that they say the same."""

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
    return ("" if words.language == "zh" else " ").join(sentences)


def method_keys(report: Json, has_evidence: bool = True) -> list[str]:
    """Of the paragraphs under "Method". The leaderboard's copy of a report comes without its evidence."""
    names = ["status", "links", "scales", "intervals", "outcomes"]
    if report["self_assessment"]:
        names.insert(0, "self_assessment")
    if report["baseline"]:
        names.append("change")
    names.append("verify" if has_evidence else "published")
    return [f"method_{name}" for name in names]
