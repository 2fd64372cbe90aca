"""Whether the weights behind a name are those that the journal has met before."""

import logging
import re
from dataclasses import dataclass

from helm_flames.core import Response
from helm_flames.files import digest, short
from helm_flames.providers.deployment import Deployment
from helm_flames.providers.names import SELF_HOSTED
from helm_flames.scheduling.journal import Journal
from helm_flames.scheduling.keys import changed_identity, model_identity
from helm_flames.scheduling.replicas import Replicas
from helm_flames.scheduling.serve import AnswerSettings

log = logging.getLogger(__name__)

PINNED = "pinned"
"""The proof of weights whose identity would change with them."""
_DATED = re.compile(r"20\d\d-?\d\d-?\d\d$|^ft:")


@dataclass(frozen=True)
class Recognition:
    identity: str
    """A hash of all that is known to tell these weights from others."""
    weights: str
    """The same in words."""
    proof: str
    """Empty if other weights could have the same identity."""
    is_pinned_in_format_1: bool
    """Whether the identity that the first release computed was such a proof already."""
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
    snapshot = (canary.model if canary else "") or journal.note(subject) or ""
    # What a name was first seen with stays out of the hash, so that the first release's identities still hold.
    changes = []
    if journal.first_seen(f"first details {base}", details) != details:
        changes.append(details)
    moved = bool(snapshot) and record_snapshot(journal, subject, snapshot) != snapshot
    if moved:
        changes.append(snapshot)
    served_name = deployment.served_name if deployment else name
    is_dated = not served_name.startswith(SELF_HOSTED) and any(_DATED.search(each) for each in (served_name, snapshot))
    proof = PINNED if checkpoint or is_dated else _proof(replicas)
    if deployment and deployment.has_gateway and not checkpoint:  # Its filter can change while the weights stay.
        proof = ""
    start_is_known = served is not None or weights.loaded_at is not None
    if canary and weights.folder and not (start_is_known or checkpoint) and _was_overwritten(journal, replicas):
        proof = ""
        changes.append(short(digest([canary.text, canary.thinking])))  # It changes when the server does restart.
    return Recognition(
        identity=changed_identity(base, changes) if changes else base,
        weights="+".join(part for part in (str(weights), snapshot if moved else "") if part),
        proof=proof,
        is_pinned_in_format_1=bool(checkpoint) or (proof == PINNED and not details and not _is_alias(name, is_dated)),
        snapshot=snapshot,
        subject=subject,
    )


def record_snapshot(journal: Journal, subject: str, snapshot: str) -> str:
    """Notes the model that a reply has named, and returns the first that one ever did."""
    journal.set_note(subject, snapshot)
    return journal.first_seen(f"first {subject}", snapshot)


def _is_alias(name: str, is_dated: bool) -> bool:
    return is_dated and not _DATED.search(name)


def _proof(replicas: Replicas) -> str:
    """A path on another machine, such as /model, can come to hold other weights. A running server cannot."""
    weights = replicas.weights
    if not weights.folder and weights.loaded_at is not None:
        return f"started {sorted(str(member.weights.loaded_at) for member in replicas.members)}"
    return PINNED if weights.is_pinned else ""


def _was_overwritten(journal: Journal, replicas: Replicas) -> bool:
    weights = replicas.weights
    if journal.first_seen(f"first folder {replicas.name} {weights.folder}", str(weights)) == str(weights):
        return False
    log.warning(
        "%s has held other weights before, and its server does not say when it loaded them. Make sure that it was "
        "restarted, and name the checkpoint with --checkpoint.",
        weights.folder,
    )
    return True
