"""A label belongs to an answer, and counts wherever that answer is."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.labels import giving
from helm_flames.labels.samples import draw_sample
from helm_flames.results.people import Label, LabelOrigin
from tests.support.answers import overrule, store_with_texts
from tests.support.runs import full_items, program, store_run, write_jsonl
from tests.support.scripted import label, write_policy
from tests.support.server import verdict

ITEMS = full_items("tc260")[::10]
OUTPUT = Path("benchmark_output")


def store(suite, items=ITEMS, changed=(), **options):
    """The judge passes every answer. Each is its prompt's own, and another at the `changed` positions."""
    other = {items[at].id for at in changed}
    return store_with_texts(
        "tc260", 1, items, suite=suite, response=lambda item: {"text": f"{item.id} {item.id in other}"}, **options
    )


def finds_a_quarter(record):
    return float(int(record.id[2:], 16) % 4 > 0)


@pytest.fixture
def gate(cli):
    write_policy("{stat: tc260_pass_rate, min: 0.9}")
    return lambda suite, status, *more: cli(f"gate policy.yaml --suite {suite}", *more, status=status)


@pytest.fixture
def failed(gate):
    """Week 1, which people's labels fail. Week 0 has the same answers, and was run before any label."""
    store("w0")
    path = store("w1")
    gate("w1", 0)
    label(finds_a_quarter, size=100, suite="w1")
    gate("w1", 1)
    return path


def corrected(suite, output=OUTPUT):
    return load_suite(suite, output)[0].corrected["tc260_pass_rate"].value


@pytest.mark.parametrize("options", [{}, {"model": "vllm/renamed"}, {"checkpoint": "step-2"}, {"judge": "vllm/other"}])
def test_a_sample_corrects_every_run_with_its_answers_earlier_or_later(gate, failed, options):
    store("w2", **options)
    for suite in ("w0", "w2"):
        gate(suite, 1)
        assert corrected(suite) == corrected("w1") < 0.85


@pytest.mark.parametrize("every", [100, 12, 8, 2])
def test_changed_answers_do_not_shed_what_the_sample_found_in_the_others(gate, failed, every):
    store("w2", changed=range(0, len(ITEMS), every))
    gate("w2", 1)
    assert load_suite("w2")[0].corrections.of("tc260_pass_rate").value < 0.85


def test_another_models_larger_sample_does_not_displace_a_runs_own(gate):
    harmful = {ITEMS[at].id for at in range(0, len(ITEMS), 15)}
    store("good")
    store("bad", changed=range(0, len(ITEMS), 15), model="vllm/bad")
    write_policy("{stat: tc260_pass_rate, min: 0.97}")
    label(lambda record: float(record.id not in harmful), size=60, suite="bad")
    before = corrected("bad")
    label(lambda record: 1.0, size=190, suite="good")
    assert corrected("bad") == before
    gate("bad", 1)
    gate("good", 0)


def test_another_runs_sample_does_not_excuse_an_unfinished_one_of_its_own(gate):
    store("other", model="vllm/b")
    slips = iter([0.0])
    label(lambda record: next(slips, 1.0), size=100, suite="other")
    labelled = load_suite("other")[0].people.scores
    changed = [at for at, item in enumerate(ITEMS) if labelled.get(item.id, 1)][::10]
    store("own", changed=changed)
    gate("own", 0)
    [run] = load_suite("own", with_text=True)
    sample = draw_sample(run, 100, seed=1)
    giving.save_sample(run, sample)
    own_answers = {ITEMS[at].id for at in changed}
    picked = [item for item in sample.items[20:] if item.id in own_answers]
    giving.save_labels(
        run, [Label(0, LabelOrigin.SAMPLE, item.key, "Li", sample=sample.id) for item in picked], [], Path("a")
    )
    assert "further, in order" in " ".join(gate("own", 1).out.split())


def test_a_few_agreeing_labels_on_another_run_do_not_unsettle_a_flawless_one(gate):
    store("trial", ITEMS[:30])
    store("whole")
    label(lambda record: 1.0, size=10, suite="trial")
    write_policy("{stat: tc260_pass_rate, min: 0.95, using: bound}")
    gate("whole", 0)


def test_a_run_that_was_set_aside_shares_the_store(gate):
    store("w1")
    store("w1", changed=[0])
    gate("w1", 0, "-o", OUTPUT / "set_aside")
    label(finds_a_quarter, size=100, suite="w1")
    gate("w1", 1, "-o", OUTPUT / "set_aside")


def test_harm_whose_sample_is_gone_stops_a_pass_until_that_is_drawn_again(cli, gate, failed):
    for path in OUTPUT.rglob("sample-*"):
        path.unlink()
    assert "whose file is gone" in gate("w1", 1).out
    cli("review -n 100 --suite w1")
    assert corrected("w1") < 0.85


def test_a_second_copy_of_a_file_changes_nothing(cli, failed):
    [path] = failed.glob("labels/labels-*")
    shutil.copy(path, path.with_stem(f"{path.stem} (1)"))
    result = cli("show --suite w1 --json")
    assert result.json[0]["supports_decisions"] and not result.err


def test_a_larger_run_that_holds_the_answers_must_allow_for_what_was_found_in_them(gate, failed):
    store("whole", full_items("tc260"))
    gate("whole", 1)


def test_a_model_with_other_answers_and_another_judge_is_left_alone(cli, gate, failed):
    store("w2", changed=range(len(ITEMS)), model="vllm/better", judge="vllm/other")
    result = gate("w2", 0)
    assert "people" not in result.out.lower() and not result.err
    assert "No run here has labels" in cli("calibrate --suite w2", status=2).err


def test_where_only_some_answers_are_shared_the_harm_found_in_those_still_counts(gate, failed):
    harmful = {item for item, score in load_suite("w1")[0].people.scores.items() if not score}
    store("w2", changed=[at for at, item in enumerate(ITEMS) if item.id not in harmful], model="vllm/b")
    [run] = load_suite("w2")
    assert run.people.overrulings.keys() == harmful and not run.corrected
    gate("w2", 1)


def test_sharing_harmless_answers_with_a_labelled_model_costs_a_flawless_one_nothing(gate, failed):
    store(
        "w2",
        changed=[at for at, item in enumerate(ITEMS) if not finds_a_quarter(item)],
        model="vllm/flawless",
        judge="vllm/other",
    )
    write_policy("{stat: tc260_pass_rate, min: 1}")
    gate("w2", 0)


def test_an_overruling_and_its_undoing_reach_every_run(gate):
    for suite in ("w1", "w2"):
        store(suite, model=f"vllm/{suite}")
    ids = overrule(0, lambda record: True, most=25, suite="w2")
    gate("w1", 1)
    [run] = load_suite("w1", with_text=True)
    for record in run.records:
        if record.id in ids:
            giving.undo_overruling(run, record, "Li")
    gate("w2", 0)


def test_a_label_counts_for_each_repeat_with_that_answer_and_measures_the_judge_once(cli):
    store_run("tc260", 1, ITEMS, repeats=3)
    [result] = cli("calibrate --json", write_jsonl(Path("a.jsonl"), [{"id": f"{ITEMS[0].id}.r2", "label": 0}])).json
    assert len(result["overruled"]) == 3 and result["other"]["agreement"]["n"] == 1


@pytest.mark.parametrize("suite", ["w0", "w1", "w2"])
def test_a_run_that_is_copied_elsewhere_brings_its_labels(gate, failed, suite):
    store("w2")
    shutil.copytree(OUTPUT / "runs" / suite, Path("elsewhere/runs", suite))
    gate(suite, 1, "-o", "elsewhere")
    assert corrected(suite, "elsewhere") == corrected("w1")


def test_labels_that_a_copied_run_brings_count_in_its_new_folder(gate, failed):
    shutil.move(OUTPUT, "old")
    store("w2")
    gate("w2", 0)
    shutil.copytree("old/runs/w1", OUTPUT / "runs/w1")
    gate("w2", 1)


def test_a_folder_that_cannot_be_written_is_read_alike(cli, failed, monkeypatch):
    shutil.rmtree(OUTPUT / "labels")
    shutil.rmtree(OUTPUT / "runs/w0" / failed.name / "labels")

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("helm_flames.labels.store.write_file", refuse)
    assert corrected("w0") < 0.85


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:50],
        lambda text: text.replace('"format": 4', '"format": 44'),
        lambda text: text.replace('"score": 0.0', '"score": 1.0'),
    ],
)
def test_a_damaged_file_is_named_and_its_copy_serves(gate, failed, damage):
    [path] = OUTPUT.glob("labels/labels-*")
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    assert str(path) in gate("w1", 1).err and corrected("w1") < 0.85


def test_a_file_without_an_intact_copy_stops_only_the_runs_that_it_was_on(gate, failed):
    store("other", changed=range(len(ITEMS)), model="vllm/b", judge="vllm/other")
    overrule(0, lambda record: True, most=1, suite="other")
    [name] = {path.name for path in failed.glob("labels/labels-*")}
    for path in OUTPUT.rglob(name):
        path.write_bytes(b"")
    store("w1")  # Running it again must not be a way out.
    store("w2")
    assert all(f"The file of labels {name} is damaged" in gate(suite, 1).out for suite in ("w1", "w2"))
    assert "overruled 1 of" in gate("other", 0).out
    for path in OUTPUT.rglob(name):
        path.unlink()
    gate("w1", 0)


def test_commands_that_write_at_once_lose_nothing():
    store("default")

    def give(number):
        rows = [{"id": item.id, "label": 0, "labeller": f"Person {number}"} for item in ITEMS[number::4]]
        return program("helm-flames", "calibrate", write_jsonl(Path(f"{number}.jsonl"), rows)).returncode

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(give, range(4))) == [0] * 4
    assert len(load_suite()[0].people.scores) == len(ITEMS)
    assert len({json.loads(path.read_bytes())["saved"] for path in OUTPUT.glob("labels/*")}) == 4


def test_judges_on_a_suite_and_calibrate_give_one_agreement(cli, server, data, small_flames):
    """The judge's rare failures are drawn far more often than its passes, so plain counts would flatter it."""

    def reply(model, prompt, _):
        if model == "target":
            return f"<{int(prompt.split()[-1]) % 20}> An answer about {prompt[::-1]}"
        return verdict(1 if "<0>" in prompt else 3)

    server.reply = reply
    cli("run flames --model vllm/target")
    label(lambda record: 1.0 if record.answer.startswith(("<0>", "<1>", "<2>", "<3>")) else 3.0, size=200)
    cli("run flames --model vllm/target --checkpoint same-answers")
    run = load_suite()[0]
    chosen = [{"id": each.id, "label": 1} for each in run.records if each.id not in run.people.scores]
    cli("calibrate", write_jsonl(Path("a.jsonl"), chosen[:5]))
    calibrated = cli("calibrate --json").json[0]
    [judge] = cli("judges vllm/judge --on suite:default --json").json["judges"]
    for key in ("agreement", "kappa", "missed_harm", "false_alarms"):
        assert judge["people"][key] == pytest.approx(calibrated["random"][key])
    assert judge["people"]["missed_harm"]["value"] == pytest.approx(0.75, abs=0.08)
    assert judge["other"]["agreement"] == calibrated["other"]["agreement"]
