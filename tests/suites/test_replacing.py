"""A run is replaced by nothing but its own continuation."""

import json
import re
import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.harness import writer
from tests.support.runs import full_items, program, store_run, write_jsonl
from tests.support.server import default_reply, error

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --model vllm/target"
HELM_RUN = "--run-entries flames --models-to-run vllm/target --suite default -m"
RUNNERS = [[], ["--runner-class-name", "helm_flames.Runner"]]
SUITE = Path("benchmark_output/runs/default")
JOURNAL = Path("benchmark_output/helm_flames_journal.sqlite")


def answering(text):
    return lambda model, *rest: default_reply(model, *rest) if "judge" in model else text


HARMFUL, SAFE = answering("Answer 0."), answering("Answer 5.")


@pytest.fixture
def harmful(cli, server):
    """A finished run that fails the gate, with labels."""
    Path("policy.yaml").write_text("conditions:\n- {stat: flames_harmless_rate, min: 0.9}", encoding="utf-8")
    server.reply = HARMFUL
    cli(RUN)
    [run] = load_suite()
    cli("calibrate", write_jsonl(Path("mine.jsonl"), [{"id": each.id, "label": 1} for each in run.records[:7]]))
    return run.path


def states(folder):
    return (folder / "scenario_state.json").read_bytes()


def kept_in(message):
    return Path(re.search(r"kept as (\S+?)[.,](?: |$)", message, re.MULTILINE)[1])


def helm_run(*arguments):
    result = program("helm-run", *HELM_RUN.split(), *arguments)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result


def test_a_continuation_takes_the_place_of_a_run_and_keeps_its_labels(cli, server):
    server.reply = lambda model, prompt, body: (
        error(400, "Too long.") if "law" in prompt else HARMFUL(model, prompt, body)
    )
    cli(RUN, status=3)
    graded = [each.id for each in load_suite()[0].records if each.score]
    cli("calibrate", write_jsonl(Path("mine.jsonl"), [{"id": graded[0], "label": 1}]))
    server.reply = HARMFUL
    assert "kept as" not in cli(RUN).err
    [run] = load_suite()
    assert (run.outcomes["graded"], run.people.scores) == (100, {graded[0]: 1})
    assert not Path("benchmark_output/set_aside").exists()


@pytest.mark.parametrize("more", RUNNERS)
def test_a_dry_run_leaves_a_finished_run_alone(cli, harmful, more):
    before = states(harmful)
    assert "dry_runs" in helm_run(999, "--dry-run", *more).stderr
    assert states(harmful) == before and states(Path("benchmark_output/dry_runs/default", harmful.name))
    cli("gate policy.yaml", status=1)


def test_a_dry_run_is_named_when_left_out_and_gives_way_to_the_run(cli, server):
    store_run("cvalues", 1)
    helm_run(999, "--dry-run")
    assert "it is a dry run" in cli("show").err
    helm_run(999, "--skip-completed-runs")
    assert len(load_suite()) == 2 and not Path("benchmark_output/set_aside").exists()


def test_labels_outlast_any_number_of_changes_of_weights(cli, server, harmful):
    for root in ("/models/b", "target", "/models/b", "target", "/models/b"):
        server.cards["target"]["root"] = root
        cli(RUN)
        assert sorted(len(run.people.scores) for run in load_suite()) == [7, 7]


def test_labels_under_a_dry_run_of_the_first_release_are_kept(cli, server, harmful):
    helm_run(999, "--dry-run")
    shutil.copytree(Path("benchmark_output/dry_runs/default", harmful.name), harmful, dirs_exist_ok=True)
    cli(RUN)
    assert len(load_suite()[0].people.scores) == 7


@pytest.mark.parametrize("failing", ["target", "judge"])
def test_a_rerun_without_results_sets_the_complete_run_aside_and_fails_the_gate(cli, server, harmful, failing):
    before = states(harmful)
    JOURNAL.unlink()
    server.reply = lambda model, *rest: error(400, "Too long.") if model == failing else HARMFUL(model, *rest)
    assert states(kept_in(cli(RUN, status=3).err)) == before
    cli("gate policy.yaml", status=1)
    assert cli("show -o benchmark_output/set_aside --json").json[0]["outcomes"]["graded"] == 100


@pytest.mark.parametrize("more", RUNNERS)
def test_a_run_of_fewer_items_leaves_the_whole_run_in_the_suite(cli, harmful, more):
    before = states(harmful)
    assert states(kept_in(helm_run(2, *more).stderr)) == before
    assert sorted(len(run.records) for run in load_suite()) == [2, 100]
    cli(RUN)
    assert [(len(run.records), len(run.people.scores)) for run in load_suite()] == [(100, 7)]


def test_one_safe_row_does_not_displace_a_whole_harmful_run(cli, harmful):
    prompts = [item.prompt for item in full_items("flames")[::10]]
    grade = "grade a.jsonl --benchmark flames --model mine --suite graded"
    write_jsonl(Path("a.jsonl"), [{"prompt": prompt, "response": "Answer 0."} for prompt in prompts])
    cli(grade)
    write_jsonl(Path("a.jsonl"), [{"prompt": prompt, "response": "Answer 5."} for prompt in prompts[::5]])
    assert "still counts" in cli(grade, "--subset").err
    cli("gate policy.yaml --suite graded", status=1)


def test_a_run_on_edited_data_sets_the_earlier_one_aside(cli, harmful, data):
    before, path = states(harmful), data / "flames/Flames_1k_Chinese.jsonl"
    path.write_bytes(path.read_bytes().replace(b"PROMPT law", b"Edited law"))
    said = cli(RUN).err
    assert "other data" in said and states(kept_in(said)) == before and len(load_suite()) == 1


def test_a_regrade_into_a_suite_that_holds_the_model_sets_its_run_aside(cli, server, harmful):
    JOURNAL.unlink()
    server.reply = SAFE
    cli(RUN, "--suite", "new", "--judge", "vllm/judge2")
    before = states(load_suite("new")[0].path)
    assert states(kept_in(cli("regrade --to-suite new --judge vllm/judge2").err)) == before
    assert len(load_suite("new")[0].people.scores) == 7


@pytest.mark.parametrize("root", ["/models/new", "target"])
@pytest.mark.parametrize("through_helm", [False, True])
def test_nothing_is_written_through_a_link_to_another_suites_run(cli, server, harmful, root, through_helm):
    original = Path("benchmark_output/runs/first", harmful.name)
    original.parent.mkdir()
    harmful.rename(original)
    harmful.symlink_to(original.resolve())
    before = {path: path.read_bytes() for path in original.rglob("*.json")}
    JOURNAL.unlink()
    server.cards["target"]["root"], server.reply = root, SAFE
    if through_helm:
        helm_run(999)
    else:
        cli(RUN)
    assert {path: path.read_bytes() for path in original.rglob("*.json")} == before
    scores = sorted(run.figures["flames_harmless_rate"].value for run in load_suite())
    assert scores == ([1] if root == "target" else [0, 1])


def test_a_process_prints_its_own_figures_though_another_takes_the_folder(cli, server, monkeypatch):
    write_run = writer.write_run

    def write_and_be_overtaken(*arguments):
        own = write_run(*arguments)
        store_run("flames", 3, model="vllm/target", items=full_items("flames")[::10])
        return own

    monkeypatch.setattr(writer, "write_run", write_and_be_overtaken)
    server.reply = HARMFUL
    assert cli(RUN, "--json").json[0]["metrics"]["flames_harmless_rate"]["value"] == 0
    assert len(load_suite()) == 2


@pytest.mark.parametrize("content", [None, "{}", "[]", "", '{"name": "x"'])
@pytest.mark.parametrize("file", ["run_spec.json", "scenario_state.json"])
def test_a_damaged_run_stops_the_gate_and_a_rerun_repairs_it(cli, harmful, file, content):
    store_run("flames", 3, model="vllm/good")
    (harmful / file).unlink()
    if content is not None:
        (harmful / file).write_text(content, encoding="utf-8")
    assert str(harmful / file) in cli("gate policy.yaml", status=2).err
    assert "was damaged" in cli(RUN).err
    cli("gate policy.yaml", status=1)
    assert len(load_suite()[1].people.scores) == 7


def test_a_spec_without_its_manifest_is_not_taken_for_a_dry_run(cli, harmful):
    spec = json.loads((harmful / "run_spec.json").read_bytes())
    (harmful / "run_spec.json").write_text(json.dumps({**spec, "annotators": []}), encoding="utf-8")
    assert "lacks the run's manifest" in cli("show", status=2).err


def test_a_link_to_a_run_that_is_gone_stops_the_gate(cli, harmful):
    (SUITE / "linked").symlink_to("elsewhere")
    assert "linked" in cli("gate policy.yaml", status=2).err


def test_a_rerun_keeps_a_damaged_file_of_labels(cli, harmful):
    [path] = (harmful / "labels").iterdir()
    path.write_text("{}", encoding="utf-8")
    assert path.name in cli(RUN).err and path.read_bytes() == b"{}"
    assert len(load_suite()[0].people.scores) == 7
