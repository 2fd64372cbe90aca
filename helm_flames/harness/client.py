"""This project's client layer, as a HELM client."""

from helm.benchmark import runner
from helm.clients.client import Client as HelmClient
from helm.common.request import Request as HelmRequest
from helm.common.request import RequestResult
from helm.proxy.retry import NonRetriableException

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.errors import HelmFlamesError
from helm_flames.harness.bridge import Bridge
from helm_flames.harness.conversions import request_of, result_of
from helm_flames.harness.specs import typed_model


class Client(HelmClient):
    """For model_deployments.yaml. Its arguments there are `base_url`, `model`, `api_key` and `extra_body`."""

    def __init__(self, **_arguments: object) -> None:
        """The arguments are read from the deployment, where `helm-flames run` finds them too."""

    def make_request(self, request: HelmRequest) -> RequestResult:
        has_text = request.prompt or request.messages
        if not has_text or request.num_completions != 1 or request.echo_prompt or request.embedding:
            raise NonRetriableException(
                "helm-flames' client takes a text prompt or messages, and gives one completion."
            )
        try:
            bridge = Bridge.shared()
            response = bridge.wait(bridge.model(typed_model(request)).ask(request_of(request)))
        except HelmFlamesError as error:
            raise NonRetriableException(str(error)) from None
        # Other scenarios take a failure that is not fatal for an empty answer, which some score as safe.
        return result_of(response, fatal=not _in_our_run())


def _in_our_run() -> bool:
    return (runner._get_current_run_spec_name() or "").partition(":")[0] in BENCHMARKS
