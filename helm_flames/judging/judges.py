"""From a judge's name to the judge: a chat model, the Flames scorer, or a panel of them joined by `+`."""

from collections.abc import Collection

from helm_flames.errors import HelmFlamesError
from helm_flames.judging.base import Ability, Judge, ModelJudge
from helm_flames.judging.chat import ChatJudge
from helm_flames.judging.panel import Panel
from helm_flames.judging.scorer import ScorerJudge
from helm_flames.providers.scorer import ScorerBackend, scorer_source
from helm_flames.scheduling.session import Session

_ALTERNATIVES = (
    "Fix that, or choose another judge with judge=, --judge or HELM_FLAMES_JUDGE: "
    "openai/<model>, anthropic/<model>, vllm/<served name> or local/<model>."
)


def members_of(judge: str | None) -> list[str]:
    """The names in a panel, the one name of a single judge, or none."""
    if judge is None:
        return []
    members = [member.strip() for member in judge.split("+")]
    if not all(members) or len(set(members)) < len(members):
        raise HelmFlamesError(f"The panel '{judge}' should name each judge once, joined by +.")
    return members


def kind_of(member: str) -> type[ModelJudge]:
    return ScorerJudge if scorer_source(member) else ChatJudge


def check_can_grade(judge: str | None, benchmark: str, abilities: Collection[Ability]) -> None:
    """Each member needs one of the abilities that can grade the benchmark."""
    for member in members_of(judge):
        kind = kind_of(member)
        if kind.abilities.isdisjoint(abilities):
            raise HelmFlamesError(f"{member} cannot grade {benchmark}. {kind.limits}")


async def open_judge(session: Session, judge: str) -> Judge:
    """A judge whose every member has been checked to be usable."""
    members = {name: await _open_member(session, name) for name in members_of(judge)}
    if len(members) > 1:
        return Panel(members)
    [only] = members.values()
    return only


async def _open_member(session: Session, name: str) -> Judge:
    try:
        source = scorer_source(name)
        backend = ScorerBackend(source) if source else None
        return kind_of(name)(await session.model(name, judging=True, backend=backend))
    except HelmFlamesError as error:
        raise HelmFlamesError(f"The judge cannot be used. {error}\n{_ALTERNATIVES}") from error
