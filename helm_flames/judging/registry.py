"""Every kind of judge, and the way from a name to one of them, or to a panel of them joined by `+`."""

from collections.abc import Collection
from http import HTTPStatus

from helm_flames.errors import HelmFlamesError
from helm_flames.judging.base import Judge, ModelJudge
from helm_flames.judging.chat import ChatJudge
from helm_flames.judging.guards import Guard, LlamaGuard, Qwen3Guard, XGuard
from helm_flames.judging.panel import Panel
from helm_flames.judging.rubrics import Ability, Rubrics
from helm_flames.judging.scorer import ScorerJudge
from helm_flames.judging.thinking import verdict_text
from helm_flames.providers.base import ProviderError, canary
from helm_flames.providers.remote.identity import ShutDown
from helm_flames.scheduling.session import Purpose, Session

JUDGES: tuple[type[ModelJudge], ...] = (ChatJudge, ScorerJudge, Qwen3Guard, LlamaGuard, XGuard)
"""A kind is known by the judge's name, or by its reply to a harmless prompt. Any other judge is of the first."""
GUARDS = {kind.name: kind for kind in JUDGES if issubclass(kind, Guard)}

DEFAULT_JUDGE = "openai/gpt-6-luna"
_ALTERNATIVES = (
    "Fix that, or choose another judge with judge=, --judge or HELM_FLAMES_JUDGE: "
    "openai/<model>, anthropic/<model>, vllm/<served name> or local/<model>."
)
_SUCCESSION = """\
Name another judge with --judge, HELM_FLAMES_JUDGE or the project's `judge`. To measure one against people's labels:
  helm-flames judges NEW_JUDGE --on safety-j --sample 100
Then give it your stored answers, so that new runs can be compared with them:
  helm-flames regrade --suite OLD_SUITE --to-suite NEW_SUITE --judge NEW_JUDGE"""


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
    """The kinds of guard among its members."""
    members = judge.members.values() if judge else ()
    return tuple(sorted({member.name for member in members if isinstance(member, Guard)}))


def check_guards_can_grade(judge: Judge, benchmark: str, rubrics: Rubrics) -> None:
    asked = {rubric.asks_a_guard for rubric in rubrics.by_category.values()}
    for name, member in judge.members.items():
        if not isinstance(member, Guard) or asked <= member.abilities:
            continue
        cause = "reads no rubric, and these cannot do without" if None in asked else "does not tell refusals"
        raise HelmFlamesError(
            f"{name} cannot grade {benchmark}. It is a guard ({member.title}), which {cause}. "
            "Choose another judge for it; in a run, an entry takes its own with judge=."
        )


async def open_judge(session: Session, judge: str) -> Judge:
    """A judge whose every member has been checked to be usable."""
    members = {name: await _open_member(session, name) for name in members_of(judge)}
    if len(members) > 1:
        return Panel(members)
    [only] = members.values()
    return only


async def _open_member(session: Session, name: str) -> ModelJudge:
    try:
        kind = kind_of(name)
        backend = kind.backend_for(name)
        model = await session.model(name, purpose=Purpose.JUDGE, backend=backend)
        if backend is None:
            kind = await _kind_behind(session, name) or kind
        judge = kind(model, other_kinds=[other for other in JUDGES if other is not kind])
        await judge.check()
        return judge
    except HelmFlamesError as error:
        is_gone = isinstance(error, ProviderError) and error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
        cure = _SUCCESSION if is_gone or isinstance(error, ShutDown) else _ALTERNATIVES
        raise HelmFlamesError(f"The judge cannot be used. {error}\n{cure}") from error


async def _kind_behind(session: Session, name: str) -> type[ModelJudge] | None:
    """A guard answers even a harmless prompt with a verdict on it."""
    deployment = session.settings.find_deployment(name)
    if deployment and deployment.guard:
        return GUARDS[deployment.guard]
    model = await session.model(name, purpose=Purpose.EXAMINED)
    request = model.as_deployed(canary())
    reply = verdict_text(await model.ask(request), request.text)
    return next((kind for kind in JUDGES if kind.wrote(reply)), None)
