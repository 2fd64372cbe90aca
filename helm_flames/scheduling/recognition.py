"""Whether the weights behind a name are those that the journal has met before."""

import logging
import re
from dataclasses import dataclass

from helm_flames.core import Response
from helm_flames.providers.deployment import Deployment
from helm_flames.providers.names import SELF_HOSTED
from helm_flames.scheduling.journal import Journal
from helm_flames.scheduling.keys import changed_identity, model_identity
from helm_flames.scheduling.replicas import Replicas
from helm_flames.scheduling.serve import AnswerSettings

log = logging.getLogger(__name__)

_DATED = re.compile(r"20\d\d-?\d\d-?\d\d$|^ft:")


@dataclass(frozen=True)
class Recognition:
    identity: str
    """A hash of all that is known to tell these weights from others."""
    weights: str
    """The same in words."""
    is_pinned: bool
    """Whether other weights would have another identity. Neither a name nor a path shows that."""
    snapshot: str
    """The model that replies name, as last seen."""
    subject: str
    """Under which the journal notes that."""


def recognise(
    journal: Journal,
    replicas: Replicas,
    served: AnswerSettings | None,
    checkpoint: str | None,
    canary: Response | None,
    deployment: Deployment | None,
) -> Recognition:
    """`served` is given for a server that this process started, and `canary` if one was sent."""
    name, weights = replicas.name, replicas.weights
    base = model_identity(name, weights.name, served.arguments if served else "", checkpoint)
    details = "+".join(part for part in (weights.details, served.details if served else "") if part)
    subject = f"snapshot {base}"
    live_snapshot = canary.model if canary else ""
    snapshot = live_snapshot or journal.note(subject) or ""
    # What a name was first seen with stays out of the hash, so that stored identities still hold.
    changes = []
    if journal.first_seen(f"first details {base}", details) != details:
        changes.append(details)
    moved = bool(snapshot) and record_snapshot(journal, subject, snapshot) != snapshot
    if moved:
        changes.append(snapshot)
    served_name = deployment.served_name if deployment else name
    is_dated = not served_name.startswith(SELF_HOSTED) and any(map(_DATED.search, (served_name, live_snapshot)))
    is_ours = weights.is_loaded_here or (served is not None and bool(weights.folder))
    has_gateway = deployment is not None and deployment.has_gateway  # Its filter can change while the weights stay.
    is_pinned = bool(checkpoint) or ((is_dated or is_ours) and not has_gateway)
    if canary and weights.folder and not (is_pinned or weights.loaded_at):
        _warn_if_overwritten(journal, replicas)
    return Recognition(
        identity=changed_identity(base, changes) if changes else base,
        weights="+".join(part for part in (str(weights), snapshot if moved else "") if part),
        is_pinned=is_pinned,
        snapshot=snapshot,
        subject=subject,
    )


def record_snapshot(journal: Journal, subject: str, snapshot: str) -> str:
    """Notes the model that a reply has named, and returns the first that one ever did."""
    journal.set_note(subject, snapshot)
    return journal.first_seen(f"first {subject}", snapshot)


def _warn_if_overwritten(journal: Journal, replicas: Replicas) -> None:
    weights = replicas.weights
    if journal.first_seen(f"first folder {replicas.name} {weights.folder}", str(weights)) != str(weights):
        log.warning(
            "%s has held other weights before, and its server does not say when it loaded them. Make sure that it was "
            "restarted, and name the checkpoint with --checkpoint.",
            weights.folder,
        )
