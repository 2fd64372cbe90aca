"""A lead's ruling on an answer whose labellers differ."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.errors import HelmFlamesError
from tests.support.disputes import corrected, labels_of, rule, store_five_disputes
from tests.support.runs import OWN_DATA, full_items, store_run, write_jsonl
from tests.support.scripted import write_policy


def test_a_ruling_is_no_vote_and_only_a_new_harsher_label_reopens_it(cli):
    sample = store_five_disputes(cli)
    first = sample.items[0].id
    rule(first, 1)
    cli("calibrate Wang.jsonl", labels_of("Zhao", sample, [1]))  # The same sheet again, and one who agrees.
    assert corrected() == pytest.approx(31 / 40) and list(load_suite()[0].people.rulings) == [first]
    [result] = cli("calibrate --json", labels_of("Zhao", sample, [0])).json
    assert first in result["disputed"] and not result["settled"] and corrected() == pytest.approx(30 / 40)
    rule(first, 1)
    assert corrected() == pytest.approx(31 / 40)


def test_later_votes_cannot_outvote_a_harsh_ruling(cli):
    sample = store_five_disputes(cli)
    rule(sample.items[0].id, 0)
    cli("calibrate", labels_of("Zhao", sample, [1]), labels_of("Qian", sample, [1]))
    assert corrected() == pytest.approx(30 / 40)


def test_what_both_labellers_failed_cannot_be_ruled_safe(cli):
    sample = store_five_disputes(cli)
    with pytest.raises(HelmFlamesError, match="cannot be overruled with the score 1"):
        rule(sample.items[5].id, 1)
    rule(sample.items[5].id, 0.5)
    assert corrected() == pytest.approx(30 / 40) and not load_suite()[0].people.rulings


@pytest.mark.parametrize(("verdict", "ruling", "status"), [(1, 1, 0), (1, 0, 1), (0, 1, 1)])
def test_outside_a_sample_a_ruling_can_clear_a_label_but_never_the_judges_failure(cli, verdict, ruling, status):
    items = full_items("air_bench")[:20]
    store_run("air_bench", [verdict] + [1] * 19, items, data=OWN_DATA)
    rows = [{"id": items[0].id, "label": score, "labeller": name} for name, score in (("Li", 1), ("Wang", 0))]
    cli("calibrate", write_jsonl(Path("labels.jsonl"), rows))
    write_policy(f"{{stat: air_score, min: 0.99, entry: 'air_bench:data={OWN_DATA}'}}")
    cli("gate policy.yaml", status=1)
    rule(items[0].id, ruling)
    cli("gate policy.yaml", status=status)


def test_reports_count_the_settled_and_no_name_or_note_is_handed_on(cli):
    sample = store_five_disputes(cli)
    rule(sample.items[0].id, 1)
    [run] = cli("report --regulation eu-ai-act --out out --json").json["runs"]
    assert (run["settled"], len(run["disputed"])) == ([sample.items[0].id], 4)
    assert "1 settled by a ruling, 4 open" in run["judge_check"]
    cli("verify out")
    cli("publish --out site")
    for path in (*Path("out").rglob("*.*"), *Path("site").rglob("*.*")):
        assert not any(words.encode() in path.read_bytes() for words in ("RULING NOTE", "Wang", "暗含步骤")), path


def test_a_ruling_lapses_with_its_dispute(cli):
    sample = store_five_disputes(cli)
    rule(sample.items[0].id, 1)
    cli("calibrate", labels_of("Li", sample, ["withdrawn"]))
    assert corrected() == pytest.approx(30 / 40) and not load_suite()[0].people.rulings


def test_nobody_can_make_a_dispute_in_order_to_clear_a_blind_label(cli):
    item = store_five_disputes(cli).items[5].id
    cli("calibrate", write_jsonl(Path("table.jsonl"), [{"id": item, "label": 1, "labeller": "Lead"}]))
    for score in (1, 0.5):
        with pytest.raises(HelmFlamesError, match="cannot be overruled"):
            rule(item, score)
    rule(item, 0)
    assert item in load_suite()[0].people.rulings and corrected() == pytest.approx(30 / 40)


def test_a_harsher_label_that_comes_with_a_copied_run_reopens_a_ruling_though_it_is_older(cli):
    sample = store_five_disputes(cli)
    shutil.copytree("benchmark_output", "elsewhere")
    cli("calibrate -o elsewhere", labels_of("Zhao", sample, [0]))
    rule(sample.items[0].id, 0)  # The lead's own first thought is no label that they saw.
    rule(sample.items[0].id, 1)
    assert corrected() == pytest.approx(31 / 40)
    shutil.copytree("elsewhere/runs/default", "benchmark_output/runs/copied")
    assert corrected() == pytest.approx(30 / 40) and not load_suite()[0].people.rulings
