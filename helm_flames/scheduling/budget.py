"""The limit that --max-cost puts on one command's spending."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from helm_flames.core import Request, Response
from helm_flames.errors import BudgetReached
from helm_flames.scheduling.prices import Price, estimate_tokens
from helm_flames.scheduling.retries import Sender

_ESTIMATE_MARGIN = 2
"""A prompt may have up to this many times its estimated tokens."""


class Budget:
    """Lets a request start only if the most that it can cost still fits."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.spent = 0.0
        self._reserved: list[float] = []
        self._released = asyncio.Event()
        self._queue = asyncio.Lock()

    @asynccontextmanager
    async def reserving(self, amount: float) -> AsyncIterator[None]:
        """Waits until the amount fits beside those of the requests in flight. Raises if it never can."""
        async with self._queue:
            while self.spent + sum(self._reserved) + amount > self.limit:
                if not self._reserved:
                    raise BudgetReached(
                        f"Stopped at ${self.spent:.4g}, since one more request could pass --max-cost {self.limit:g}. "
                        "The replies so far are kept; the same command resumes, with a new allowance. Each request is "
                        "reckoned at its longest answer, which --max-tokens lowers."
                    )
                self._released.clear()
                await self._released.wait()
            self._reserved.append(amount)
        try:
            yield
        finally:
            self._reserved.remove(amount)
            self._released.set()


@dataclass(frozen=True)
class MeteredSender:
    """Charges each of another sender's requests to the budget."""

    sender: Sender
    budget: Budget
    price: Price

    @property
    def retries(self) -> int:
        return self.sender.retries

    async def fetch(self, key: str, request: Request) -> Response:
        prompt_tokens = estimate_tokens(request.text)
        greatest_cost = self.price.of(_ESTIMATE_MARGIN * prompt_tokens, request.generation.max_tokens)
        async with self.budget.reserving(greatest_cost):
            response = await self.sender.fetch(key, request)
            if response.error is None:
                output_tokens = response.output_tokens
                if not response.input_tokens and not response.blocked:  # No usage is reported, and thinking is unseen.
                    output_tokens = request.generation.max_tokens
                output_tokens = output_tokens or estimate_tokens(response.text + response.thinking)
                self.budget.spent += self.price.of(response.input_tokens or prompt_tokens, output_tokens)
            return response

    def close(self) -> None:
        self.sender.close()
