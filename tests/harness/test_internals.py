"""What helm_flames/harness/internals.py assumes about HELM. A failure here names the part that HELM has changed."""

import ast
import inspect
import sys
from importlib import import_module, metadata
from pathlib import Path

import pytest
import yaml
from helm.benchmark import model_deployment_registry as registry
from helm.benchmark import run as helm_run
from helm.benchmark.executor import ExecutionSpec
from helm.benchmark.runner import Runner
from helm.common.authentication import Authentication
from helm.common.cache_backend_config import SqliteCacheBackendConfig

from helm_flames.harness import internals, specs
from tests.support.runs import ROOT, store_run


def changed(part):
    return f"HELM {metadata.version('crfm-helm')} has changed {part}. Bring harness/internals.py up to date."


@pytest.mark.parametrize(
    ("module", "name", "parameters"),
    [
        ("helm.benchmark.runner", "Runner.run_all", ["self", "run_specs"]),
        ("helm.benchmark.runner", "Runner.run_one", ["self", "run_spec"]),
        ("helm.benchmark.runner", "Runner._get_run_path", ["self", "run_spec"]),
        ("helm.benchmark.runner", "Runner._is_run_completed", ["self", "run_path"]),
        ("helm.clients.auto_client", "AutoClient.__init__", ["self", "credentials", "file_storage_path", "cache_backend_config"]),
        ("helm.clients.auto_client", "AutoClient._get_client", ["self", "model_deployment_name"]),
        ("helm.benchmark.presentation.summarize", "Summarizer.read_run", ["self", "run_path"]),
        ("helm.benchmark.presentation.summarize", "Summarizer.run_pipeline", ["self", "skip_completed"]),
        (
            "helm.benchmark.presentation.summarize",
            "Summarizer.__init__",
            ["self", "release", "suites", "suite", "schema_path", "output_path", "verbose", "num_threads", "allow_unknown_models"],
        ),
    ],
)  # fmt: skip
def test_a_method_is_there_and_needs_the_arguments_that_we_give(module, name, parameters):
    owner, method = name.split(".")
    found = getattr(getattr(import_module(module), owner, None), method, None)
    assert found, changed(name)
    needed = [each.name for each in inspect.signature(found).parameters.values() if each.default is each.empty]
    assert needed == parameters, changed(f"the arguments of {name}")


def make_runner(cache=None, dry_run=False, skip_completed=False):
    execution = ExecutionSpec(None, Authentication(""), "env", 1, dry_run, sqlite_cache_backend_config=cache)
    return Runner(execution, "benchmark_output", "default", False, False, False, skip_completed, False)


def test_the_runner_keeps_helm_runs_flags():
    try:
        plain = internals.settings_of(make_runner())
        dry = internals.settings_of(make_runner(SqliteCacheBackendConfig("."), dry_run=True))
    except AttributeError as error:
        pytest.fail(changed(f"the attributes of Runner ({error})"))
    assert plain == internals.RunnerSettings(local_path=Path("env"), uses_cache=False), changed("Runner's settings")
    assert (dry.uses_cache, dry.sends_requests) == (True, False), changed("Runner's settings")


def test_the_runner_says_where_a_run_goes_and_whether_it_is_done():
    folder = store_run("over_refusal", 0)
    spec = type("Spec", (), {"name": folder.name})
    assert internals.suite_folder(make_runner()) == folder.parent, changed("Runner.runs_path")
    assert internals.run_folder(make_runner(), spec) == folder, changed("Runner._get_run_path")
    skipped = [internals.would_skip(make_runner(skip_completed=flag), spec) for flag in (True, False)]
    assert skipped == [True, False], changed("Runner._is_run_completed")


def test_helm_run_hands_its_specs_to_run_all_which_calls_run_one():
    assert ".run_all(run_specs)" in inspect.getsource(helm_run.run_benchmarking), changed(
        "how helm-run starts its runs"
    )
    assert "self.run_one(run_spec)" in inspect.getsource(inspect.unwrap(Runner.run_all)), changed("Runner.run_all")


def test_helm_runs_defaults_and_its_flag_for_models(monkeypatch):
    line = ["--run-entries", "a", "--models-to-run", "b/c", "d/e", "-m", "1", "--mongo-uri", ""]
    monkeypatch.setattr(sys, "argv", ["helm-run", *line])
    parsed, ours = helm_run.build_parser().parse_args(line), internals.RunnerSettings()
    assert internals.models_to_run() == parsed.models_to_run == ["b/c", "d/e"], changed("--models-to-run")
    assert (Path(parsed.output_path), Path(parsed.local_path)) == (ours.output_path, ours.local_path), changed(
        "defaults"
    )


def test_an_alias_is_found_by_its_name_and_is_no_models_default(monkeypatch):
    for name in ("DEPLOYMENT_NAME_TO_MODEL_DEPLOYMENT", "ALL_MODEL_DEPLOYMENTS"):
        assert hasattr(registry, name), changed(name)
        monkeypatch.setattr(registry, name, type(getattr(registry, name))())
    alias = registry.ModelDeployment("helm-flames/a/b", registry.ClientSpec("x"), "a/b")
    internals.add_alias(alias)
    assert registry.get_model_deployment(alias.name) is alias, changed("how deployments are looked up")
    assert internals.registered_deployments() == [], changed("ALL_MODEL_DEPLOYMENTS")


def test_the_plugins_own_deployments_do_not_pass_for_helms_configuration(monkeypatch):
    """`doctor` loads the plugin, which registers a project's models, and must still read HELM's files."""
    ours = registry.ModelDeployment("acme/support", registry.ClientSpec("helm_flames.Client"))
    helms = registry.ModelDeployment("a/b", registry.ClientSpec("helm.clients.x.XClient"))
    monkeypatch.setattr(registry, "ALL_MODEL_DEPLOYMENTS", [ours])
    assert internals.registered_deployments() == []
    monkeypatch.setattr(registry, "ALL_MODEL_DEPLOYMENTS", [helms, ours])
    assert internals.registered_deployments() == [helms, ours]


def test_the_stock_clients_are_in_helms_list_of_deployments():
    assert internals.builtin_deployments_file().is_file(), changed("where model_deployments.yaml lies")
    listed = yaml.load(internals.builtin_deployments_file().read_bytes(), yaml.CSafeLoader)["model_deployments"]
    classes = {each["client_spec"]["class_name"].rpartition(".")[2] for each in listed}
    assert set(internals.STOCK_CLIENTS) <= classes, changed("the names of its OpenAI and Anthropic clients")


@pytest.mark.parametrize(
    ("client", "words", "recognised"),
    [
        ("openai_responses_client", "Received refusal from OpenAI API: ", internals.REFUSAL_PREFIX.__eq__),
        ("anthropic_client", "Anthropic response has empty content", internals.EMPTY_WORDS.search),
        (
            "anthropic_client",
            "Anthropic response has non-text content: {",
            lambda words: internals._QUOTED_REPLY.fullmatch(words + "}"),
        ),
        ("google_genai_client", "No candidates in response", internals.EMPTY_WORDS.search),
        ("vertexai_client", "Content blocked", internals.BLOCK_WORDS.search),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_client_words_its_errors_as_we_read_them(client, words, recognised):
    source = (Path(helm_run.__file__).parents[1] / "clients" / f"{client}.py").read_text(encoding="utf-8")
    assert words in source, changed(f"the errors of {client}")
    assert recognised(words)


@pytest.mark.parametrize("client", ["openai_client", "openai_responses_client", "anthropic_client"])
def test_a_providers_own_reply_passes_through_the_clients_cache(client):
    source = (Path(helm_run.__file__).parents[1] / "clients" / f"{client}.py").read_text(encoding="utf-8")
    assert "self.cache.get(cache_key, " in source, changed(f"how {client} uses its cache")


def test_the_runner_can_be_told_to_write_elsewhere():
    runner, spec = make_runner(), type("Spec", (), {"name": "run"})
    with internals.writing_to(runner, Path("draft")):
        assert internals.run_folder(runner, spec) == Path("draft/run"), changed("Runner.runs_path")


def test_no_other_file_touches_a_private_name_or_the_call_stack():
    registries = {"ALL_MODEL_DEPLOYMENTS", "DEPLOYMENT_NAME_TO_MODEL_DEPLOYMENT", "execution_spec", "currentframe"}
    touching = set()
    for path in (ROOT / "helm_flames/harness").glob("*.py"):
        tree = ast.parse(path.read_bytes())
        used = {
            node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
        }
        used |= {node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
        own = {
            node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        own |= {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
        if any(name in registries or (name.startswith("_") and not name.endswith("__")) for name in used - own):
            touching.add(path.name)
    assert touching == {"internals.py"}


@pytest.mark.parametrize(
    "path", [specs.SCENARIO, specs.ANNOTATOR_CLASS, specs.METRIC, "helm_flames.Client", "helm_flames.Runner"]
)
def test_the_class_paths_that_users_have_stored_still_import(path):
    stored = (ROOT / "tests/formats/1/output/runs/default/flames/run_spec.json").read_text(encoding="utf-8")
    module, _, name = path.rpartition(".")
    assert inspect.isclass(getattr(import_module(module), name))
    assert module == "helm_flames" or f'"{path}"' in stored
