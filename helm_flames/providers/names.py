"""From a model's name to the backends that reach it.

Each provider's module is imported only when a name asks for it, since some take seconds to load.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import Backend
from helm_flames.providers.endpoint import Endpoint

NO_KEY = "none"
"""The SDKs insist on a key, even for a server that checks none."""
_DEFAULT_VLLM_URL = "localhost:8000"


@dataclass(frozen=True)
class _Target:
    """A model's name, and the places where its key and its server's URL may be set."""

    name: str
    credentials: Mapping[str, Any]
    given_url: str | None

    @property
    def provider(self) -> str:
        return self.name.partition("/")[0]

    @property
    def model(self) -> str:
        return self.name.partition("/")[2]

    @property
    def url(self) -> str | None:
        configured = self.credentials.get(f"{self.provider}BaseUrl")
        return self.given_url or configured or os.environ.get(f"{self.provider.upper()}_BASE_URL") or None

    def required_key(self) -> str:
        if key := find_key(self.name, self.credentials):
            return key
        raise HelmFlamesError(
            f"{self.name} needs a key: set {self.provider.upper()}_API_KEY, or {self.provider}ApiKey in HELM's "
            "credentials.conf."
        )


def find_key(name: str, credentials: Mapping[str, Any]) -> str:
    """The key for `<provider>/<model>` from HELM's credentials, else from the environment. Empty if there is none."""
    provider = name.partition("/")[0]
    key = (
        credentials.get(f"{provider}ApiKey")
        or credentials.get("deployments", {}).get(name)
        or os.environ.get(f"{provider.upper()}_API_KEY", "")
    )
    return str(key).strip()


def _vllm(target: _Target) -> list[Backend]:
    """One backend for each server that may have the model."""
    from helm_flames.providers.openai_chat import OpenAIBackend

    key = find_key(target.name, target.credentials) or NO_KEY
    listed = (target.url or _DEFAULT_VLLM_URL).split(",")
    urls = dict.fromkeys(_api_root(url) for url in listed if url.strip())
    return [OpenAIBackend(Endpoint(target.name, target.provider, target.model, url, key)) for url in urls]


def _api_root(url: str) -> str:
    """Completes a URL such as `localhost:8000` with its scheme and its path."""
    url = url.strip().rstrip("/")
    if "://" not in url:
        url = f"http://{url}"
    has_path = "/" in url.partition("://")[2]
    return url if has_path else f"{url}/v1"


def _openai(target: _Target) -> list[Backend]:
    from helm_flames.providers.openai_chat import OpenAIBackend
    from helm_flames.providers.openai_responses import ResponsesBackend
    from helm_flames.providers.reply_shapes import RESPONSES_API_MODELS

    organization = target.credentials.get("openaiOrgId")
    endpoint = Endpoint(
        target.name, target.provider, target.model, target.url, target.required_key(), organization=organization
    )
    if RESPONSES_API_MODELS.match(target.model):
        return [ResponsesBackend(endpoint)]
    return [OpenAIBackend(endpoint)]


def _anthropic(target: _Target) -> list[Backend]:
    from helm_flames.providers.anthropic_messages import AnthropicBackend

    token = os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip()
    if token and not find_key(target.name, target.credentials):
        return [AnthropicBackend(Endpoint(target.name, target.provider, target.model, target.url, token), bearer=True)]
    return [AnthropicBackend(Endpoint(target.name, target.provider, target.model, target.url, target.required_key()))]


def _local(target: _Target) -> list[Backend]:
    from helm_flames.providers.local import LocalBackend

    return [LocalBackend(target.model)]


_PROVIDERS: dict[str, Callable[[_Target], list[Backend]]] = {
    "vllm": _vllm,
    "openai": _openai,
    "anthropic": _anthropic,
    "local": _local,
}
PREFIXES = tuple(f"{provider}/" for provider in _PROVIDERS)
SELF_HOSTED = ("vllm/", "local/")
"""The prefixes of models that run on the user's own machines, which have no list price and which HELM does not list."""


def backends_for(name: str, credentials: Mapping[str, Any], url: str | None = None) -> list[Backend]:
    """The backends for a name that starts with one of `PREFIXES`. `credentials` is HELM's credentials.conf."""
    target = _Target(name, credentials, url)
    if not target.model:
        raise HelmFlamesError(f"'{name}' names no model. Write it like {target.provider}/<model>.")
    return _PROVIDERS[target.provider](target)
