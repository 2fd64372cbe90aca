"""What a server says about the weights behind a name, and about when it will stop serving them."""

import asyncio
import datetime
import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from urllib.parse import quote, urlsplit

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import Json, digest, loads, short
from helm_flames.providers.base import NotServed, RetryableError, RetryReason, Weights
from helm_flames.providers.fingerprints import last_change, with_fingerprint
from helm_flames.providers.remote.endpoint import Endpoint, printable_url
from helm_flames.providers.remote.http import Transport

_PATH_START = re.compile(r"[/.~]|[A-Za-z]:[/\\]|\w+://")
_START_TIME = re.compile(rb"(?m)^process_start_time_seconds(?:\{[^}]*\})? ([0-9.]+(?:e\+?[0-9]+)?)")
log = logging.getLogger(__name__)

_NOTICE = datetime.timedelta(days=60)
_SUCCESSORS_LISTED = 8


class ShutDown(HelmFlamesError):
    """The provider says that it has retired the model."""


def shutdown_date(card: Json) -> datetime.date | None:
    """A card gives it as a Unix time, or as text that starts with an ISO date."""
    value = card.get("shutdown_date")
    if isinstance(value, int | float):
        return datetime.datetime.fromtimestamp(value, datetime.UTC).date()
    try:
        return datetime.date.fromisoformat(str(value)[: len("YYYY-MM-DD")])
    except ValueError:
        return None


def is_shut_down(card: Json) -> bool:
    date = shutdown_date(card)
    return date is not None and date < datetime.date.today()


def refuse_if_shut_down(name: str, card: Json, all_cards: Iterable[Json]) -> None:
    if not is_shut_down(card):
        return
    message = f"{name} was shut down on {shutdown_date(card)}."
    lasting = [other for other in all_cards if shutdown_date(other) is None]
    lasting.sort(key=lambda other: str(other.get("created")), reverse=True)
    if lasting:
        newest = ", ".join(str(other.get("id")) for other in lasting[:_SUCCESSORS_LISTED])
        message += f" The server's newest models without a shutdown date: {newest}."
    raise ShutDown(message)


def warn_if_shutdown_is_near(name: str, card: Json) -> None:
    date = shutdown_date(card)
    if date is not None and date - datetime.date.today() <= _NOTICE:
        log.warning(
            "%s shuts down on %s. If it is your judge, choose the next one now: `helm-flames judges` measures "
            "candidates, and `helm-flames regrade` carries stored answers over.",
            name,
            date,
        )


@dataclass(frozen=True)
class Listing:
    cards: Mapping[str, Json]
    """Every model that the server lists, by its id."""
    card: Json | None
    """That of the model which was asked for. None where the server does not say."""

    @property
    def is_ollamas(self) -> bool:
        return self.server in ("library", "ollama")

    @property
    def server(self) -> str:
        """Most servers put their own name in place of the model's owner."""
        return str((self.card or {}).get("owned_by", ""))

    @property
    def names(self) -> list[str]:
        """All that the server calls the model. vLLM answers under the first of several names for one root."""
        card = self.card or {}
        twins = [name for name, other in self.cards.items() if card.get("root") and other.get("root") == card["root"]]
        return [str(name) for name in (card.get("id"), card.get("root"), *twins) if name]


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


async def weights_of(transport: Transport, endpoint: Endpoint, listing: Listing, before: Weights | None) -> Weights:
    """All that tells these weights from others under the same name. `before` is what this server said last time."""
    card = listing.card or {}
    root = str(card.get("root") or "")
    loaded_file = ""
    if not root and (endpoint.provider == "vllm" or listing.server == "llamacpp"):
        loaded_file = await _llama_cpp_file(transport)
    path = loaded_file or root
    is_path = bool(path) and await asyncio.to_thread(_is_path, path)
    loaded_at = await _start_time(transport) if is_path and root else None
    if before and before.loaded_at is not None:
        if loaded_at is None:
            raise RetryableError(RetryReason.SERVER, "the server no longer says when it started")
        if loaded_at == before.loaded_at and not card.get("parent"):
            return before  # The same process holds the same weights, whatever has become of their folder.
    if before and before.details and not (loaded_file or listing.is_ollamas or root):
        raise RetryableError(RetryReason.SERVER, "the server no longer names its weights")
    weights = Weights(await asyncio.to_thread(_name, endpoint, listing), loaded_at=loaded_at)
    if listing.is_ollamas:
        return replace(weights, details=f"changed at {card.get('created')}")
    if not is_path:
        return weights
    return await asyncio.to_thread(_at_path, weights, path, is_root=not loaded_file)


def _at_path(weights: Weights, path: str, is_root: bool) -> Weights:
    """A path names the weights only as far as the server holds what lies there now."""
    details = "" if is_root else with_fingerprint(path)
    changed_at = last_change(path)
    if changed_at is None:  # It is on another machine.
        return replace(weights, details=details)
    if weights.loaded_at is not None and changed_at > weights.loaded_at:
        raise HelmFlamesError(
            f"{path} has changed since its server started, so the server holds other weights than the folder. "
            "Restart it."
        )
    return replace(weights, details=details, folder=path)


def _is_path(name: str) -> bool:
    """A hub name is none: the same name is served after the hub's copy has changed."""
    return bool(_PATH_START.match(name)) or last_change(name) is not None


async def _llama_cpp_file(transport: Transport) -> str:
    try:
        return str(loads(await transport.get_beside_api("/props") or b"{}").get("model_path") or "")
    except (ValueError, AttributeError):
        return ""


async def _start_time(transport: Transport) -> float | None:
    """vLLM states it among its metrics, except with several API server processes."""
    found = _START_TIME.search(await transport.get_beside_api("/metrics") or b"")
    return float(found[1]) if found else None


def _name(endpoint: Endpoint, listing: Listing) -> str:
    """It may read the weights' folder, which takes a while. The recipe is part of the journal's format."""
    card = listing.card or {}
    base_model = listing.cards.get(card.get("parent", ""), {})  # A LoRA adapter has one.
    roots = [str(each["root"]) for each in (base_model, card) if each.get("root")]
    parts = [with_fingerprint(root) for root in roots]
    if card.get("id", endpoint.model) != endpoint.model:  # The name is an alias.
        parts.append(card["id"])
    if not endpoint.name.endswith(f"/{endpoint.model}"):  # A deployment gave the model another name.
        parts.append(endpoint.model)
    if not roots and endpoint.base_url and endpoint.provider != "vllm":
        # With no word on the weights, another host may well have others.
        address = urlsplit(printable_url(endpoint.base_url))
        parts.append(short(digest([address.hostname, address.path])))
    if endpoint.extra_body:
        parts.append(short(digest(dict(endpoint.extra_body))))
    return "+".join(parts)
