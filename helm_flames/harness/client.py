"""This project's providers and scheduling, as a HELM client."""

from helm.clients.client import Client as HelmClient
from helm.common.request import Request as HelmRequest
from helm.common.request import RequestResult
from helm.proxy.retry import NonRetriableException

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.harness import invocation
from helm_flames.harness.bridge import shared_bridge
from helm_flames.harness.conversions import request_of, result_of
from helm_flames.harness.specs import typed_model
from helm_flames.providers.faults import failed_if_error_text
from helm_flames.running.responses import ask_tested_model
from helm_flames.scheduling.model import Model


class Client(HelmClient):
    """For model_deployments.yaml. Its arguments there are `base_url`, `model`, `api_key`, `extra_body` and
    `answers_as`."""

    def __init__(self, **_arguments: object) -> None:
        """The arguments are read from the deployment, where `helm-flames run` finds them too."""

    def make_request(self, request: HelmRequest) -> RequestResult:
        has_text = request.prompt or request.messages
        if not has_text or request.num_completions != 1 or request.echo_prompt or request.embedding:
            raise NonRetriableException("helm-flames' client takes a prompt or messages, and gives one completion.")
        try:
            bridge = shared_bridge()
            model = bridge.model(typed_model(request.model, request.model_deployment))
            response = bridge.wait(_answer(model, model.as_deployed(request_of(request))))
        except HelmFlamesError as error:
            raise NonRetriableException(str(error)) from None
        # Other scenarios take a failure that is not fatal for an empty answer, which some score as safe.
        return result_of(response, fatal=invocation.current.our_run is None)


async def _answer(model: Model, request: Request) -> Response:
    response = await ask_tested_model(model, request, invocation.current.run_name)
    if invocation.current.our_run is None:  # Another plugin's scenario has no judge that we could ask.
        response = failed_if_error_text(response)
        if response.error:
            model.forget([request])
    return response
