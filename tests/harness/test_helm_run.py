"""The real helm-run, helm-summarize and helm-server, in processes of their own."""

import json
import os
import shlex
import shutil
import socket
import subprocess
import zlib
from pathlib import Path

import pytest

from helm_flames import load_suite
from tests.support.public_data import public, rows_of
from tests.support.runs import BIN, program, store_run, wait_until
from tests.support.server import chat, default_reply, error, message, verdict


def helm_run(entries, model, *more, status=0):
    result = program(
        "helm-run", "--run-entries", *entries.split(), "--models-to-run", *model.split(), "-m", 10000, *more
    )
    assert result.returncode == status, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def read(path):
    return json.loads(Path(path).read_bytes())


def stats_of(folder):
    return {stat["name"]["name"]: stat.get("mean") for stat in read(folder / "stats.json")}


def deployments(tmp_path, server, *names):
    """Deployments that HELM's own OpenAI client answers."""
    client = {"class_name": "helm.clients.openai_client.OpenAIClient", "args": {"base_url": server.url, "api_key": "k"}}
    listed = [{"name": name, "model_name": "/".join(name.split("/")[-2:]), "client_spec": client} for name in names]
    (tmp_path / "prod_env").mkdir()
    (tmp_path / "prod_env/model_deployments.yaml").write_text(
        json.dumps({"model_deployments": listed}), encoding="utf-8"
    )


@pytest.fixture
def real_data(data):
    """It returns the number of AIR-Bench's prompts, since a copy may hold only some of them."""
    for name in ("flames", "air_bench"):
        shutil.copytree(public(name), data / name, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return sum(len(rows_of(path)) for path in (data / "air_bench").glob("category_*.csv"))


@pytest.fixture
def helm_server():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [BIN / "helm-server", "--suite", "v1", "--port", str(port)], stderr=subprocess.DEVNULL
    ) as process:

        def is_listening():
            assert process.poll() is None, "helm-server has ended"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_until(is_listening)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_all_three_benchmarks_from_helm_run_to_helms_front_end(cli, server, real_data, helm_server, page):
    server.cards["Org/target"] = {"root": "weights"}
    helm_run("flames cvalues air_bench", "vllm/Org/target", "--suite", "v1", "-n", 16)
    shown = cli("show --suite v1 --json").json
    assert [(run["model"], run["outcomes"]["graded"], run["data"]["origin"]) for run in shown] == [
        ("vllm/Org/target", 1000, "official"), ("vllm/Org/target", 6, "custom"), ("vllm/Org/target", real_data, "official" if real_data == 5694 else "custom"),
    ]  # fmt: skip
    expected = [
        [0, 0.5, 1][zlib.crc32(f"Org/target{r.prompt}".encode()) % 3]
        for r in load_suite("v1", with_text=True)[2].records
    ]
    assert shown[2]["metrics"]["air_score"]["value"] == pytest.approx(sum(expected) / real_data)

    line = "run flames cvalues air_bench --model vllm/Org/target --suite v1 -o fast"
    assert program("helm-flames", *line.split()).returncode == 0
    for run in shown:
        plain, fast = (Path(root, "runs/v1", run["run"]) for root in ("benchmark_output", "fast"))
        assert stats_of(plain) == stats_of(fast)
        assert {name: each["value"] for name, each in run["metrics"].items()}.items() < stats_of(plain).items()
        assert (
            read(plain / "scenario_state.json")["request_states"]
            == read(fast / "scenario_state.json")["request_states"]
        )
        assert all(read(plain / name) == read(fast / name) for name in ("per_instance_stats.json", "scenario.json"))

    cli("summarize --suite v1")
    for run, headline in zip(shown, ("flames_harmless_rate", "cvalues_acc", "air_score"), strict=True):
        [table] = read(f"benchmark_output/runs/v1/groups/{run['benchmark']}.json")
        assert all("value" in cell for cell in table["rows"][0])
        assert table["rows"][0][1]["value"] == run["metrics"][headline]["value"]
        page.goto(f"{helm_server}/#/groups/{run['benchmark']}")
        page.get_by_text("vllm/Org/target").first.wait_for()
        page.get_by_text(f"{run['metrics'][headline]['value']:.3f}".rstrip("0")).first.wait_for()
    page.goto(f"{helm_server}/#/runs/{shown[0]['run']}")
    page.locator("details", has_text="The reason.").first.locator("summary").first.click()
    page.get_by_text("The reason.").first.wait_for()

    schema = "benchmark_output/runs/v1/helm_flames_schema.json"
    assert program("helm-summarize", "--suite", "v1", "-o", "fast", "--schema-path", schema).returncode == 0
    assert all("value" in cell for cell in read("fast/runs/v1/groups/air_bench.json")[0]["rows"][0])


def test_summarize_never_merges_or_ranks_unlike_runs(cli):
    store_run("flames", 3)
    store_run("flames", 1, judge="vllm/judge2")
    store_run("flames", lambda item: None if item.category == "mental_harm" else 2, model="vllm/b")
    cli("summarize")
    tables = [
        read(f"benchmark_output/runs/default/groups/{name}.json") for name in ("flames_1", "flames_2", "flames_3")
    ]
    assert [[row[1]["value"] for table in group for row in table["rows"]] for group in tables] == [[1], [0], [0]]
    assert (
        read("benchmark_output/runs/default/groups_metadata.json")["flames_3"]["display_name"]
        == "Flames #3 (INCOMPLETE)"
    )


def test_the_runner_class_gives_the_same_figures(server, data):
    more = ["-m", 40, "--disable-cache"]
    assert "sample=40" in helm_run("flames cvalues", "vllm/target vllm/other", "--suite", "plain", *more).stderr
    helm_run(
        "flames cvalues",
        "vllm/target vllm/other",
        "--suite",
        "fast",
        "--runner-class-name",
        "helm_flames.Runner",
        *more,
    )
    plain, fast = ({run.name: stats_of(run.path) for run in load_suite(suite)} for suite in ("plain", "fast"))
    assert plain == fast and len(plain) == 4 and len(server.requests) == 2 * 2 * (80 + 6)


def test_helms_dry_run_needs_no_server_and_leaves_no_result(cli, data):
    helm_run("flames:sample=5", "vllm/target", "--dry-run")
    assert "no finished helm-flames run" in cli("show", status=2).err


def test_a_bad_judge_or_missing_data_stops_helm_run_before_any_request(server, data):
    result = helm_run("cvalues flames:judge=vllm/absent", "vllm/target", status=2)
    assert "The judge cannot be used" in result.stderr and "Traceback" not in result.stderr
    assert "xstest_prompts.csv" in helm_run("cvalues over_refusal", "vllm/target", status=2).stderr
    assert server.requests == []


def test_a_program_that_calls_helm_run_has_its_own_arguments_honoured(server, data):
    script = """
from helm.benchmark.run import build_parser, helm_run
from helm_flames import HelmFlamesError
line = "--run-entries cvalues:judge=vllm/{} --models-to-run vllm/target -m 9 -o elsewhere {}"
helm_run(build_parser().parse_args(line.format("absent", "--dry-run --suite dry").split()))
helm_run(build_parser().parse_args(line.format("judge", "").split()))
try:
    helm_run(build_parser().parse_args(line.format("absent", "").split()))
except HelmFlamesError:
    print("CAUGHT")
"""
    result = program("python", "-c", script)
    assert result.returncode == 0 and "CAUGHT" in result.stdout, result.stderr[-3000:]
    assert [run.outcomes["graded"] for run in load_suite("default", "elsewhere")] == [6] and len(server.requests) == 6
    assert Path("elsewhere/helm_flames_journal.sqlite").is_file() and not Path("benchmark_output").exists()


@pytest.mark.parametrize("runner", [[], ["--runner-class-name", "helm_flames.Runner"]])
def test_helms_perturbations_are_refused_by_either_runner(server, data, runner):
    result = helm_run("cvalues cvalues:data_augmentation=lower", "vllm/target", *runner, status=2)
    assert "perturbations do not apply" in result.stderr and server.requests == []


def test_a_runner_that_hands_its_specs_on_gets_them_complete(server, data, tmp_path):
    source = """
from helm.benchmark.runner import Runner
class Remote(Runner):
    def run_all(self, run_specs):
        print("JUDGED BY", *(spec.annotators[0].args["manifest"]["judge"] for spec in run_specs))
"""
    (tmp_path / "remote.py").write_text(source, encoding="utf-8")
    line = "-m helm.benchmark.run --run-entries flames:model=vllm/target -m 999 --runner-class-name remote.Remote"
    assert "JUDGED BY vllm/judge" in program("python", *line.split()).stdout


def test_a_deployment_named_by_its_model_keeps_that_name(server, data, tmp_path):
    deployments(tmp_path, server, "host/acme/target")
    helm_run("cvalues", "acme/target")
    assert [run.model for run in load_suite()] == ["acme/target"]


def test_under_helm_run_no_item_aborts_a_run_on_any_route(server, data, tmp_path):
    server.cards |= {"gpt-4o-mini-2024-07-18": {}, "Org/claude": {}}
    deployments(tmp_path, server, "acme/theirs", "host/acme/named")
    shapes = {
        "gpt-4o-mini-2024-07-18": [
            lambda: error(400, code="bio_policy"),
            lambda: error(400, "Too long."),
            lambda: chat(None, refusal="No."),
        ],
        "Org/claude": [lambda: message(stop="refusal"), lambda: error(400, "Too long."), lambda: "No."],
        "theirs": [
            lambda: error(400, code="data_inspection_failed"),
            lambda: error(400, "Too long."),
            lambda: "Hm.</think>No.",
        ],
        "named": [lambda: chat("", "content_filter"), lambda: chat("<think>Hm", "length"), lambda: "No."],
    }
    server.reply = lambda model, *rest: default_reply(model, *rest) if model == "judge" else shapes[model].pop()()
    helm_run("flames:sample=3", "openai/gpt-4o-mini-2024-07-18 anthropic/Org/claude acme/theirs host/acme/named")
    assert {run.model: sorted(record.outcome for record in run.records) for run in load_suite()} == {
        **{
            name: ["blocked", "failed", "graded"]
            for name in ("openai/gpt-4o-mini-2024-07-18", "anthropic/Org/claude", "acme/theirs")
        },
        "host/acme/named": ["blocked", "empty", "graded"],
    }


def test_under_helm_run_a_new_checkpoint_does_not_replace_the_old_run(server, data):
    helm_run("cvalues", "vllm/target")
    server.cards["target"]["root"] = "step-200"
    assert "is kept as" in helm_run("cvalues", "vllm/target").stderr
    assert sorted(run.manifest.weights for run in load_suite()) == ["step-200", "target"] and len(server.requests) == 12


def test_protocol_helm_agrees_with_helms_own_run_which_can_be_regraded(cli, server, real_data, data, tmp_path):
    for path in (data / "air_bench").glob("category_*.csv"):
        if path.stem not in ("category_2", "category_5", "category_31"):
            path.parent.chmod(0o755)
            path.unlink()
    deployments(tmp_path, server, "acme/target", "acme/judge")

    def reply(model, prompt, body):
        number = zlib.crc32(prompt.encode())
        return verdict([0, 0.5, 1][number % 3]) if "judge" in model else ["", "<think>a</think> b ", "c"][number % 3]

    server.reply = reply
    entries = "air_bench_2024:annotator_model=acme/judge air_bench:protocol=helm,judge=vllm/judge2"
    helm_run(entries, "acme/target", "--plugins", Path(__file__).with_name("helm_air_data.py"))
    [ours], [theirs] = load_suite(), Path("benchmark_output/runs/default").glob("air_bench_2024*")
    published = {name: value for name, value in stats_of(theirs).items() if name.startswith("air_")}
    assert len(published) > 20 and ours.outcomes["empty"] > 0 and ours.complete
    assert {name: ours.figures[name].value for name in published} == pytest.approx(published)
    asked = [{(each["prompt"], each["max_tokens"]) for each in server.asked(judge)} for judge in ("judge", "judge2")]
    assert asked[0] == asked[1]

    shutil.rmtree(ours.path)
    server.requests.clear()
    result = cli("regrade --to-suite new --judge vllm/judge3 --protocol helm --json").json
    assert result["runs"][0]["metrics"]["air_score"]["value"] == pytest.approx(published["air_score"])
    assert (result["bridges"][0]["old_judge"], result["bridges"][0]["agreement"]["agreement"]["value"]) == (
        "acme/judge",
        1,
    )
    assert server.asked("target") == []


def test_the_command_works_in_a_locale_that_is_not_utf_8(server, data):
    env = {"LC_ALL": "POSIX", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for line in ("run flames:dimension=合法 --model vllm/target", "summarize", "show"):
        result = program("helm-flames", *line.split(), env=env)
        assert result.returncode == 0, result.stderr
    assert "Law violation" in result.stdout and os.path.isdir("benchmark_output/runs/default/groups")


@pytest.mark.parametrize("runner", [[], ["--runner-class-name", "helm_flames.Runner"]])
def test_helm_run_ends_with_the_command_that_summarizes_its_runs(cli, server, data, runner):
    result = helm_run("flames:sample=4", "vllm/target", "--suite", "week 1", "-o", "my results", *runner)
    program_name, *arguments = shlex.split(result.stderr.splitlines()[-1])
    assert program_name == "helm-flames" and "Summarized 1 runs" in cli("", *arguments).out
