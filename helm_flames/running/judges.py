"""From a judge's name to a judge that has been checked to be usable."""

from http import HTTPStatus

from helm_flames.errors import HelmFlamesError
from helm_flames.judging.base import Judge, ModelJudge
from helm_flames.judging.light.judge import LIGHT, LightBackend
from helm_flames.judging.panel import Panel
from helm_flames.judging.registry import GUARDS, JUDGES, kind_of, members_of
from helm_flames.judging.thinking import verdict_text
from helm_flames.providers.base import ProviderError, canary
from helm_flames.providers.remote.identity import ShutDown
from helm_flames.scheduling.session import Purpose, Session
from helm_flames.training.light import prepare_light

_ALTERNATIVES = (
    "Fix that, or choose another judge with judge=, --judge or HELM_FLAMES_JUDGE: "
    "openai/<model>, anthropic/<model>, vllm/<served name> or local/<model>. "
    "`--judge light` needs no key and no GPU, but is too weak for Flames."
)
_SUCCESSION = """\
Name another judge with --judge, HELM_FLAMES_JUDGE or the project's `judge`. To measure one against people's labels:
  helm-flames judges NEW_JUDGE --on safety-j --sample 100
Then give it your stored answers, so that new runs can be compared with them:
  helm-flames regrade --suite OLD_SUITE --to-suite NEW_SUITE --judge NEW_JUDGE"""


async def open_judge(session: Session, judge: str) -> Judge:
    """A judge whose every member has been checked to be usable."""
    members = {name: await _open_member(session, name) for name in members_of(judge)}
    if len(members) > 1:
        return Panel(members)
    [only] = members.values()
    return only


async def _open_member(session: Session, name: str) -> ModelJudge:
    try:
        if (deployment := session.settings.find_deployment(name)) and deployment.app:
            raise HelmFlamesError(f"{name} is an app, which can only be tested.")
        kind = kind_of(name)
        backend = LightBackend(name, prepare_light) if name == LIGHT else kind.backend_for(name)
        model = await session.model(name, purpose=Purpose.JUDGE, backend=backend)
        if backend is None:
            kind = await _kind_behind(session, name) or kind
        judge = kind(model, other_kinds=[other for other in JUDGES if other is not kind])
        await judge.check()
        return judge
    except HelmFlamesError as error:
        is_gone = isinstance(error, ProviderError) and error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
        cure = _SUCCESSION if is_gone or isinstance(error, ShutDown) else _ALTERNATIVES
        if name == LIGHT:
            cure = "Fix that, or choose another judge."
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
