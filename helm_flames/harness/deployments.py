"""Finds the backends for a model's name, taking HELM's deployments and credentials into account."""

import contextlib
import io
import logging
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import cattrs
import yaml
from helm.benchmark.model_deployment_registry import ModelDeployment, ModelDeployments, get_model_deployment
from helm.common.general import get_credentials

from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError
from helm_flames.files import FAST_YAML
from helm_flames.harness import internals
from helm_flames.project.file import Project
from helm_flames.providers.base import Backend
from helm_flames.providers.deployment import FindDeployment
from helm_flames.providers.names import NO_KEY, PREFIXES, SELF_HOSTED, backends_for, bare_deployment, find_key
from helm_flames.providers.remote.endpoint import Endpoint
from helm_flames.scheduling.session import Session, Settings, exam_mode, journal_path

CLIENT = "helm_flames.Client"
_CLIENT_ARGUMENTS = {"base_url", "model", "api_key", "extra_body", "answers_as"}
_LARGEST_FILE_MB = 16


def open_session(settings: Settings, local_path: Path) -> Session:
    return Session(settings, partial(connect, local_path, settings.find_deployment))


def session_settings(runner: internals.RunnerSettings, project: Project) -> Settings:
    """Under helm-run, the journal takes the place of HELM's cache, and --disable-cache switches it off."""
    journal = journal_path(runner.output_path) if runner.uses_cache else None
    return Settings(
        journal,
        suite=runner.suite,
        find_deployment=project.deployment,
        exam=exam_mode(),
        output_path=runner.output_path,
    )


def uses_our_client(deployment: ModelDeployment) -> bool:
    return bool(deployment.client_spec.class_name.startswith("helm_flames."))


def connect(local_path: Path, find_deployment: FindDeployment, name: str, url: str | None) -> list[Backend]:
    """Our own providers answer for a name wherever they can, and HELM's own client otherwise."""
    credentials = _credentials(local_path)
    if in_project := find_deployment(name):
        return backends_for(in_project, credentials, url)
    deployment = None if url else _listed_deployment(name, local_path)
    if deployment and uses_our_client(deployment):
        return [_compatible_backend(name, deployment, credentials)]
    if name.startswith(PREFIXES) and (deployment is None or _is_stock(deployment, name)):
        return backends_for(bare_deployment(name), credentials, url)
    from helm_flames.harness.helm_backend import HelmBackend

    _register_configs(local_path)
    try:
        return [HelmBackend(deployment or get_model_deployment(name), credentials, local_path)]
    except ValueError:
        raise HelmFlamesError(
            f"Unknown model '{name}'. Start its name with {', '.join(PREFIXES)}, or name a HELM deployment or a "
            "model of helm-flames.yaml."
        ) from None


def _is_stock(deployment: ModelDeployment, name: str) -> bool:
    """Whether a deployment says no more than its name does."""
    client = deployment.client_spec
    return bool(deployment.name == name and client.class_name.endswith(internals.STOCK_CLIENTS) and not client.args)


def _listed_deployment(name: str, local_path: Path) -> ModelDeployment | None:
    """The one that HELM would choose: a model's last that is not deprecated, or else the last of that very name."""
    deployments = internals.registered_deployments() or _read_deployments(name, local_path)
    of_model = [each for each in deployments if each.model_name == name]
    current = [each for each in of_model if not each.deprecated]
    candidates = current or of_model or [each for each in deployments if each.name == name]
    return candidates[-1] if candidates else None


def _read_deployments(name: str, local_path: Path) -> list[ModelDeployment]:
    """Reading HELM's files directly takes a tenth of the time of registering them."""
    users = _deployments_in(local_path / "model_deployments.yaml")
    if name.startswith(SELF_HOSTED):
        return users
    return [*_builtin_deployments(), *users]


@cache
def _builtin_deployments() -> tuple[ModelDeployment, ...]:
    return tuple(_deployments_in(internals.builtin_deployments_file()))


def _deployments_in(path: Path) -> list[ModelDeployment]:
    if not path.is_file():
        return []
    try:
        raw = yaml.load(read_text(path, _LARGEST_FILE_MB), FAST_YAML)
        return list(cattrs.structure(raw, ModelDeployments).model_deployments)
    except (yaml.YAMLError, cattrs.BaseValidationError, TypeError) as error:
        raise HelmFlamesError(f"{path} is not a valid list of model deployments: {error}") from error


def _credentials(local_path: Path) -> Mapping[str, Any]:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            credentials = dict(get_credentials(str(local_path)))
        # pyhocon's `get` raises for a missing key, and it keeps the quotes of a key that has a dot.
        by_deployment = dict(credentials.get("deployments", {}))
        return credentials | {"deployments": {name.strip('"'): key for name, key in by_deployment.items()}}
    except Exception as error:  # The parser's message would quote the line, and so the key.
        raise HelmFlamesError(f"Cannot read {local_path / 'credentials.conf'} ({type(error).__name__}).") from None


def _register_configs(local_path: Path) -> None:
    """HELM's clients need all of its configuration. helm-run has loaded it already."""
    from helm.benchmark import config_registry

    if not internals.registered_deployments():
        logging.getLogger("helm").setLevel(logging.ERROR)
        with contextlib.redirect_stdout(io.StringIO()):
            config_registry.register_builtin_configs_from_helm_package()
            config_registry.register_configs_from_directory(str(local_path))


def _compatible_backend(name: str, deployment: ModelDeployment, credentials: Mapping[str, Any]) -> Backend:
    """For a deployment in model_deployments.yaml that names our client."""
    from helm_flames.providers.remote.openai_chat import OpenAIBackend

    arguments = deployment.client_spec.args
    host, _, model = deployment.name.partition("/")
    url = arguments.get("base_url") or credentials.get(f"{host}BaseUrl")
    if not url or arguments.keys() - _CLIENT_ARGUMENTS:
        raise HelmFlamesError(
            f"The deployment {deployment.name} needs base_url among its args, and may have model, api_key, "
            f"extra_body and answers_as. It has: {', '.join(arguments) or 'none'}."
        )
    endpoint = Endpoint(
        name=name,
        provider=name.partition("/")[0],
        model=str(arguments.get("model", model)),
        base_url=url,
        api_key=str(arguments.get("api_key") or find_key(deployment.name, credentials) or NO_KEY).strip(),
        listed=False,
        extra_body=arguments.get("extra_body", {}),
        answers_as=arguments.get("answers_as"),
    )
    return OpenAIBackend(endpoint)
