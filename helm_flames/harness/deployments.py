"""Finds the backends for a model's name, taking HELM's deployments and credentials into account."""

import contextlib
import io
import logging
import os
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

import cattrs
import yaml
from helm.benchmark import config_registry
from helm.benchmark import model_deployment_registry as registry
from helm.common.general import get_credentials

from helm_flames.data.text import decode, read_bytes
from helm_flames.errors import HelmFlamesError
from helm_flames.harness.helm_backend import HelmBackend
from helm_flames.providers.base import Backend
from helm_flames.providers.names import PREFIXES, backends_for
from helm_flames.taxonomy import FAST_YAML

CLIENT = "helm_flames.Client"
_STOCK_CLIENTS = ("OpenAIClient", "OpenAIResponseClient", "AnthropicMessagesClient")
_CLIENT_ARGUMENTS = {"base_url", "model", "api_key", "extra_body"}


def is_ours(deployment: registry.ModelDeployment) -> bool:
    return bool(deployment.client_spec.class_name.startswith("helm_flames."))


def _listed_in(path: Path) -> list[registry.ModelDeployment]:
    if not path.is_file():
        return []
    try:
        raw = yaml.load(decode(read_bytes(path, 16), path), FAST_YAML)
        return list(cattrs.structure(raw, registry.ModelDeployments).model_deployments)
    except (yaml.YAMLError, cattrs.BaseValidationError, TypeError) as error:
        raise HelmFlamesError(f"{path} is not a valid list of model deployments: {error}") from error


def _listed(name: str, local_path: Path) -> registry.ModelDeployment | None:
    """The deployment that HELM would choose. Reads its files directly, which takes a tenth of registering them."""
    deployments = registry.ALL_MODEL_DEPLOYMENTS
    if not deployments:
        builtin = Path(str(resources.files("helm.config"))) / "model_deployments.yaml"
        deployments = [] if name.startswith(("vllm/", "local/")) else _listed_in(builtin)
        deployments = [*deployments, *_listed_in(local_path / "model_deployments.yaml")]
    of_model = sorted((each for each in deployments if each.model_name == name), key=lambda each: not each.deprecated)
    return next(reversed(of_model or [each for each in deployments if each.name == name]), None)


def _credentials(local_path: Path) -> Mapping[str, Any]:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return dict(get_credentials(str(local_path)))
    except Exception as error:  # The parser's message would quote the line, and so the key.
        raise HelmFlamesError(f"Cannot read {local_path / 'credentials.conf'} ({type(error).__name__}).") from None


def connect(local_path: Path, name: str, url: str | None = None) -> list[Backend]:
    credentials = _credentials(local_path)
    deployment = None if url else _listed(name, local_path)
    if deployment and is_ours(deployment):
        return [_compatible_backend(name, deployment, credentials)]
    stock = deployment is None or (
        deployment.name == name
        and deployment.client_spec.class_name.endswith(_STOCK_CLIENTS)
        and not deployment.client_spec.args
    )
    if stock and name.startswith(PREFIXES):
        return backends_for(name, credentials, url)
    _register_configs(local_path)
    try:
        deployment = deployment or registry.get_model_deployment(name)
    except ValueError:
        raise HelmFlamesError(
            f"Unknown model '{name}'. Start its name with {', '.join(PREFIXES)}, or name a HELM deployment."
        ) from None
    return [HelmBackend(deployment, credentials, local_path)]


def _register_configs(local_path: Path) -> None:
    if not registry.ALL_MODEL_DEPLOYMENTS:
        logging.getLogger("helm").setLevel(logging.ERROR)
        with contextlib.redirect_stdout(io.StringIO()):
            config_registry.register_builtin_configs_from_helm_package()
            config_registry.register_configs_from_directory(str(local_path))


def _compatible_backend(name: str, deployment: registry.ModelDeployment, credentials: Mapping[str, Any]) -> Backend:
    """A deployment in model_deployments.yaml that names our client."""
    from helm_flames.providers.endpoint import Endpoint
    from helm_flames.providers.openai_chat import OpenAIBackend

    arguments, (host, _, model) = deployment.client_spec.args, deployment.name.partition("/")
    url = arguments.get("base_url") or credentials.get(f"{host}BaseUrl")
    if not url or arguments.keys() - _CLIENT_ARGUMENTS:
        raise HelmFlamesError(
            f"The deployment {deployment.name} needs base_url among its args, and may have model, api_key and "
            f"extra_body. It has: {', '.join(arguments) or 'none'}."
        )
    key = arguments.get("api_key") or credentials.get(f"{host}ApiKey")
    key = key or credentials.get("deployments", {}).get(deployment.name) or os.environ.get(f"{host.upper()}_API_KEY")
    model, extra = str(arguments.get("model", model)), arguments.get("extra_body", {})
    return OpenAIBackend(Endpoint(name, model, url, str(key or "none").strip(), listed=False, extra_body=extra))
