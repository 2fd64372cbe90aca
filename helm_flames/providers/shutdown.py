"""The dates on which a provider retires its models, as the cards in its list of models state them."""

import datetime
import logging
from collections.abc import Iterable

from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json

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
