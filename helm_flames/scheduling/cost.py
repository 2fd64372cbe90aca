"""Prices, token estimates and the cost limit."""

import asyncio
import math
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from helm_flames.errors import BudgetReached, HelmFlamesError


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens."""

    input: float
    output: float
    source: str

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


def parse_prices(given: Sequence[str]) -> dict[str, Price]:
    prices = {}
    for text in given:
        model, _, amounts = text.rpartition("=")
        try:
            per_input, per_output = map(float, amounts.split(","))
        except ValueError:
            per_input = per_output = math.nan
        if not model or not (0 <= per_input < math.inf and 0 <= per_output < math.inf):
            raise HelmFlamesError(f"'{text}' is not a price. Write MODEL=INPUT,OUTPUT in dollars per million tokens.")
        prices[model] = Price(per_input, per_output, "--price")
    return prices


def price_of(name: str, given: Mapping[str, Price]) -> Price | None:
    provider, _, model = name.partition("/")
    if name in given or provider not in ("openai", "anthropic"):
        return given.get(name)
    import genai_prices

    try:
        usage = genai_prices.Usage(input_tokens=1000, output_tokens=1000)
        found = genai_prices.calc_price(usage, model, provider_id=provider)
    except LookupError:
        return None
    source = f"genai-prices {genai_prices.__version__}"
    return Price(float(found.input_price * 1000), float(found.output_price * 1000), source)


def estimate_tokens(text: str) -> int:
    """About four ASCII characters to a token, and one token for any other character."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 4) + len(text) - plain + 8


class Budget:
    """Lets a request start only if the most that it can cost still fits."""

    def __init__(self, limit: float) -> None:
        self.limit, self.spent = limit, 0.0
        self._held: list[float] = []
        self._released = asyncio.Event()
        self._line = asyncio.Lock()

    @asynccontextmanager
    async def holding(self, amount: float) -> AsyncIterator[None]:
        async with self._line:
            while self.spent + sum(self._held) + amount > self.limit:
                if not self._held:
                    raise BudgetReached(
                        f"Stopped at ${self.spent:.4g}, since one more request could pass --max-cost {self.limit:g}. "
                        "The replies so far are kept; the same command resumes, with a new allowance."
                    )
                self._released.clear()
                await self._released.wait()
            self._held.append(amount)
        try:
            yield
        finally:
            self._held.remove(amount)
            self._released.set()
