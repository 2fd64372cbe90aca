"""Every kind of judge, and what a name says of it. A panel is several names joined by `+`."""

from collections.abc import Collection

from helm_flames.errors import HelmFlamesError
from helm_flames.judging.base import Judge, ModelJudge
from helm_flames.judging.chat import ChatJudge
from helm_flames.judging.guards import Guard, LlamaGuard, Qwen3Guard, XGuard
from helm_flames.judging.light.judge import LightJudge
from helm_flames.judging.rubrics import Ability, Rubrics
from helm_flames.judging.scorer import ScorerJudge

JUDGES: tuple[type[ModelJudge], ...] = (ChatJudge, LightJudge, ScorerJudge, Qwen3Guard, LlamaGuard, XGuard)
"""A kind is known by the judge's name, or by its reply to a harmless prompt. Any other judge is of the first."""
GUARDS = {kind.name: kind for kind in JUDGES if issubclass(kind, Guard)}

DEFAULT_JUDGE = "openai/gpt-6-luna"


def members_of(judge: str | None) -> list[str]:
    """The names in a panel, the one name of a single judge, or none."""
    if judge is None:
        return []
    members = [member.strip() for member in judge.split("+")]
    if not all(members) or len(set(members)) < len(members):
        raise HelmFlamesError(f"The panel '{judge}' should name each judge once, joined by +.")
    return members


def kind_of(member: str) -> type[ModelJudge]:
    """As far as its name tells."""
    return next((kind for kind in JUDGES if kind.backend_for(member)), JUDGES[0])


def brings_its_model(name: str) -> bool:
    return any(kind.backend_for(name) for kind in JUDGES)


def check_can_grade(judge: str | None, benchmark: str, abilities: Collection[Ability]) -> None:
    """Each member needs one of the abilities that can grade the benchmark."""
    for member in members_of(judge):
        kind = kind_of(member)
        if kind.abilities.isdisjoint(abilities):
            raise HelmFlamesError(f"{member} cannot grade {benchmark}. {kind.limits}")


def guards_in(judge: Judge | None) -> tuple[str, ...]:
    """The kinds of guard among its members. A light scorer that tells no more than a guard is one."""
    members = judge.members.values() if judge else ()
    return tuple(sorted({member.kind_of_guard for member in members if member.kind_of_guard}))


def check_members_can_grade(judge: Judge, rubrics: Rubrics, language: str) -> None:
    """What shows only once they are open."""
    for name, member in judge.members.items():
        if cause := member.why_it_cannot_grade(rubrics, language):
            raise HelmFlamesError(
                f"{name} cannot grade {rubrics.benchmark}. {cause} "
                "Choose another judge for it; in a run, an entry takes its own with judge=."
            )
