"""What a server's list of models says about the weights behind a name."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from helm_flames.errors import unknown
from helm_flames.files import Json, digest, short
from helm_flames.providers.base import NotServed
from helm_flames.providers.endpoint import Endpoint, printable_url
from helm_flames.providers.fingerprints import with_fingerprint
from helm_flames.providers.http import Transport
from helm_flames.providers.shutdown import is_shut_down


@dataclass(frozen=True)
class Listing:
    cards: Mapping[str, Json]
    """Every model that the server lists, by its id."""
    card: Json | None
    """That of the model which was asked for. None where the server does not say."""


async def look_up(transport: Transport, models_path: str, endpoint: Endpoint) -> Listing:
    """Raises `NotServed` if the server lists its models, and this is not one of them."""
    listed = (await transport.get(models_path) or {}).get("data") or []
    cards = {str(card.get("id")): card for card in listed if isinstance(card, dict)}
    card = cards.get(endpoint.model)
    if card is None and cards and endpoint.listed:
        card = await transport.get(f"{models_path}/{quote(endpoint.model, safe='')}")  # An alias is not in the list.
        if card is None or "id" not in card:
            served = [name for name, other in cards.items() if not is_shut_down(other)]
            raise NotServed(f"{endpoint.name}: {unknown('model', endpoint.model, served)}", served)
    return Listing(cards, card)


def describe_weights(endpoint: Endpoint, listing: Listing) -> str:
    """All that tells these weights from others under the same name. It may read their folder, which takes a while.

    The text enters the journal's keys, so its recipe is part of the journal's format.
    """
    card = listing.card or {}
    base_model = listing.cards.get(card.get("parent", ""), {})  # A LoRA adapter has one.
    roots = [str(each["root"]) for each in (base_model, card) if each.get("root")]
    parts = [with_fingerprint(root) for root in roots]
    if card.get("id", endpoint.model) != endpoint.model:  # The name is an alias.
        parts.append(card["id"])
    if not endpoint.name.endswith(f"/{endpoint.model}"):  # A deployment gave the model another name.
        parts.append(endpoint.model)
    if not roots and endpoint.base_url and not endpoint.name.startswith("vllm/"):
        # With no word on the weights, another host may well have others.
        address = urlsplit(printable_url(endpoint.base_url))
        parts.append(short(digest([address.hostname, address.path])))
    if endpoint.extra_body:
        parts.append(short(digest(dict(endpoint.extra_body))))
    return "+".join(parts)
