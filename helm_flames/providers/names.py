"""From a model's name to the backends that reach it."""

import os
from collections.abc import Mapping
from typing import Any

from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import Backend

PREFIXES = ("vllm/", "openai/", "anthropic/", "local/")


def backends_for(name: str, credentials: Mapping[str, Any], url: str | None = None) -> list[Backend]:
    """One backend, or for `vllm/` one for each server that may have the model. `credentials` is HELM's."""
    provider, _, model = name.partition("/")
    if not model:
        raise HelmFlamesError(f"'{name}' names no model. Write it like {provider}/<model>.")
    if provider == "local":
        from helm_flames.providers.local import LocalBackend

        return [LocalBackend(model)]

    from helm_flames.providers.anthropic_messages import AnthropicBackend
    from helm_flames.providers.http import Endpoint
    from helm_flames.providers.openai_chat import OpenAIBackend

    variable = f"{provider.upper()}_API_KEY"
    key = credentials.get(f"{provider}ApiKey") or credentials.get("deployments", {}).get(name)
    key = str(key or os.environ.get(variable, "")).strip()
    url = url or credentials.get(f"{provider}BaseUrl") or os.environ.get(f"{provider.upper()}_BASE_URL") or None
    if provider == "vllm":
        urls = dict.fromkeys(_api_root(each) for each in (url or "localhost:8000").split(",") if each.strip())
        return [OpenAIBackend(Endpoint(name, model, each, key or "none")) for each in urls]
    if provider == "anthropic" and not key and (token := os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip()):
        return [AnthropicBackend(Endpoint(name, model, url, token), bearer=True)]
    if not key:
        raise HelmFlamesError(f"{name} needs a key: set {variable}, or {provider}ApiKey in HELM's credentials.conf.")
    if provider == "anthropic":
        return [AnthropicBackend(Endpoint(name, model, url, key))]
    return [OpenAIBackend(Endpoint(name, model, url, key, organization=credentials.get("openaiOrgId")))]


def _api_root(url: str) -> str:
    url = url.strip().rstrip("/")
    url = url if "://" in url else f"http://{url}"
    return url if url.count("/") > 2 else f"{url}/v1"
