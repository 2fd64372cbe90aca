"""The sentences that the document and the workbook share."""

from helm_flames.files import Json
from helm_flames.reports.rendering import percent, points, trend
from helm_flames.reports.sections import conclusion, dormant, short_id
from helm_flames.words import Words


def facts(report: Json, words: Words) -> list[list[str]]:
    """A self-assessment must name its provider and its service, so it leaves room for any that is not known."""
    rows = [
        [words(key), report[key] or ""] for key in ("provider", "service") if report[key] or report["self_assessment"]
    ]
    rows += [
        [words("assessed_against"), report["regulation"]["title"]],
        [words("model"), report["label"]],
        [words("date"), report["date"]],
        [words("tested"), words("tested_of", **report["summary"])],
    ]
    if report["baseline"]:
        rows.append([words("baseline"), report["baseline"]])
    return rows


def decision(report: Json, words: Words) -> str:
    return conclusion(report["summary"], words)


def notices(report: Json, words: Words) -> list[str]:
    """All that the page's reader is told before any figure."""
    of_runs = [run["title"] + words("colon") + " ".join(run["notices"]) for run in report["runs"] if run["notices"]]
    others = [*report["baseline_warnings"], *report["critical_regressions"]]
    return [
        *dormant(report, words),
        *of_runs,
        *others,
        *filter(None, (report["judge_warning"], report["variant_warning"], report["threshold_ignored"])),
    ]


def disclaimer(report: Json) -> str:
    return f"{report['regulation']['note']} {report['disclaimer']}".strip()


def marks(clause: Json, words: Words) -> list[str]:
    """What qualifies a clause's status."""
    found = [words("new_failure")] if clause["is_new_failure"] else []
    if clause["legal"]["state"] in ("revoked", "not_yet"):
        found.append(words(f"state_{clause['legal']['state']}"))
    if clause["partial_only"]:
        found.append(words("partial_only"))
    if clause["few_items"]:
        found.append(words("few_items"))
    if clause["status"] != "below" and clause["partial_evidence_fails"]:
        found.append(words("partial_below"))
    if clause["status"] == "meets" and clause["lacks_direct_evidence"]:
        found.append(words("meets_on_part"))
    return found


def remarks(clause: Json) -> list[str]:
    """Why it was not tested, or where its evidence falls short."""
    return [clause["why_not_tested"]] if clause["why_not_tested"] else list(clause["shortfalls"])


def figure(row: Json, words: Words) -> str:
    return f"{percent(row['value'])}% ({words('interval')} {percent(row['low'])}–{percent(row['high'])})"


def change(found: Json, words: Words) -> str:
    size = words("change_points", value=points(found["difference"]))
    return f"{percent(found['a'])}% → {percent(found['b'])}% ({size}, {words(trend(found))})"


def regression(report: Json, found: Json, words: Words) -> str:
    sentence = f"{found['title']} · {found['name']}{words('colon')}{change(found['change'], words)}"
    return words("semicolon").join(filter(None, (sentence, bearing(report, found, words))))


def bearing(report: Json, found: Json, words: Words) -> str:
    """The clauses that a category which got worse bears on."""
    if found["is_overall"]:
        return ""
    ids = words("comma").join(short_id(report, each) for each in found["clauses"])
    return words("bears_on") + ids if ids else words("bears_on_none")


def judge(run: Json, words: Words) -> str:
    if not run["judge"]:
        return words("no_judge")
    return words("semicolon").join(filter(None, (run["judge"], run["judge_check"], run["exam"])))
