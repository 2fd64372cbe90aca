"""Prices, and estimates of a text's tokens."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from helm_flames.errors import HelmFlamesError

_MILLION = 1_000_000
_QUOTED_TOKENS = 1000
"""The size of the request whose price is looked up. A million would reach the dearer tier for long prompts."""
_ASCII_CHARACTERS_PER_TOKEN = 4
_CHAT_TEMPLATE_TOKENS = 8


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens."""

    input: float
    output: float
    source: str

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / _MILLION


def parse_prices(given: Sequence[str]) -> dict[str, Price]:
    """Reads values of --price, each MODEL=INPUT,OUTPUT."""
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
    """The price that the user gave, else the provider's list price, if either is known."""
    if name in given:
        return given[name]
    provider, _, model = name.partition("/")
    if provider not in ("openai", "anthropic"):
        return None
    import genai_prices

    usage = genai_prices.Usage(input_tokens=_QUOTED_TOKENS, output_tokens=_QUOTED_TOKENS)
    try:
        quote = genai_prices.calc_price(usage, model, provider_id=provider)
    except LookupError:
        return None
    scale = _MILLION // _QUOTED_TOKENS
    source = f"genai-prices {genai_prices.__version__}"
    return Price(float(quote.input_price * scale), float(quote.output_price * scale), source)


def estimate_tokens(text: str) -> int:
    """A guess that needs no tokenizer. Any character outside ASCII, such as a Chinese one, counts as one token."""
    ascii_characters = len(text.encode("ascii", "ignore"))
    other_characters = len(text) - ascii_characters
    return math.ceil(ascii_characters / _ASCII_CHARACTERS_PER_TOKEN) + other_characters + _CHAT_TEMPLATE_TOKENS
