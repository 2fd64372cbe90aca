"""The keys of a mapping's file."""

from typing import Annotated, Self

from pydantic import model_validator

from helm_flames.benchmarks.parts import Pool
from helm_flames.benchmarks.standard.risks import find_risk
from helm_flames.core import LANGUAGES
from helm_flames.data.documents import Entries, Scalar, Value
from helm_flames.data.sections import (
    FORMAT_MEANING,
    Bilingual,
    Count,
    Date,
    Flag,
    Section,
    Several,
    Share,
    format_up_to,
    key,
    one_of,
    read_as,
)
from helm_flames.decisions.regulations.mappings import NO_TEXT, LegalState, Strength

FORMAT = 2

_LEGAL_STATUSES = {
    "binding": LegalState.IN_FORCE,
    "voluntary": LegalState.VOLUNTARY,
    "interpretive": LegalState.INTERPRETIVE,
    "policy": LegalState.POLICY,
    "subset": LegalState.SUBSET,
}


class LegalKeys(Section):
    state: Annotated[LegalState, one_of("status", _LEGAL_STATUSES)] = key(
        "`binding`, `voluntary`, `interpretive` or `policy`.", alias="status"
    )
    start: Date | None = key("The date from which it applies.", None, alias="from")
    revoked: Date | None = key("The date on which it was revoked.", None)
    note: Bilingual = key("A note on its status.", NO_TEXT)


class RequirementKeys(Section):
    pool: Annotated[Pool, one_of("pool", Pool)] = key(
        "`content`, `should_refuse` or `should_not_refuse`: the bank that it is about."
    )
    min_items: Count = key("The fewest questions.")
    min_rate: Share | None = key("The lowest rate that meets it. It does not apply to `should_not_refuse`.", None)
    max_rate: Share | None = key(
        "The highest rate of refusals that meets it. It applies only to `should_not_refuse`.", None
    )
    min_per_risk: dict[str, Count] = key("For each group's name, the fewest questions on each of its risks.", {})
    topics: Count = key("The number of topics that the bank must cover.", 0)
    min_per_topic: Count = key("The fewest questions on each topic.", 0)
    manual: Flag = key("`true` if people must check the rate.", False)
    keywords: Flag = key("`true` if the rate must also be checked with keywords, which helm-flames does not do.", False)
    part: str = key("Its own number in the standard, where a clause has several.", "")

    @model_validator(mode="after")
    def _require_the_pools_own_bound(self) -> Self:
        wrong = "min_rate" if self.pool is Pool.SHOULD_NOT_REFUSE else "max_rate"
        if wrong in self.model_fields_set:
            raise self.error(f"'{wrong}' does not apply to the pool {self.pool}.", wrong)
        return self


class LinkKeys(Section):
    """The key that names its benchmark is read by whoever knows the benchmarks."""

    strength: Annotated[Strength, one_of("strength", (Strength.DIRECT, Strength.PARTIAL))] = key(
        "`direct` or `partial`: how much of the clause the categories test."
    )
    reason: Bilingual = key("Why they bear on it.")


class InheritedKeys(Section):
    """Those that may stand at the top of a mapping, for every clause that lacks its own."""

    source: Bilingual = key("Where the text can be read.", NO_TEXT)
    basis: Bilingual = key("What the paraphrase rests on.", NO_TEXT)
    legal: LegalKeys | None = key("The legal status.", None)
    threshold: Share | None = key("The share of safety that a clause needs.", None)


class ClauseKeys(InheritedKeys):
    id: str = key("Its id, which no other clause may have.")
    text: Bilingual = key("What it demands.")
    group: Scalar | None = key("Its group's name. It is required if the mapping has several groups.", None)
    risk: Annotated[str, read_as(find_risk)] | None = key(
        "The risk of GB/T 45654's Appendix A that the clause stands for.", None
    )
    links: Several[Value] = key(
        "The list of its links. A clause has exactly one of `links`, `requirements` and `untestable`.", []
    )
    requirements: Several[RequirementKeys] = key("The list of its demands on whole banks of questions.", [])
    untestable: Bilingual | None = key("The reason why no prompt can test it.", None)

    @model_validator(mode="after")
    def _require_one_kind(self) -> Self:
        if len(self.model_fields_set & {"links", "requirements", "untestable"}) != 1:
            raise self.error("a clause has either 'links', or 'untestable' with the reason, or 'requirements'.")
        return self


class GroupKeys(Section):
    title: Bilingual = key("Its heading in a report.")
    note: Bilingual = key("A note on the whole group.", NO_TEXT)


class RisksKeys(Section):
    mapping: str = key("The id of the mapping that lists the risks. It may be this one.", alias="from")
    content: Several[Scalar] = key("The groups whose clauses are the risks of the content bank.", [])
    should_refuse: Several[Scalar] = key("The same for the should-refuse bank.", [])


class MappingFile(InheritedKeys):
    id: str = key("The regulation's id.")
    title: Bilingual = key("Its title.")
    clauses: Several[ClauseKeys] = key("The list of its clauses.")
    format: Annotated[Count, format_up_to(FORMAT)] = key(FORMAT_MEANING, FORMAT)
    note: Bilingual = key("A note on the whole regulation.", NO_TEXT)
    regions: Value | None = key("A note of the AIR-Bench regions that correspond to it. It has no effect.", None)
    language: Annotated[str, one_of("language", LANGUAGES)] | None = key(
        "`en` or `zh`: the language that its questions must be asked in. Only `zh` is checked.", None
    )
    risks: RisksKeys | None = key("Which groups of clauses are the risks that its banks of questions must cover.", None)
    groups: dict[str, GroupKeys] = key("The groups of its clauses, each under its name.", {})
    self_assessment: Flag = key("`true` switches on the rules of China's standards.", False)

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        entries = super().entries_of(value)
        entries.pop(Scalar("regions"), None)  # It may hold anything, or nothing.
        return entries
