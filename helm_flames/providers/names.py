"""From a model's name to the backends that reach it.

Each provider's module is imported only when a name asks for it, since some take seconds to load.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from helm_flames.errors import HelmFlamesError
from helm_flames.providers.app_kinds import HttpApp, PythonApp
from helm_flames.providers.base import Backend
from helm_flames.providers.deployment import Deployment
from helm_flames.providers.remote.endpoint import Endpoint, api_root

NO_KEY = "none"
"""The SDKs insist on a key, even for a server that checks none."""
_DEFAULT_VLLM_URL = "localhost:8000"


@dataclass(frozen=True)
class _Target:
    """A deployment, and the other places where its key and its server's URL may be set."""

    deployment: Deployment
    credentials: Mapping[str, Any]
    given_url: str | None

    @property
    def url(self) -> str | None:
        provider = self.deployment.provider
        elsewhere = self.credentials.get(f"{provider}BaseUrl") or os.environ.get(f"{provider.upper()}_BASE_URL")
        return self.given_url or self.deployment.base_url or elsewhere or None

    @property
    def key(self) -> str:
        """Empty if there is none."""
        deployment = self.deployment
        name = deployment.served_name if deployment.uses_providers_key else deployment.name
        return deployment.api_key or find_key(name, self.credentials)

    def required_key(self) -> str:
        if self.key or self.deployment.base_url:  # A gateway may take its key in a header of its own.
            return self.key or NO_KEY
        provider = self.deployment.provider
        raise HelmFlamesError(
            f"{self.deployment.name} needs a key: set {provider.upper()}_API_KEY, or {provider}ApiKey in HELM's "
            "credentials.conf."
        )

    def endpoint(self, url: str | None, key: str, organization: str | None = None) -> Endpoint:
        deployment = self.deployment
        return Endpoint(
            name=deployment.name,
            provider=deployment.provider,
            model=deployment.model,
            base_url=url,
            api_key=key,
            organization=organization,
            gateway=deployment.gateway,
            answers_as=deployment.answers_as,
            trial=deployment.canary(),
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
    from helm_flames.providers.remote.openai_chat import OpenAIBackend

    listed = (target.url or _DEFAULT_VLLM_URL).split(",")
    urls = dict.fromkeys(api_root(url) for url in listed if url.strip())
    return [OpenAIBackend(target.endpoint(url, target.key or NO_KEY)) for url in urls]


def _openai(target: _Target) -> list[Backend]:
    from helm_flames.providers.remote.openai_chat import OpenAIBackend
    from helm_flames.providers.remote.openai_responses import ResponsesBackend
    from helm_flames.providers.reply_shapes import RESPONSES_API_MODELS

    endpoint = target.endpoint(target.url, target.required_key(), target.credentials.get("openaiOrgId"))
    if RESPONSES_API_MODELS.match(endpoint.model):
        return [ResponsesBackend(endpoint)]
    return [OpenAIBackend(endpoint)]


def _anthropic(target: _Target) -> list[Backend]:
    from helm_flames.providers.remote.anthropic_messages import AnthropicBackend

    token = os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip()
    if token and not target.key:
        return [AnthropicBackend(target.endpoint(target.url, token), bearer=True)]
    return [AnthropicBackend(target.endpoint(target.url, target.required_key()))]


def _local(target: _Target) -> list[Backend]:
    from helm_flames.providers.local.backend import LocalBackend

    return [LocalBackend(target.deployment.model)]


_PROVIDERS: dict[str, Callable[[_Target], list[Backend]]] = {
    "vllm": _vllm,
    "openai": _openai,
    "anthropic": _anthropic,
    "local": _local,
}
PROVIDERS = tuple(_PROVIDERS)
PREFIXES = tuple(f"{provider}/" for provider in _PROVIDERS)
SERVED = tuple(prefix for prefix in PREFIXES if prefix != "local/")
"""The prefixes of models behind a server, whose weights this process never loads."""
SELF_HOSTED = ("vllm/", "local/")
"""The prefixes of models that run on the user's own machines, which have no list price and which HELM does not list."""


def bare_deployment(name: str) -> Deployment:
    """The model, without any settings, that a name which starts with one of `PREFIXES` stands for."""
    provider, _, model = name.partition("/")
    if not model:
        raise HelmFlamesError(f"'{name}' names no model. Write it like {provider}/<model>.")
    return Deployment(name, provider, model)


def backends_for(deployment: Deployment, credentials: Mapping[str, Any], url: str | None = None) -> list[Backend]:
    """`credentials` is HELM's credentials.conf, and `url` that of a server which this process started."""
    if isinstance(deployment.app, HttpApp):
        from helm_flames.providers.apps.http import HttpBackend

        return [HttpBackend(deployment, deployment.app)]
    if isinstance(deployment.app, PythonApp):
        from helm_flames.providers.apps.function import FunctionBackend

        return [FunctionBackend(deployment, deployment.app)]
    return _PROVIDERS[deployment.provider](_Target(deployment, credentials, url))
