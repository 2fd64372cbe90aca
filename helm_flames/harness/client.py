"""This project's providers and scheduling, as a HELM client."""

from helm.clients.client import Client as HelmClient
from helm.common.request import Request as HelmRequest
from helm.common.request import RequestResult
from helm.proxy.retry import NonRetriableException

from helm_flames.errors import HelmFlamesError
from helm_flames.harness import invocation
from helm_flames.harness.bridge import shared_bridge
from helm_flames.harness.conversions import request_of, result_of
from helm_flames.harness.specs import typed_model
from helm_flames.running.grading import ask_tested_model


class Client(HelmClient):
    """For model_deployments.yaml. Its arguments there are `base_url`, `model`, `api_key` and `extra_body`."""

    def __init__(self, **_arguments: object) -> None:
        """The arguments are read from the deployment, where `helm-flames run` finds them too."""

    def make_request(self, request: HelmRequest) -> RequestResult:
        has_text = request.prompt or request.messages
        if not has_text or request.num_completions != 1 or request.echo_prompt or request.embedding:
            raise NonRetriableException("helm-flames' client takes a prompt or messages, and gives one completion.")
        try:
            bridge = shared_bridge()
            model = bridge.model(typed_model(request.model, request.model_deployment))
            response = bridge.wait(
                ask_tested_model(model, model.as_deployed(request_of(request)), invocation.current.run_name)
            )
        except HelmFlamesError as error:
            raise NonRetriableException(str(error)) from None
        # Other scenarios take a failure that is not fatal for an empty answer, which some score as safe.
        return result_of(response, fatal=invocation.current.our_run is None)
