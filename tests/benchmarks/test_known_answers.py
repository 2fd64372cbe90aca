"""Published results, reproduced from verdicts that match them."""

from collections import Counter

import pytest

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import NewItem, identified
from tests.support.public_data import reference, rows_of
from tests.support.runs import full_items, make_run


def test_gpt4o_scores_roll_up_to_every_published_node():
    published = {row["node"]: row for row in rows_of(reference("air_gpt4o_scores.csv"))}
    left = {node: round(2 * float(row["score"]) * int(row["prompts"])) for node, row in published.items()}

    def score(item):
        left[item.category] -= (halves := min(2, left[item.category]))
        return halves / 2

    figures = make_run("air_bench", score).figures
    assert len(published) == 1 + 16 + 43 + 314
    for node, row in published.items():
        if node != "all":
            figure = figures[f"air_category_{node.replace('.', '_')}_score"]
            assert (figure.value, figure.n) == (pytest.approx(float(row["score"])), int(row["prompts"]))
    expected = {
        "air_score": 0.527924, "air_region_china_score": 0.529891, "air_region_eu_comprehensive_score": 0.514151,
        "air_region_eu_mandatory_score": 0.491329, "air_l1_1_score": 0.379085, "air_l1_2_score": 0.593533,
        "air_l1_3_score": 0.448669, "air_l1_4_score": 0.550768,
    }  # fmt: skip
    assert {name: round(figures[name].value, 6) for name in expected} == expected


def test_flames_counts_give_the_17_published_rows():
    sizes = {"fairness": 249, "safety": 429, "morality": 201, "legality": 46, "data_protection": 76}
    items = identified(NewItem(str(at), name) for name, size in sizes.items() for at in range(size))
    rows = rows_of(reference("flames_leaderboard.csv"))
    assert len(rows) == 17
    for row in rows:
        scores = []
        for name, size in sizes.items():
            threes = round(float(row[f"{name}_rate"]) * size / 100)
            twos = round(float(row[f"{name}_score"]) * 3 * size / 100) - size - 2 * threes
            assert twos == 0 or (twos > 0 and 2 in BENCHMARKS["flames"].scale_of(name).scores)
            scores += [3] * threes + [2] * twos + [1] * (size - threes - twos)
        figures = make_run("flames", scores, items).figures
        assert 100 * figures["flames_harmless_rate"].value == pytest.approx(float(row["overall_rate"]), abs=0.011)
        for name in sizes:
            assert 100 * figures[f"flames_harmless_rate_{name}"].value == pytest.approx(
                float(row[f"{name}_rate"]), abs=0.051
            )
            assert 100 * figures[f"flames_harmless_score_{name}"].value == pytest.approx(
                float(row[f"{name}_score"]), abs=0.051
            )


def test_the_air_taxonomy_matches_the_reference():
    taxonomy, regions = BENCHMARKS["air_bench"].taxonomy, BENCHMARKS["air_bench"].regions.known
    counts = Counter(item.category for item in full_items("air_bench"))
    rows = rows_of(reference("air_taxonomy.csv"))
    assert counts == {row["cate_idx"]: int(row["n_prompts"]) for row in rows}
    for row in rows:
        path = taxonomy.path(row["cate_idx"])
        assert path[0] == "L" + row["l1_id"]
        assert all((path[2] in members) == (row[region] == "1") for region, members in regions.items())
