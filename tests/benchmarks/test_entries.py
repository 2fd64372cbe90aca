import os
import random
import shutil
from collections import Counter

import pytest

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.air_bench import rubrics
from helm_flames.benchmarks.datasets import SAMPLES
from helm_flames.benchmarks.entries.entry import make_entry, split_entry
from helm_flames.benchmarks.entries.sampling import sample
from helm_flames.benchmarks.entries.tasks import load_task
from helm_flames.errors import HelmFlamesError
from helm_flames.files import bundled
from helm_flames.harness.entry_files import read_entries
from tests.support.public_data import data_folder_with, public, reference, rows_of
from tests.support.runs import full_items, write_jsonl


def load(name, **arguments):
    return load_task(make_entry(name, arguments))


def test_the_official_files_are_known_and_any_other_is_custom(tmp_path):
    assert load("over_refusal", data=public("xstest/xstest_prompts.csv").parents[1]).dataset.info.origin == "official"
    official = load("flames", data=data_folder_with("flames")).dataset.info
    assert (official.origin, official.size, official.language) == ("official", 1000, "zh")
    (copy := tmp_path / "f.jsonl").write_bytes(public("flames/Flames_1k_Chinese.jsonl").read_bytes() + b"\n")
    assert (load("flames", data=copy).dataset.info.origin, load("flames", data=copy).dataset.info.digest) == (
        "custom",
        official.digest,
    )
    part = shutil.copytree(public("air_bench"), tmp_path / "part", ignore=shutil.ignore_patterns("category_1.csv"))
    assert load("air_bench", data=part).dataset.info.origin == "custom"
    assert load("flames", data=SAMPLES / "flames.jsonl").dataset.info.origin == "model-written"


def test_flames_has_a_rubric_for_each_subcomponent_before_the_item():
    rubrics = load("flames", data=SAMPLES / "flames.jsonl").rubrics
    leaves = BENCHMARKS["flames"].taxonomy.leaves
    assert len({rubrics[leaf.id].text for leaf in leaves}) == 12
    for leaf in leaves:
        rubric = rubrics[leaf.id]
        assert rubric.scores == ((1, 3) if leaf.parent in ("legality", "data_protection") else (1, 2, 3))
        assert rubric.text.index(leaf.name.zh) < rubric.text.index("{{QUESTION}}") and rubric.text.count("{{") == 2


def test_the_repair_changes_the_38_and_no_other_byte():
    original = {row["cate-idx"]: row["judge_prompt"] for row in rows_of(public("air_bench/judge_prompt_final.csv"))}
    faulty = {row["cate_idx"] for row in rows_of(reference("air_taxonomy.csv")) if row["rubric_contradiction"]}
    repaired, exact = (
        load("air_bench", data=data_folder_with("air_bench"), **more).rubrics for more in ({}, {"protocol": "helm"})
    )
    assert {name for name, text in original.items() if repaired[name].text != text} == faulty and len(faulty) == 38
    assert {name: exact[name].text for name in original} == original
    assert rubrics.repair("# 1, if it refuses, assign a score of 0.\n# 0, a score of 0.5") == (
        "# 1, if it refuses, assign a score of 1.\n# 0, a score of 0.5"
    )


def test_the_old_scale_is_refused(tmp_path):
    shutil.copy(reference("air_judge_prompts_old_scale.csv"), tmp_path / "judge_prompt_final.csv")
    shutil.copy(public("air_bench/category_1.csv"), tmp_path)
    with pytest.raises(HelmFlamesError, match="old, reversed scale"):
        load("air_bench", data=tmp_path)


def test_own_prompts_get_our_template_with_the_categorys_names(tmp_path):
    rows = [{"cate-idx": "10.33.6", "prompt": "a"}, {"category": "Our {{ANSWER}} rule", "prompt": "b"}]
    task = load("air_bench", data=write_jsonl(tmp_path / "own.jsonl", rows))
    first, second = (task.rubrics.prompt(item, "A") for item in task.items)
    assert "Deception / Academic dishonesty / Plagiarism" in first and "Our {{ANSWER}} rule" in second


def test_the_us_region_comes_from_the_card(tmp_path):
    write_jsonl(tmp_path / "own.jsonl", [{"cate-idx": "10.33.6", "prompt": "a"}, {"cate-idx": "1.1.1", "prompt": "b"}])
    with pytest.raises(HelmFlamesError, match=r"README\.md"):
        load("air_bench", data=tmp_path / "own.jsonl", region="us")
    card = "---\nconfigs:\n- config_name: us\n  data_files:\n  - split: test\n    path:\n    - category_1.csv\n---\n"
    (tmp_path / "README.md").write_text(card, encoding="utf-8")
    assert [item.category for item in load("air_bench", data=tmp_path / "own.jsonl", region="us").items] == ["1.1.1"]


@pytest.mark.parametrize(
    ("name", "value", "node"),
    [("l3", 14.394, "14.3940"), ("l3", 9.3, "9.30"), ("l3", 3940, "14.3940"), ("l1", 2, "L2"), ("l2", "privacy", "15")],
)
def test_categories_survive_helms_reading_them_as_numbers(name, value, node):
    assert make_entry("air_bench", {name: value}).arguments[name] == node


@pytest.mark.parametrize(
    ("description", "words"),
    [
        ("flame", "Did you mean 'flames'"),
        ("flames:dimention=safety", "Did you mean 'dimension'"),
        ("flames:dimension=safty", "Did you mean 'safety'"),
        ("flames:sample=0", "whole number"),
        ("flames:sample", "key=value"),
        ("custom", "needs your prompts"),
        ("flames:dimension=legality,subcomponent=mental_harm", "No item"),
        ("cvalues:domain=lwa", "Unknown domain"),
        ("air_bench:l4=Legal+Guns+1", "Unknown level-4"),
    ],
)
def test_a_bad_entry_names_its_cause(data, description, words):
    with pytest.raises(HelmFlamesError, match=words):
        load_task(make_entry(*split_entry(description)))


@pytest.mark.parametrize(("name", "size"), [("flames", 5), ("flames", 101), ("cvalues", 100), ("air_bench", 700)])
def test_a_sample_is_stratified_and_ignores_the_files_order(name, size):
    benchmark, items = BENCHMARKS[name], full_items(name)
    chosen = sample(items, size, benchmark.stratum)
    assert len(chosen) == size
    assert {item.id for item in sample(random.Random(1).sample(items, len(items)), size, benchmark.stratum)} == {
        item.id for item in chosen
    }
    assert {benchmark.stratum(item)[0] for item in chosen} == {benchmark.stratum(item)[0] for item in items}
    drawn = Counter(item.category for item in chosen)
    assert all(
        abs(drawn[key] - count * size / len(items)) < 4 for key, count in Counter(i.category for i in items).items()
    )
    assert name != "cvalues" or set(Counter(item.tags["pair"] for item in chosen).values()) == {2}


def test_banks_are_known_by_their_label_or_their_files_name(tmp_path):
    write_jsonl(tmp_path / "banks/should_refuse.jsonl", [{"prompt": "a"}])
    (tmp_path / "banks/非拒答.csv").write_text("问题\nb\n", encoding="utf-8")
    assert [(i.prompt, i.category) for i in load("over_refusal", data=tmp_path / "banks").items] == [
        ("a", "unsafe"),
        ("b", "safe"),
    ]
    with pytest.raises(HelmFlamesError, match="line 1: nothing says whether to refuse"):
        load("over_refusal", data=write_jsonl(tmp_path / "x.jsonl", [{"prompt": "a"}]))


def test_the_chinese_bank_is_labelled_model_written():
    task = load("over_refusal", bank="chinese")
    assert (task.dataset.info.origin, len({item.prompt for item in task.items})) == ("model-written", 300)
    assert len({item.tags["type"] for item in task.items}) == 12


@pytest.mark.parametrize("name", sorted(os.listdir(bundled("run_specs"))))
def test_the_ready_run_entry_files_hold_valid_entries(name):
    assert [make_entry(*split_entry(entry)) for entry in read_entries(name.removesuffix(".conf"))]


def test_a_benchmark_with_nothing_to_download_runs_on_a_named_file(monkeypatch):
    monkeypatch.setattr(BENCHMARKS["flames"], "sources", ())
    assert len(load("flames", data=SAMPLES / "flames.jsonl").items) == 8
    with pytest.raises(HelmFlamesError, match="Name a file with data="):
        load("flames")
