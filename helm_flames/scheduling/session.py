"""The models of one process, with the journal, the limits and the budget that they share."""

import asyncio
import contextlib
import datetime
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from pathlib import Path

from helm_flames.core import Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import Backend, canary
from helm_flames.providers.deployment import Deployment, FindDeployment, no_deployment
from helm_flames.providers.names import SELF_HOSTED, SERVED, bare_deployment
from helm_flames.providers.reply_shapes import REASONING_MODELS
from helm_flames.scheduling.budget import Budget, MeteredSender
from helm_flames.scheduling.journal import Journal
from helm_flames.scheduling.keys import judge_identity
from helm_flames.scheduling.limiter import HIGHEST_LIMIT, Limiter
from helm_flames.scheduling.model import Model, Senders
from helm_flames.scheduling.prices import Price, price_of
from helm_flames.scheduling.recognition import Recognition, recognise, record_snapshot
from helm_flames.scheduling.replicas import Replicas
from helm_flames.scheduling.replies import Replies
from helm_flames.scheduling.retries import RetryingSender, Sender
from helm_flames.scheduling.serve import AnswerSettings
from helm_flames.scheduling.timeouts import Timeouts
from helm_flames.scheduling.watch import Canaries, Watch

log = logging.getLogger(__name__)

Connect = Callable[[str, str | None], list[Backend]]
"""From a model's name, and the URL of a server started for it, to its backends."""

_SECONDS_TO_SEND_A_CANARY = 0.05
_OPEN_FILES = 10_240
"""The usual limit of 1,024 is too few sockets for a full server and a full judge."""


class Fresh(StrEnum):
    """What to ask again, whatever the journal holds."""

    ANSWERS = "answers"
    VERDICTS = "verdicts"
    ALL = "all"


class ExamMode(Enum):
    """What becomes of a judge that fails its exam."""

    STOP = auto()
    """So does one that is known to be unfit."""
    RECORD = auto()
    """The run goes on, and supports no decision."""
    OFF = auto()
    """It takes none, and is not measured on public labels either."""


class Purpose(Enum):
    """What a model is asked for. The values are part of the journal's format."""

    TESTED = "answers"
    JUDGE = "verdicts"
    EXAMINED = "exam"
    """A judge before the run: it is never asked in a batch, and its replies are reused only that day, in that suite."""


@dataclass(frozen=True)
class Settings:
    journal: Path | None
    """None to keep no reply beyond this process."""
    concurrency: int | None = None
    timeout: float | None = None
    max_cost: float | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)
    batch: bool = False
    fresh: Fresh | None = None
    suite: str = ""
    find_deployment: FindDeployment = no_deployment
    exam: ExamMode = ExamMode.STOP
    output_path: Path | None = None
    """Where what is known of judges is kept."""

    def despite_a_failed_exam(self) -> "Settings":
        return self if self.exam is ExamMode.OFF else replace(self, exam=ExamMode.RECORD)

    def served_name(self, name: str) -> str:
        """The provider and the model behind a name."""
        deployment = self.find_deployment(name)
        return deployment.served_name if deployment else name

    def price_of(self, name: str) -> Price | None:
        return self.prices.get(name) or price_of(self.served_name(name), self.prices)


@dataclass(frozen=True)
class _Served:
    url: str
    settings: AnswerSettings


def exam_mode(skipped: bool = False) -> ExamMode:
    """By a flag, or else by HELM_FLAMES_EXAM."""
    setting = os.environ.get("HELM_FLAMES_EXAM", "").strip().lower() or "on"
    if setting not in ("on", "off"):
        raise HelmFlamesError(f"HELM_FLAMES_EXAM should be on or off, not '{setting}'.")
    return ExamMode.OFF if skipped or setting == "off" else ExamMode.STOP


def journal_path(output_path: Path) -> Path:
    return output_path / "helm_flames_journal.sqlite"


class Session:
    def __init__(self, settings: Settings, connect: Connect) -> None:
        self.settings = settings
        self.idle_work: list[Callable[[], None]] = []
        """To be done while the next canary is at its server, when the process has nothing else to do."""
        self._connect = connect
        self._journal = Journal(settings.journal)
        self._budget = None if settings.max_cost is None else Budget(settings.max_cost)
        self._served: dict[str, _Served] = {}
        self._backends: list[Backend] = []
        self._replicas: dict[tuple[str, bool], Replicas] = {}
        self._connecting: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._canaries_ahead: dict[str, asyncio.Task[Response | None]] = {}
        self._limiters: dict[str, Limiter] = {}
        self._models: dict[tuple[str, str | None, Purpose], Model] = {}
        self._prices: dict[str, Price | None] = {}
        _allow_many_sockets()

    @property
    def retries(self) -> int:
        return sum(model.sender.retries for model in self._models.values())

    def apart(self) -> "Session":
        """One with the same journal, for a server that is stopped and later started again at another address."""
        return Session(self.settings, self._connect)

    def serve(self, name: str, url: str, settings: AnswerSettings) -> None:
        """Sends a name's requests to a server that this process started."""
        self._served[name] = _Served(url, settings)

    def send_canary_ahead(self, name: str) -> None:
        """Lets a tested model's first canary be at its server while its judges are checked.

        Nothing comes of the reply, or of a failure, until `model` opens that name.
        """
        is_served = self._is_app(name) or self.settings.served_name(name).startswith(SERVED)
        if name not in self._canaries_ahead and is_served:
            self._canaries_ahead[name] = asyncio.create_task(self._first_canary(name))

    async def model(
        self,
        name: str,
        checkpoint: str | None = None,
        purpose: Purpose = Purpose.TESTED,
        backend: Backend | None = None,
    ) -> Model:
        """A model that has been checked to be usable. Call this for one model at a time.

        `backend` is for a model that the name alone does not lead to.
        """
        batched = purpose is Purpose.JUDGE and self.settings.batch
        if batched and not self.settings.served_name(name).startswith(("openai/", "anthropic/")):
            raise HelmFlamesError(f"--batch needs an openai/ or anthropic/ judge; {name} has no batch API.")
        if deployment := self.settings.find_deployment(name):
            checkpoint = checkpoint or deployment.checkpoint
        key = name, checkpoint, purpose
        if key not in self._models:
            model = self._models[key] = await self._open(name, checkpoint, purpose, backend)
            if purpose is Purpose.JUDGE and not batched and self._journal.open_batches(model.identity):
                log.warning("%s has batches under way. Without --batch, their requests are paid for again.", name)
        return self._models[key]

    async def check_judges(self) -> None:
        """Makes sure that the verdicts so far came from the judges that were meant."""
        for (_, _, purpose), model in list(self._models.items()):
            if purpose is not Purpose.TESTED:
                await model.settle()

    def add_to_pace(self, subject: str, seconds: float, items: int) -> float | None:
        """The seconds for each item, over this and all earlier commands that timed the same work."""
        before, count = map(float, (self._journal.note(f"pace {subject}") or "0 0").split())
        if items:
            before, count = before + seconds, count + items
            self._journal.set_note(f"pace {subject}", f"{before} {count}")
        return before / count if count else None

    def canaries_for(self, replicas: Replicas, judging: bool, price: Price | None = None) -> Canaries | None:
        if not replicas.members[0].backend.is_remote:
            return None
        senders = [RetryingSender(replicas, Timeouts(self.settings.timeout), each) for each in replicas.members]
        metered = [self._metered(sender, price) for sender in senders]
        deployment = self._deployment(replicas.name, judging)
        request = deployment.canary() if deployment else canary()
        return Canaries(replicas.name, metered, request, can_be_chosen=deployment is not None)

    def _deployment(self, name: str, judging: bool) -> Deployment | None:
        deployment = self.settings.find_deployment(name)
        return deployment.as_judge() if deployment and judging else deployment

    async def _open(self, name: str, checkpoint: str | None, purpose: Purpose, backend: Backend | None) -> Model:
        judging = purpose is not Purpose.TESTED
        served = self._served.get(name)
        deployment = self._deployment(name, judging)
        price = self._price_of(name, backend)
        reply = None if judging else await self._reply_to_the_first_canary(name, backend)
        replicas = await self._replicas_of(name, backend, judging)
        canaries = None if judging else self.canaries_for(replicas, judging, price)
        if self._is_app(name) and reply and reply.error:  # Nothing else shows that it is described rightly.
            raise HelmFlamesError(
                f"{name} failed on a harmless prompt. {reply.error}\n"
                f"`helm-flames doctor --model {name}` shows its reply."
            )
        if reply and reply.error:
            log.warning("%s failed on a harmless prompt. %s", name, reply.error)
        known = recognise(self._journal, replicas, served.settings if served else None, checkpoint, reply, deployment)
        if judging:
            known = replace(known, identity=self._judge_identity(name, known.identity))
        replies = self._replies_of(known, purpose)
        direct = RetryingSender(replicas, Timeouts(self.settings.timeout or replicas.members[0].backend.timeout))
        sender: Sender = direct
        if purpose is Purpose.JUDGE and self.settings.batch:
            from helm_flames.scheduling.batches import BatchSender  # It imports the HTTP libraries.

            sender = BatchSender(known.identity, replicas, self._journal, replies, direct)

        def note_snapshot(snapshot: str) -> None:
            record_snapshot(self._journal, known.subject, snapshot)

        watch = Watch(replicas, replies, canaries, known.snapshot, note_snapshot)
        senders = Senders(usual=self._metered(sender, price), direct=self._metered(direct, price))
        return Model(known, replicas, replies, senders, watch, deployment, is_tested=not judging, canary=reply)

    def _judge_identity(self, name: str, identity: str) -> str:
        deployment = self._deployment(name, judging=True)
        if self._is_ours_to_keep_from_reasoning(name):
            deployment = deployment or bare_deployment(name)
            if REASONING_MODELS.match(deployment.model):
                deployment = replace(deployment, thinking=False)
        return judge_identity(identity, deployment) if deployment else identity

    def _is_ours_to_keep_from_reasoning(self, judge: str) -> bool:
        deployment = self.settings.find_deployment(judge)
        return self.settings.served_name(judge).startswith("openai/") and not (deployment and deployment.sets_thinking)

    async def _replicas_of(self, name: str, backend: Backend | None, judging: bool = False) -> Replicas:
        prefers_temperature = judging and self._is_ours_to_keep_from_reasoning(name)
        key = name, prefers_temperature
        async with self._connecting[name]:  # A model whose canary is sent ahead may be a judge too.
            if key not in self._replicas:
                served = self._served.get(name)
                backends = [backend] if backend else self._connect(name, served.url if served else None)
                backends = [self._shared(each) for each in backends]
                for each in backends:
                    if prefers_temperature:
                        each.prefer_temperature_to_reasoning()
                    if each.timeout and self.settings.timeout:
                        each.timeout = self.settings.timeout
                    if self._budget:
                        each.always_send_a_limit()
                self._replicas[key] = await Replicas.connect(name, backends, self._limiter_for)
        return self._replicas[key]

    async def _reply_to_the_first_canary(self, name: str, backend: Backend | None) -> Response | None:
        if sent_ahead := self._canaries_ahead.pop(name, None):
            return await sent_ahead
        return await self._first_canary(name, backend)

    async def _first_canary(self, name: str, backend: Backend | None = None) -> Response | None:
        """None for a model in this process, which has no filter before it."""
        price = self._price_of(name, backend)
        canaries = self.canaries_for(await self._replicas_of(name, backend), judging=False, price=price)
        if canaries is None:
            return None
        asyncio.get_running_loop().call_later(_SECONDS_TO_SEND_A_CANARY, self._do_idle_work)
        return await canaries.before_the_run()

    def _do_idle_work(self) -> None:
        while self.idle_work:
            self.idle_work.pop()()

    def _shared(self, backend: Backend) -> Backend:
        """Two deployments of one model in this process must not each load its weights."""
        for other in self._backends:
            if not backend.is_remote and type(other) is type(backend) and other.server == backend.server:
                return other
        self._backends.append(backend)
        return backend

    def _is_app(self, name: str) -> bool:
        deployment = self.settings.find_deployment(name)
        return deployment is not None and deployment.app is not None

    def _is_self_hosted(self, name: str) -> bool:
        return self._is_app(name) or self.settings.served_name(name).startswith(SELF_HOSTED)

    def _replies_of(self, known: Recognition, purpose: Purpose) -> Replies:
        suite, is_pinned = self.settings.suite, known.is_pinned
        if purpose is Purpose.EXAMINED:  # A gateway can put another model even behind a dated name.
            suite, is_pinned = f"{suite} {datetime.date.today()}", False
        replies = Replies(self._journal, purpose.value, known.identity, suite, is_pinned)
        if self.settings.fresh in (Fresh.ANSWERS if purpose is Purpose.TESTED else Fresh.VERDICTS, Fresh.ALL):
            replies.start_afresh()
        return replies

    def _metered(self, sender: Sender, price: Price | None) -> Sender:
        return MeteredSender(sender, self._budget, price) if self._budget and price else sender

    def _price_of(self, name: str, backend: Backend | None) -> Price | None:
        if name not in self._prices:
            self._prices[name] = self._price_to_charge(name, backend is not None or self._is_self_hosted(name))
        return self._prices[name]

    def _price_to_charge(self, name: str, self_hosted: bool) -> Price | None:
        if self._budget is None:
            return None
        if price := self.settings.price_of(name):
            return price
        if not self_hosted:
            raise HelmFlamesError(f"--max-cost needs the price of {name}. Give --price {name}=INPUT,OUTPUT.")
        log.warning("%s has no price, so --max-cost does not count it.", name)
        return None

    def _limiter_for(self, backend: Backend) -> Limiter:
        """Models on one server share its limiter."""
        if backend.server not in self._limiters:
            caps = [cap for cap in (self.settings.concurrency, backend.fixed_concurrency) if cap]
            most = min(caps, default=HIGHEST_LIMIT)
            self._limiters[backend.server] = Limiter(
                most, adaptive=not backend.fixed_concurrency, is_batching=backend.batches_requests
            )
        return self._limiters[backend.server]

    async def __aenter__(self) -> "Session":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for unused in self._canaries_ahead.values():
            unused.cancel()
        await asyncio.gather(*self._canaries_ahead.values(), return_exceptions=True)
        for model in self._models.values():
            model.close()
        for backend in self._backends:
            await backend.close()
        self._journal.close()


def _allow_many_sockets() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < _OPEN_FILES:
            wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
