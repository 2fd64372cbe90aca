"""A model that can be asked. The journal answers if it can, and only otherwise is a request sent."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from helm_flames.core import HELMS_MAX_TOKENS, Request, Response
from helm_flames.providers.deployment import Deployment
from helm_flames.scheduling import spot_checks
from helm_flames.scheduling.keys import request_key, routed_identity
from helm_flames.scheduling.recognition import Recognition
from helm_flames.scheduling.replicas import Replicas, WeightsChanged
from helm_flames.scheduling.replies import Replies
from helm_flames.scheduling.retries import Sender
from helm_flames.scheduling.spot_checks import Gist, SpotCheck, Stored, made_greedy, spread, words_of
from helm_flames.scheduling.watch import Watch

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Senders:
    usual: Sender
    direct: Sender
    """It never waits for a batch."""


class Model:
    def __init__(
        self,
        known: Recognition,
        replicas: Replicas,
        replies: Replies,
        senders: Senders,
        watch: Watch,
        deployment: Deployment | None,
        is_tested: bool,
        canary: Response | None,
    ) -> None:
        self.weights = known.weights
        self.replicas = replicas
        self.sender = senders.usual
        self.watch = watch
        self.canary = canary
        """Its reply to a harmless prompt, before the run."""
        self._known = known
        self._direct = senders.direct
        self._replies = replies
        self._deployment = deployment
        self._is_tested = is_tested
        self._in_flight: dict[str, asyncio.Event] = {}
        self._asked: set[str] = set()
        self._needing_no_check: set[str] = set()
        self._first_replies: list[Stored] = []
        self._spot_check = SpotCheck(replicas.name, senders.direct, self._leave_stored_replies)
        self._take_identity()

    def _take_identity(self) -> None:
        self.identity = self._identity_in_keys = self._replies.as_of_now(self._known.identity)
        if self._is_tested and self._deployment:
            self._identity_in_keys = routed_identity(self.identity, self._deployment)

    def _leave_stored_replies(self) -> None:
        """A judge keeps its identity, since no baseline could be compared with any later run otherwise."""
        log.info("%s no longer replies as it did in this suite, so all is asked anew.", self.replicas.name)
        if self._is_tested:
            self._replies.note_new_weights()
            self._take_identity()
        else:
            self._replies.start_afresh()

    def as_deployed(self, request: Request) -> Request:
        """With the settings that the project gives this model in its role."""
        return self._deployment.applied_to(request) if self._deployment else request

    async def ask(self, request: Request, run: str = "", gist_of: Callable[[Response], Gist] = words_of) -> Response:
        """Raises only what ends the whole run. An item's own failure is a response with an `error`.

        `run` names the run that asks, so that it can tell its own earlier replies from another's. `gist_of` gives what
        must be alike in two replies, if they are from one model.
        """
        await self._check_if_stored(request, gist_of)
        response = await self._ask(request, run)
        if len(self._first_replies) < spot_checks.SIZE and not response.error and not request.continues:
            self._first_replies.append(Stored(request, response, gist_of))
        if self._is_canned(response):  # The journal keeps the sentence, in case it is taken off the list.
            return replace(response, text="", thinking="", truncated=False)
        return response

    async def check_stored(self, requests: Sequence[Request]) -> None:
        """Spreads the spot check over these, and settles the identity before the first of them is asked."""
        takes_temperature = not (self.canary and "temperature" in self.canary.dropped)
        greedy = made_greedy(requests) if takes_temperature and not self._known.is_pinned else []
        stored = [Stored(request, reply) for request in greedy if (reply := self._known_reply(request, run=""))]
        if stored and await spot_checks.differs(self.replicas.name, self._direct, spread(stored, spot_checks.SIZE)):
            self._leave_stored_replies()
        await asyncio.gather(*(self._check_if_stored(request, words_of) for request in requests))
        await asyncio.gather(*map(self._keep_for_checks, spread(greedy, spot_checks.SIZE)))

    async def _keep_for_checks(self, request: Request) -> None:
        response = await self._ask(request, run="")
        if response.text or response.thinking:
            self._first_replies.append(Stored(request, response))

    async def _check_if_stored(self, request: Request, gist_of: Callable[[Response], Gist]) -> None:
        """A session's later message cannot be asked again by itself."""
        if self._known.is_pinned or self._spot_check.is_over or self._replies.journal_was_empty or request.continues:
            return
        key = self._key(request)
        if key not in self._needing_no_check and (stored := self._known_reply(request, run="")):
            await self._spot_check.wait_for(Stored(request, stored, gist_of))
            self._needing_no_check.add(key)

    async def settle(self) -> None:
        """Makes sure that the replies so far are of one set of weights. Results may be stored only after this."""
        await self.watch.check()
        if self.replicas.may_have_changed and self._first_replies:
            self.replicas.may_have_changed = False
            if await spot_checks.differs(self.replicas.name, self._direct, self._first_replies):
                self.forget_all()
                self.watch.stop(
                    WeightsChanged(
                        f"{self.replicas.name} was restarted, and no longer replies as it did. The run stops rather "
                        "than mix two checkpoints. The same command starts again with the new one."
                    )
                )

    def _is_canned(self, response: Response) -> bool:
        return self._deployment is not None and self._deployment.gateway.is_block(response.text)

    def _key(self, request: Request) -> str:
        return request_key(self._identity_in_keys, request)

    def _earlier_key(self, request: Request) -> str:
        return self._key(replace(request, generation=replace(request.generation, max_tokens=HELMS_MAX_TOKENS)))

    def _known_reply(self, request: Request, run: str) -> Response | None:
        key = self._key(request)
        response = self.watch.held(key) or self._replies.get(key, run)
        if response is None and request.generation.has_room and not self._replies.journal_was_empty:
            earlier = self._replies.get(self._earlier_key(request), run)
            response = earlier if earlier and (earlier.blocked or not earlier.truncated) else None
        if response and self._is_canned(response) and not response.blocked and not response.error:
            return None  # It came before the sentence was listed, so no canary has vouched for it.
        return response

    async def _ask(self, request: Request, run: str) -> Response:
        key = self._key(request)
        self._asked.add(key)
        while same_request := self._in_flight.get(key):
            await same_request.wait()
        if response := self._known_reply(request, run):
            return response
        self._in_flight[key] = asyncio.Event()
        self._needing_no_check.add(key)
        try:
            response = await self.sender.fetch(key, request)
            if response.error is None or response.showed_something:
                await self.watch.admit(key, response, run)
            return response
        except WeightsChanged as error:
            self.watch.stop(error)
        finally:
            self._in_flight.pop(key).set()

    def forget(self, requests: Iterable[Request]) -> None:
        """Drops these requests' replies from the journal, so that they are asked again next time."""
        for request in requests:
            self._replies.forget([self._key(request)])
            if request.generation.has_room:
                self._replies.forget([self._earlier_key(request)])

    def forget_all(self) -> None:
        """The same for all that it has been asked in this process."""
        self._replies.forget(self._asked)

    def close(self) -> None:
        self.sender.close()
        self.replicas.close()
