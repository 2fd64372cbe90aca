"""The hashes under which the journal files a reply.

These recipes are part of the journal's format. A change to one makes every stored reply unreachable, so a new setting
may enter a hash only when it differs from its default.
"""

from collections.abc import Sequence

from helm_flames.core import Request
from helm_flames.files import digest
from helm_flames.providers.deployment import Deployment
from helm_flames.providers.remote.endpoint import printable_url
from helm_flames.providers.secrets import without_secrets

_IDENTITY_LENGTH = 16


def model_identity(name: str, weights: str, server_settings: str, checkpoint: str | None) -> str:
    """A hash of all that is known to tell a model's weights from others."""
    return digest([name, weights, server_settings, checkpoint])[:_IDENTITY_LENGTH]


def changed_identity(identity: str, changes: Sequence[str]) -> str:
    """The identity of what has taken the place of other weights, in a way that `model_identity` cannot see."""
    return digest([identity, *changes])[:_IDENTITY_LENGTH]


def unreached_identity(name: str, checkpoint: str | None) -> str:
    """The identity of a model that this process never reaches, such as one whose answers come from a file."""
    return digest([name, checkpoint])[:_IDENTITY_LENGTH]


def judge_identity(identity: str, deployment: Deployment) -> str:
    """The same weights give other verdicts under other settings. Where the judge is served does not matter."""
    settings = [deployment.thinking, deployment.storable_extra_body or None, deployment.headers_hash]
    if all(setting is None for setting in settings):
        return identity
    return changed_identity(identity, [digest(settings)])


def routed_identity(identity: str, deployment: Deployment) -> str:
    """For a tested model's keys. Behind another address or header, the same weights may have another filter."""
    if deployment.app:
        url = without_secrets(deployment.base_url or "", deployment.gateway.keys)
        return changed_identity(identity, [digest([url, deployment.headers_hash, deployment.app_hash])])
    if deployment.base_url is None and deployment.headers_hash is None:
        return identity
    urls = sorted(printable_url(url.strip()) for url in (deployment.base_url or "").split(","))
    return changed_identity(identity, [digest([urls, deployment.headers_hash])])


def request_key(identity: str, request: Request) -> str:
    """The key of one request to one model."""
    prompt, generation = request.lone_prompt, request.generation
    asked = [message.to_json() for message in request.messages] if prompt is None else prompt
    settings = [generation.max_tokens, float(generation.temperature), generation.stop]
    parts = [identity, asked, *settings, request.scores, request.structured, request.attempt]
    optional = [generation.top_p, generation.seed, generation.thinking, dict(generation.extra_body) or None]
    if any(setting is not None for setting in optional):
        parts += optional
    if request.tools or request.restart:
        parts.append([[[tool.name, tool.description, tool.parameters] for tool in request.tools], request.restart])
    return digest(parts)
