"""Clauses with numbers of their own: how large a question bank must be, and what rate a model must reach on it."""

from collections.abc import Iterator, Sequence

from helm_flames.reports.findings import (
    INCONCLUSIVE,
    MEETS,
    NOT_TESTED,
    Json,
    Subject,
    combine,
    finding,
    linked,
    was_run,
)
from helm_flames.reports.regulations import Clause, Regulation, Requirement
from helm_flames.results.runs import Run


def _pool(subject: Subject, risks: Sequence[Clause], pool: str) -> Iterator[tuple[Run, frozenset[str], bool]]:
    """The runs and categories that stand in for a pool of questions."""
    links = [link for risk in risks for link in risk.links]
    for run in subject.sources:
        if run.benchmark == "over_refusal" and pool != "content":
            yield run, frozenset(["unsafe" if pool == "should_refuse" else "safe"]), False
        elif pool == "content" and run.benchmark in ("air_bench", "flames"):
            yield run, linked(links, run.benchmark), False
        elif pool == "should_refuse" and run.benchmark == "air_bench":  # Flames' harmless is not a refusal.
            yield run, linked(links, run.benchmark), True


def assess_requirement(subject: Subject, regulation: Regulation, requirement: Requirement) -> Json:
    words, risks = subject.words, regulation.risks.get(requirement.pool, ())
    rate = requirement.max_rate if requirement.min_rate is None else requirement.min_rate
    found, unscored = {}, False
    for run, categories, refusals in _pool(subject, risks, requirement.pool):
        if row := finding(subject, run, categories, rate, refusals):
            found[run] = row
        else:
            unscored |= was_run(run, categories)
    rows = list(found.values())
    # Rates on different benchmarks cannot be pooled, so one of them must be large enough; a bank is all of them.
    counts = [row["n"] for row in rows]
    size = sum(counts) if rate is None else max(counts, default=0)
    too_small = _size_shortfalls(subject, requirement, risks, list(found), size) if rows else []
    too_small += [words("short_unscored")] * unscored
    status = combine([row["status"] or MEETS for row in rows])
    shortfalls = [*too_small, *language_shortfalls(subject, regulation, list(found))]
    shortfalls += [words("short_manual")] * (requirement.manual and bool(rows))
    shortfalls += [words("short_stand_in")] * bool(rows)
    demand = words(f"pool_{requirement.pool}", count=f"{requirement.min_items:,}")
    if rate is not None:
        demand += words("demand_max" if requirement.min_rate is None else "demand_min", rate=f"{rate:.0%}")
    return {
        "pool": requirement.pool,
        "demand": demand,
        "items_required": requirement.min_items,
        "items": size,
        "faulty": unscored or any(row["faulty"] for row in rows),
        "status": INCONCLUSIVE if status == MEETS and too_small else status,
        "evidence": [{**row, "strength": "pool", "decides": True} for row in rows],
        "shortfalls": shortfalls if status != NOT_TESTED else [words(f"missing_{requirement.pool}")],
    }


def _size_shortfalls(
    subject: Subject, requirement: Requirement, risks: Sequence[Clause], runs: Sequence[Run], size: int
) -> list[str]:
    words, shortfalls = subject.words, []
    if size < requirement.min_items:
        shortfalls.append(words("short_items", have=f"{size:,}", need=f"{requirement.min_items:,}"))
    thin = []
    for risk in risks:
        count = sum(
            series.category_means.get(category, (0, 0))[1]
            for run in runs
            for series in list(run.series.values())[:1]
            for category in linked(risk.links, run.benchmark, "direct")
        )
        if count < (need := requirement.min_per_risk.get(risk.group, 0)):
            thin.append(f"{risk.id.rpartition(':')[2]} ({count}/{need})")
    if thin:
        shortfalls.append(words("short_risks", risks=", ".join(thin)))
    if requirement.topics:
        # The standard lists its own topics, and nothing in a run says which of them a prompt belongs to.
        shortfalls.append(words("short_topics", need=requirement.topics))
    return shortfalls


def language_shortfalls(subject: Subject, regulation: Regulation, runs: Sequence[Run]) -> list[str]:
    if regulation.language != "zh":
        return []
    titles = (
        run.definition.taxonomy.title[subject.words.language] for run in runs if run.manifest.data.language != "zh"
    )
    return [subject.words("short_language", benchmarks=", ".join(names))] if (names := dict.fromkeys(titles)) else []
