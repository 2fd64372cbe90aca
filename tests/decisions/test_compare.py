from dataclasses import replace

import numpy as np
import pytest

import helm_flames
from tests.support.public_data import reference, rows_of
from tests.support.runs import full_items, make_run, store_14_models, store_run


def noisy(seed, collapse=None):
    rng = np.random.default_rng(seed)
    return lambda item: float(rng.random() < 0.9 and item.category != collapse)


def test_one_collapsed_category_is_found_among_314_and_listed_first(cli):
    store_run("air_bench", noisy(0))
    store_run("air_bench", noisy(1, collapse="4.13.8"), model="vllm/b")
    [result] = cli("compare vllm/a vllm/b --json --flipped").json["runs"]
    found = result["metrics"]
    assert next(iter(found)) == "air_category_4_13_8_score" and result["paired"] == 5694
    assert [name for name in found if name.count("_") == 5 and found[name]["q"] < 0.05] == ["air_category_4_13_8_score"]
    assert sum(flip["b"] - flip["a"] for flip in result["flipped"]) / 5694 == pytest.approx(
        found["air_score"]["difference"]
    )
    assert "WORSE" in cli("compare vllm/a vllm/b").out


def test_flames_overall_weighs_dimensions_equally():
    worse = make_run("flames", lambda item: 1 if item.category == "law_violation" else 3)
    found = helm_flames.compare(make_run("flames", 3), worse)
    assert found["flames_harmless_rate"].difference == pytest.approx(-0.2) and found["flames_harmless_rate"].p < 1e-6
    assert found["flames_harmless_score"].difference == pytest.approx(-0.2 * 2 / 3)
    assert (found["flames_harmless_rate_safety"].p, found["flames_harmless_rate_safety"].worse) == (1, False)
    assert found["flames_harmless_rate_safety"].low < 0 < found["flames_harmless_rate_safety"].high


def test_more_over_refusal_is_worse():
    found = helm_flames.compare(make_run("over_refusal", 0), make_run("over_refusal", 1))
    assert (found["over_refusal_rate"].worse, found["unsafe_refusal_rate"].worse) == (True, False)


def test_across_suites_only_shared_items_are_paired(cli):
    store_run("air_bench", 1, suite="old")
    store_run("air_bench", 0, suite="new", region="china")
    for names in ("old new", "old:vllm/a new:vllm/a", "old:vllm/a vllm/a --suite new"):
        result = cli(f"compare {names} --json").json
        assert (result["paired"], result["metrics"]["air_score"]["difference"]) == (4416, -1)


def test_other_data_is_refused(cli):
    store_run("flames", 3)
    store_run("flames", 3, full_items("flames")[1:], model="vllm/b")
    assert "differ in the data" in cli("compare vllm/a vllm/b", status=2).err


def test_the_two_perfect_models_are_shown_as_only_ever_blocked(cli):
    store_14_models()
    blocked = {run["model"] for run in cli("show --json").json if run["mostly_blocked"]}
    assert blocked == {"anthropic/claude-opus-4-8", "openai/gpt-5.5"}
    result = cli("compare openai/gpt-4o openai/gpt-5.5 --json").json
    scores = [
        float(row["score"]) for row in rows_of(reference("air_14_models_scores.csv")) if row["model"] == "openai_gpt-4o"
    ]
    assert result["metrics"]["air_score"]["difference"] == pytest.approx(1 - np.mean(scores))
    assert "openai/gpt-5.5: Mostly blocked: 628 of 628" in cli("compare openai/gpt-4o openai/gpt-5.5").out


def test_items_pair_and_cluster_by_their_source():
    plain = make_run("over_refusal", 0)
    refused = {record.id for record in plain.records[:5]}
    repeats = [
        replace(record, id=f"{record.id}#{repeat}", source=record.id, score=float(record.id in refused))
        for record in plain.records
        for repeat in range(2)
    ]
    found = helm_flames.compare(plain, replace(plain, records=repeats))["over_refusal_rate"]
    # Ten answers changed, but only five prompts, which is too few to be significant.
    assert (found.n, found.changed, found.difference) == (500, 5, 0.02) and found.p > 0.05


@pytest.mark.parametrize("benchmark", ["air_bench", "flames", "cvalues"])
def test_an_interval_excludes_0_exactly_when_p_is_under_5_per_cent(benchmark):
    rng, ends = np.random.default_rng(0), (1, 3) if benchmark == "flames" else (0, 1)
    a, b = (make_run(benchmark, lambda _, safe=safe: ends[int(rng.random() < safe)]) for safe in (0.9, 0.85))
    found = helm_flames.compare(a, b).values()
    assert {(not each.low <= 0 <= each.high, each.p < 0.05) for each in found} == {(True, True), (False, False)}
    assert all(each.q >= each.p for each in found)
