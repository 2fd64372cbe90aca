"""Every use of a part of HELM that HELM does not offer to plugins.

tests/harness/test_internals.py checks each against the installed HELM, and names the one that has changed.
"""

from __future__ import annotations

import argparse
import ast
import functools
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helm.benchmark import model_deployment_registry as registry
from helm.benchmark.model_deployment_registry import ModelDeployment

if TYPE_CHECKING:  # These are slow to import, and `helm-flames run` sends its first request without them.
    from helm.benchmark.run_spec import RunSpec
    from helm.benchmark.runner import Runner

# The runner.


@dataclass(frozen=True)
class RunnerSettings:
    """What helm-run's flags told its runner. The defaults are helm-run's own."""

    output_path: Path = Path("benchmark_output")
    local_path: Path = Path("prod_env")
    uses_cache: bool = True
    uses_helm_server: bool = False
    sends_requests: bool = True
    suite: str = "default"


def settings_of(runner: Runner) -> RunnerSettings:
    execution = runner.executor.execution_spec
    return RunnerSettings(
        output_path=Path(runner.output_path),
        local_path=Path(execution.local_path or RunnerSettings.local_path),
        uses_cache=bool(execution.sqlite_cache_backend_config or execution.mongo_cache_backend_config),
        uses_helm_server=bool(execution.url),
        sends_requests=not (runner.dry_run or runner.skip_instances or runner.cache_instances_only),
        suite=suite_folder(runner).name,
    )


def suite_folder(runner: Runner) -> Path:
    return Path(runner.runs_path)


def run_folder(runner: Runner, spec: RunSpec) -> Path:
    return Path(runner._get_run_path(spec))


@contextmanager
def writing_to(runner: Runner, folder: Path) -> Iterator[None]:
    """Has the runner take another folder for its suite's."""
    suite, runner.runs_path = runner.runs_path, str(folder)
    try:
        yield
    finally:
        runner.runs_path = suite


def would_skip(runner: Runner, spec: RunSpec) -> bool:
    """Whether --skip-completed-runs applies to a run."""
    return bool(runner.skip_completed_runs and runner._is_run_completed(runner._get_run_path(spec)))


def intercept_runner(
    before_all: Callable[[Runner, Sequence[RunSpec]], list[RunSpec]],
    around_one: Callable[[Runner, RunSpec, Callable[[RunSpec], object]], None],
) -> None:
    """Has HELM's runner run the specs that `before_all` returns, and leave it to `around_one` to start each.

    HELM tells a plugin nothing of helm-run's flags, and fills in a spec's model after the plugin has returned it.
    The runner is the first thing that knows both, and it has sent no request yet. Its subclasses are covered too,
    such as the one that hands runs to Slurm. Ours calls `before_all` itself, for the runs that it leaves to HELM.
    """
    from helm.benchmark.runner import Runner

    def intercept(runner_class: type[Runner]) -> None:
        if runner_class.__module__.startswith("helm_flames."):
            return
        if run_all := vars(runner_class).get("run_all"):

            @functools.wraps(run_all)
            def intercepted_run_all(self: Runner, run_specs: list[RunSpec]) -> Any:
                return run_all(self, before_all(self, run_specs))

            runner_class.run_all = intercepted_run_all
        if run_one := vars(runner_class).get("run_one"):

            @functools.wraps(run_one)
            def intercepted_run_one(self: Runner, run_spec: RunSpec) -> None:
                around_one(self, run_spec, functools.partial(run_one, self))

            runner_class.run_one = intercepted_run_one
        for subclass in runner_class.__subclasses__():
            intercept(subclass)

    intercept(Runner)
    Runner.__init_subclass__ = classmethod(intercept)  # helm-run imports --runner-class-name after its plugins.


def is_helm_run() -> bool:
    """Whether this process is that command, and not a program that uses HELM."""
    return Path(sys.argv[0]).stem == "helm-run" or sys.argv[0] == str(resources.files("helm.benchmark") / "run.py")


def models_to_run() -> list[str]:
    """The values of --models-to-run on this process's command line. It is the one flag that the runner never learns."""
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--models-to-run", nargs="*", default=[])
    known, _ = parser.parse_known_args(sys.argv[1:])
    return list(known.models_to_run)


# Deployments.


def registered_deployments() -> Sequence[ModelDeployment]:
    """Empty until HELM's configuration has been loaded, which helm-run does and `helm-flames run` avoids.

    Those that this plugin registers as it loads are no sign of that.
    """
    deployments = list(registry.ALL_MODEL_DEPLOYMENTS)
    if all(each.client_spec.class_name.startswith("helm_flames.") for each in deployments):
        return []
    return deployments


def add_alias(deployment: ModelDeployment) -> None:
    """Makes a deployment known by its name. Registering it would also make it its model's default."""
    registry.DEPLOYMENT_NAME_TO_MODEL_DEPLOYMENT[deployment.name] = deployment


def builtin_deployments_file() -> Path:
    return Path(str(resources.files("helm.config"))) / "model_deployments.yaml"


# Clients.

STOCK_CLIENTS = ("OpenAIClient", "OpenAIResponseClient", "AnthropicMessagesClient")
"""The classes that reach OpenAI and Anthropic themselves. Our own providers take their place."""

# HELM's clients flatten what became of a request into the text of an error.
REFUSAL_PREFIX = "Received refusal from OpenAI API: "
EMPTY_WORDS = re.compile(r"(?i)empty (content|response)|No (candidates|content)")
BLOCK_WORDS = re.compile(
    r"(?i)\b(content|prompt|output) (is |was )?blocked|content violates|violates .* content policy"
)
_QUOTED_REPLY = re.compile(r"(?s)Anthropic response has (?:empty|non-text) content: (\{.*\})")


def bare_client(deployment: str, credentials: Mapping[str, Any], local_path: Path) -> Any:
    """A deployment's client without HELM's cache, and without the retries that AutoClient would add to ours."""
    from helm.clients.auto_client import AutoClient
    from helm.common.cache_backend_config import BlackHoleCacheBackendConfig

    return AutoClient(credentials, str(local_path / "cache"), BlackHoleCacheBackendConfig())._get_client(deployment)


class RawReplies:
    """Stands in for a client's cache, through which the provider's own reply passes.

    HELM's result leaves out the reply's usage, and often why it ended.
    """

    def __init__(self, client: Any) -> None:
        self._in_thread = threading.local()
        if getattr(client, "cache", None) is not None:
            client.cache = self

    def get(self, _key: object, compute: Callable[[], Any]) -> tuple[Any, bool]:
        try:
            self._in_thread.reply = compute()
        except Exception as error:
            if quoted := _QUOTED_REPLY.fullmatch(str(error)):
                with suppress(ValueError, SyntaxError):
                    self._in_thread.reply = ast.literal_eval(quoted[1])
            raise
        return self._in_thread.reply, False

    def take(self) -> Any:
        """The reply to this thread's last request, or None."""
        return vars(self._in_thread).pop("reply", None)


# helm-summarize.

_SUMMARY_THREADS = 2


def summarize(suite: str, output_path: Path, schema_path: Path, rewrite: Callable[[str, RunSpec], RunSpec]) -> None:
    """Runs helm-summarize, which sees each run's spec as `rewrite` returns it for that folder's name."""
    from helm.benchmark.presentation.summarize import Summarizer

    class RewritingSummarizer(Summarizer):
        def read_run(self, run_path: str) -> Any:
            run = super().read_run(run_path)
            return replace(run, run_spec=rewrite(Path(run_path).name, run.run_spec))

    summarizer = RewritingSummarizer(
        release=None,
        suites=None,
        suite=suite,
        schema_path=str(schema_path),
        output_path=str(output_path),
        verbose=False,
        num_threads=_SUMMARY_THREADS,
        allow_unknown_models=True,
    )
    summarizer.run_pipeline(skip_completed=False)


# helm-server.


def viewer_folder() -> Path:
    return Path(str(resources.files("helm.benchmark.static_build").joinpath("index.html"))).parent


def viewer_settings(data_address: str, suite: str) -> dict[str, str]:
    """What the viewer reads from its config.js."""
    return {"BENCHMARK_OUTPUT_BASE_URL": data_address, "SUITE": suite, "PROJECT_ID": "lite"}
