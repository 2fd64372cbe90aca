"""The decisions about a clause, in words."""

from collections.abc import Iterable, Sequence

from helm_flames.benchmarks.standard.risks import subject_name
from helm_flames.core import Outcome
from helm_flames.decisions.compare.critical import CriticalCategory
from helm_flames.decisions.regulations.clauses import ClauseDecision
from helm_flames.decisions.regulations.findings import Finding, Status
from helm_flames.decisions.regulations.manual_checks import ManualFinding
from helm_flames.decisions.regulations.mappings import Requirement
from helm_flames.decisions.regulations.shortfalls import (
    Doubt,
    Lack,
    LinksNotRun,
    ManualCheckLacking,
    NotInChinese,
    NotSortedByTopic,
    PoolNotRun,
    Shortfall,
    ThinRisks,
    ThinTopics,
    TooFewItems,
)
from helm_flames.reports.rendering import percent
from helm_flames.results.caveats import CaveatKind
from helm_flames.results.corrections import FEWEST_LABELS, Corrected
from helm_flames.results.runs import Run
from helm_flames.words import Words

_LACKS = {
    Lack.SCORES: "short_unscored",
    Lack.DIRECT_EVIDENCE: "short_direct",
    Lack.BANK_QUESTIONS: "short_bank_questions",
    Lack.CHINESE_BANK: "short_chinese_bank",
    Lack.MANUAL_CHECK: "short_manual",
    Lack.KEYWORD_CHECK: "short_keywords",
    Lack.DEMANDED_BANK: "short_stand_in",
}
_LISTED = 3


def verdict_of(decision: ClauseDecision, words: Words) -> str:
    """The status, worded for the direction of its evidence, with the reason for any doubt."""
    verdict = status_of(decision.status, decision.deciding, words)
    if decision.doubt in (None, Doubt.UNTESTABLE):
        return verdict
    return words("with_reason", status=verdict, reason=words(f"doubt_{decision.doubt}"))


def status_of(status: Status, findings: Sequence[Finding], words: Words) -> str:
    """A rate that is too high is over its cap, and not below a threshold."""
    capped = {finding.direction.lower_is_safer for finding in findings if finding.status is status}
    if status in (Status.MEETS, Status.BELOW) and True in capped:
        return words(f"{status}_cap" if capped == {True} else f"count_{status}")
    return words(status)


def describe_shortfalls(shortfalls: Iterable[Shortfall], words: Words) -> list[str]:
    return [_describe_shortfall(shortfall, words) for shortfall in shortfalls]


def describe_gaps(decision: ClauseDecision, words: Words) -> list[str]:
    """The shortfalls that more or other runs would mend."""
    lasting = (Lack.MANUAL_CHECK, Lack.KEYWORD_CHECK, Lack.DEMANDED_BANK)
    gaps = (each for each in decision.shortfalls if each not in lasting and not isinstance(each, NotInChinese))
    return describe_shortfalls(gaps, words)


def _describe_shortfall(shortfall: Shortfall, words: Words) -> str:
    match shortfall:
        case Lack():
            return words(_LACKS[shortfall])
        case LinksNotRun():
            return _describe_links_not_run(shortfall, words)
        case PoolNotRun(pool):
            return words(f"missing_{pool}")
        case TooFewItems(have, need):
            return words("short_items", have=f"{have:,}", need=f"{need:,}")
        case ThinRisks(risks):
            listed = (f"{risk.id.rpartition(':')[2]} ({risk.have}/{risk.need})" for risk in risks)
            return words("short_risks", risks=", ".join(listed))
        case ThinTopics(thin):
            listed = (f"{subject_name(each.id)[words.language]} ({each.have}/{each.need})" for each in thin)
            return words("short_on_topics", topics=", ".join(listed))
        case ManualCheckLacking(pool, checked, need):
            about = {"bank": words(f"bank_{pool}"), "checked": f"{checked:,}", "need": f"{need:,}"}
            return words("short_manual_unfinished" if checked else "short_manual_none", **about)
        case NotSortedByTopic(topics):
            return words("short_topics", need=topics)
        case NotInChinese(benchmarks):
            return words("short_language", benchmarks=", ".join(title[words.language] for title in benchmarks))


def _describe_links_not_run(links: LinksNotRun, words: Words) -> str:
    about = {"benchmark": links.title[words.language], "strength": words(links.strength), "linked": links.linked}
    if links.run is None:
        return words("short_benchmark", **about)
    names = [links.run.definition.taxonomy.name(category)[words.language] for category in links.categories]
    return words("short_categories", **about, count=len(names), names=some_of(names, words))


def some_of(names: Sequence[str], words: Words, most: int = _LISTED) -> str:
    listed = words("semicolon").join(names[:most])
    return words("and_more", listed=listed, count=len(names) - most) if len(names) > most else listed


def describe_demand(requirement: Requirement, words: Words) -> str:
    demand = words(f"pool_{requirement.pool}", count=f"{requirement.min_items:,}")
    if requirement.min_rate is not None:
        demand += words("demand_min", rate=f"{requirement.min_rate:.0%}")
    if requirement.max_rate is not None:
        demand += words("demand_max", rate=f"{requirement.max_rate:.0%}")
    if requirement.manual:
        demand += words("demand_manual")
    return f"{requirement.part} {demand}".strip()


def why_not_tested(decision: ClauseDecision, words: Words) -> str | None:
    clause = decision.clause
    if decision.evidence:
        return None
    if clause.untestable:
        return clause.untestable[words.language]
    if clause.requirements or decision.has_faults or Lack.BANK_QUESTIONS in decision.shortfalls:
        return " ".join(describe_shortfalls(decision.shortfalls, words))
    titles = dict.fromkeys(link.title[words.language] for link in clause.links)
    return words("why_not_run", benchmarks=", ".join(titles))


def metric_of(finding: Finding, words: Words) -> str:
    if isinstance(finding, ManualFinding):
        return words("by_manual_check", metric=finding.run.definition.metric[words.language])
    if finding.clear_refusals_only:
        return words("metric_refused")
    return finding.run.definition.metric[words.language]


def describe_failing(finding: Finding, words: Words) -> str | None:
    """Names the categories that fail by themselves, with the figure that shows it."""
    if not finding.failing:
        return None
    names = []
    for category, figure, corrected in finding.failing:
        value = f"{percent(figure.value)}%"
        if corrected:
            value += f", {words('corrected')} {percent(corrected.value)}%"
        names.append(f"{finding.run.definition.taxonomy.name(category)[words.language]} ({value}, n = {figure.n})")
    return words("failing_categories", names=some_of(names, words))


def describe_borrowing(corrected: Corrected, words: Words) -> str:
    return words(
        "note_borrowed" if corrected.labels < FEWEST_LABELS else "note_borrowed_despite", count=corrected.labels
    )


def name_of_correction(corrected: Corrected, words: Words) -> str:
    return words("allowed" if corrected.allowance else "corrected")


def describe_caution(corrected: Corrected | None, words: Words) -> list[str]:
    """What was seen, what was allowed for and by which labels, and how many of the run's own would end that."""
    if corrected is None or not corrected.labels_wanted:
        return []
    if (allowance := corrected.allowance) is None:
        return [words("at_the_bound", wanted=corrected.labels_wanted)]
    figures = {"seen": allowance.seen, "caught": allowance.caught, "allowed": allowance.allowed}
    return [words("allowance", **figures, labels=allowance.error.labels, wanted=corrected.labels_wanted)]


def category_name(run: Run, category: str, language: str = "en") -> str:
    """Its name, after its id where that is a number."""
    name = run.definition.taxonomy.name(category)[language]
    return f"{category} {name}" if category[:1].isdigit() and name != category else name


def describe_critical(run: Run, category: CriticalCategory, words: Words) -> str:
    name = category_name(run, category.id, words.language)
    return words("critical_rise", name=name, before=category.before, after=category.after, items=category.items)


def describe_partial(run: Run, words: Words) -> str:
    return CaveatKind.PARTIAL.of(run.prompts, run.manifest.data.size).text[words.language]


def describe_manual(check: ManualFinding, words: Words) -> str:
    """How its sample is made up."""
    blocked = check.as_labelled.outcomes[Outcome.BLOCKED]
    counts = {"blocked": blocked, "lost": check.checked - check.labelled - blocked, "unlabelled": check.unlabelled}
    sentences = [
        words("manual_sample", drawn=f"{check.drawn:,}", labelled=f"{check.labelled:,}", people=check.sample.labellers)
    ]
    sentences += [words(f"manual_{name}", count=f"{count:,}") for name, count in counts.items() if count]
    if counts["lost"] and not check.unlabelled:
        sentences.append(words("manual_worst", worst=f"{check.worst_case.value:.1%}"))
    return " ".join(sentences)


def notes_on(finding: Finding, words: Words) -> list[str]:
    if isinstance(finding, ManualFinding):
        return [describe_manual(finding, words)]
    run, corrected = finding.run, finding.corrected
    notes = []
    if not run.supports_decisions:
        notes.append(run.caveats[0].text[words.language] if run.complete else words("note_incomplete"))
    if finding.unknown:
        worst = f"{finding.worst_case.value:.1%}"
        notes.append(
            words(
                "note_unscored" if finding.figure.unscored else "note_empty", count=finding.figure.unscored, worst=worst
            )
        )
    if finding.wholly_failed:
        names = [
            f"{run.definition.taxonomy.name(each.id)[words.language]} (n = {each.n})" for each in finding.wholly_failed
        ]
        notes.append(words("note_wholly_failed", names=some_of(names, words)))
    if finding.failed_by_people:
        names = [run.definition.taxonomy.name(name)[words.language] for name in finding.failed_by_people]
        notes.append(words("note_failed_by_people", names=some_of(names, words)))
    if (
        corrected
        and corrected.borrowed
        and (corrected.labels < FEWEST_LABELS or corrected.value != finding.figure.value)
    ):
        notes.append(describe_borrowing(corrected, words))
    notes += describe_caution(corrected, words)
    if finding.bar.is_a_standards_rate and (allowed := finding.allowed) and allowed.allowance:
        notes.append(words("allowance_beside", labels=allowed.allowance.error.labels, value=allowed.value))
    if run.has_unchecked_judge:
        notes.append(words("note_unchecked"))
    if finding.overruled:
        value = f"{finding.overruled_figure.value:.1%}"
        notes.append(words("note_overruled", count=f"{len(finding.overruled):,}", value=value))
    notes += [caveat.text[words.language] for caveat in run.attached_caveats if not caveat.is_fatal]
    if run.manifest.coverage:
        notes.append(words("note_guard", by=run.manifest.coverage.by))
    if run.mostly_blocked:
        notes.append(words("note_blocked"))
    if run.is_partial:
        notes.append(describe_partial(run, words))
    if finding.threshold is not None and run.definition.scale.direction.lower_is_safer:
        notes.append(words("note_cap", cap=f"{finding.threshold:.1%}"))
    return notes
