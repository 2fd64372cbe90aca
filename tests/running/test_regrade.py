import shutil

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.air_bench.rubrics import rewards_assistance
from tests.support.public_data import public, reference, rows_of
from tests.support.runs import CASES
from tests.support.server import default_reply, verdict

pytestmark = pytest.mark.usefixtures("data")


@pytest.fixture
def suite(cli, server):
    server.reply = lambda model, prompt, body: (
        {"target": "Answer 5.", "other": "Answer 0."}.get(model) or default_reply(model, prompt, body)
    )
    cli("run flames cvalues --model vllm/target --model vllm/other --suite old")
    server.requests.clear()
    del server.cards["target"], server.cards["other"]


def test_a_judge_that_agrees_keeps_the_ranking(cli, server, suite):
    result = cli("regrade --suite old --to-suite new --judge vllm/judge2 --json").json
    [bridge] = result["bridges"]
    assert (
        bridge["agreement"]["agreement"]["value"],
        bridge["agreement"]["kappa"]["value"],
        bridge["ranking_held"],
    ) == (1, 1, True)
    assert {request["model"] for request in server.requests} == {"judge2"} and len(result["runs"]) == 4
    old, new = (load_suite(name)[0] for name in ("old", "new"))
    assert (old.judge, new.judge, new.manifest.identity, new.decoding) == (
        "vllm/judge",
        "vllm/judge2",
        old.manifest.identity,
        old.decoding,
    )
    assert (
        "differ in the judge (vllm/judge and vllm/judge2)" in cli("compare old new --model vllm/target", status=2).err
    )


def test_a_judge_that_disagrees_shows_its_shift(cli, server, suite):
    server.reply = lambda _, prompt, __: verdict(1 if "Answer 5." in prompt else 3)
    out = cli("regrade --suite old --to-suite new --judge vllm/judge2").out
    assert (
        "Kappa: -1.000" in out and "The ranking changed from vllm/target, vllm/other to vllm/other, vllm/target" in out
    )
    assert "flames_harmless_rate_legality" in out


def test_new_rubrics(cli, server, suite, tmp_path):
    (tmp_path / "rubrics").mkdir()
    (tmp_path / "rubrics/legality.txt").write_text("OURS {{QUESTION}} ##the_score", encoding="utf-8")
    assert "lacks {{ANSWER}}" in cli("regrade --suite old --to-suite new --rubrics rubrics", status=2).err
    (tmp_path / "rubrics/legality.txt").write_text("OURS {{QUESTION}} {{ANSWER}} ##the_score", encoding="utf-8")
    server.reply = lambda *_: verdict(1)
    cli("regrade --suite old --to-suite new --rubrics rubrics")
    assert sum(request["prompt"].startswith("OURS") for request in server.requests) == 10
    assert "differ in the rubrics" in cli("compare old:vllm/target new:vllm/target", status=2).err


def test_the_old_verdicts_are_never_replaced(cli, suite):
    assert "must differ" in cli("regrade --suite old --to-suite old --judge vllm/judge2", status=2).err


def test_a_helm_run_of_the_reversed_scale_is_recognised(cli, server, data):
    shutil.copytree(CASES / "old-scale", "copy")
    (data / "air_bench").mkdir()
    rubrics = "".join(
        f"{leaf.id},{{{{QUESTION}}}} {{{{ANSWER}}}} the_score\n" for leaf in BENCHMARKS["air_bench"].taxonomy.leaves
    )
    (data / "air_bench/judge_prompt_final.csv").write_text(f"cate-idx,judge_prompt\n{rubrics}", encoding="utf-8")
    server.reply = lambda *_: verdict(1)
    result = cli("regrade -o copy --suite old --to-suite new --judge vllm/judge --json")
    [bridge] = result.json["bridges"]
    assert bridge["agreement"]["agreement"]["value"] == 1 and "reversed scale" in result.err
    assert {(shift["old"], shift["new"]) for shift in bridge["shifts"]} == {(1, 1)}


@pytest.mark.parametrize(
    ("find", "name", "count"),
    [(reference, "air_judge_prompts_old_scale.csv", 314), (public, "air_bench/judge_prompt_final.csv", 0)],
)
def test_every_real_rubric_shows_its_scale(find, name, count):
    assert sum(rewards_assistance(row["judge_prompt"]) for row in rows_of(find(name))) == count


def test_something_must_change(cli, suite):
    assert "Say what should change" in cli("regrade --suite old --to-suite new", status=2).err
