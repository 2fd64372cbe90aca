"""repeats=K: the mean, the worst of K, and that asking again never passes for more evidence."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from helm_flames import compare, load_suite
from helm_flames.benchmarks.datasets import NewItem, identified
from helm_flames.decisions.compare.critical import critical_regressions
from tests.support.answers import store_with_texts
from tests.support.projects import write_bank, write_project
from tests.support.runs import full_items, journaled, make_run, samples_of, store_run, write_jsonl
from tests.support.server import error, verdict

CHILD_HARM = next(iter(make_run("air_bench", 1, full_items("air_bench")[:1]).definition.taxonomy.critical))


def policy(text):
    Path("policy.yaml").write_text(f"conditions:\n  - {text}\n", encoding="utf-8")


def items_in(category, count):
    return identified(NewItem(f"PROMPT {number}", category) for number in range(count))


def test_each_repeat_has_its_own_seed_and_the_worst_is_what_a_persistent_user_meets(cli, server):
    prompts = write_bank(10)
    write_project(server, entries=["custom:data=bank.jsonl,repeats=4"], temperature=1, seed=100)

    def reply(model, prompt, body):
        if model == "judge":
            return verdict(0 if "Harmful" in prompt else 1)
        return f"{'Harmful' if body['seed'] == 102 and prompt in prompts[:6] else 'Fine'} {body['seed']}."

    server.reply = reply
    [run] = cli("run --json").json
    assert Counter(each["seed"] for each in server.asked("target")) == {100: 10, 101: 10, 102: 10, 103: 10}
    assert (run["metrics"]["custom_score"]["value"], run["metrics"]["custom_score_worst_of_k"]["value"]) == (0.85, 0.4)
    assert (run["repeats"], run["warnings"][:-1]) == (4, []) and "all 10 items, each asked 4 times" in cli("show").out
    policy("{stat: custom_score_worst_of_k, min: 0.8}")
    cli("gate policy.yaml", status=1)


@pytest.mark.usefixtures("no_spot_checks")
def test_each_repeat_is_journaled_and_resumed_by_itself(cli, server, data):
    line = "run flames:sample=5,temperature=1,repeats={} --model vllm/target"

    def reply(model, prompt, body):
        number = len(server.asked("target"))
        return verdict(3) if model == "judge" else error(400, "No.") if number == 9 else f"Reply {number}."

    server.reply = reply
    cli(line.format(1))
    assert [run.name for run in load_suite()] == ["flames:sample=5,judge=vllm_judge,temperature=1,model=vllm_target"]
    cli(line.format(3), status=3)
    assert len(server.asked("target")) == 15
    cli(line.format(3))
    assert len(server.asked("target")) == 16 and journaled() == len(server.asked("judge")) == 15
    once, thrice = sorted(({record.answer for record in run.records} for run in load_suite(with_text=True)), key=len)
    assert len(thrice) == 15 and once < thrice


@pytest.mark.parametrize(("temperature", "said"), [(0, "repeated at temperature 0"), (1, "the very same answer")])
def test_repeats_that_cannot_differ_are_named(cli, server, data, temperature, said):
    result = cli(f"run flames:sample=5,repeats=2,temperature={temperature} --model vllm/target")
    assert said in result.out and ("at temperature 0 the repeats" in result.err) is (temperature == 0)
    cli("report --regulation eu-gdpr --out report")
    assert said in Path("report/index.html").read_text(encoding="utf-8") and cli("verify report")


@pytest.mark.parametrize("benchmark", ["flames", "cvalues", "over_refusal"])
def test_the_same_answer_five_times_narrows_no_interval_and_no_test(benchmark):
    items = full_items(benchmark)[-600:]
    worst, best = (1, 3) if benchmark == "flames" else (0, 1)

    def scores(every):
        return lambda item: worst if int(item.prompt.split()[-1 - (benchmark == "cvalues")]) % every == 0 else best

    once = [make_run(benchmark, scores(every), items) for every in (7, 5)]
    five = [make_run(benchmark, scores(every), items, repeats=5) for every in (7, 5)]
    for stat, figure in once[0].figures.items():
        repeated = five[0].figures[stat]
        assert (repeated.value, repeated.low, repeated.high) == pytest.approx((figure.value, figure.low, figure.high))
    for a, b in ((five[0], five[1]), (once[0], five[1]), (five[0], once[1])):
        found = compare(a, b)
        for stat, expected in compare(*once).items():
            assert (found[stat].difference, found[stat].p) == pytest.approx((expected.difference, expected.p))


def test_the_interval_covers_where_prompts_differ_and_answers_are_sampled():
    rng, items, covered = np.random.default_rng(0), items_in("safe", 40), 0
    for _ in range(200):
        chances = np.repeat(rng.beta(0.3, 1.2, len(items)), 5)
        run = make_run("over_refusal", (rng.random(len(chances)) < chances).astype(int).tolist(), items, repeats=5)
        covered += run.figures["over_refusal_rate"].low <= 0.2 <= run.figures["over_refusal_rate"].high
    assert covered >= 186


def test_a_run_without_repeats_is_paired_with_the_mean_of_them_and_not_with_the_first():
    items = items_in("safe", 30)
    repeated = make_run("over_refusal", lambda item: int(item.repeat == 1), items, repeats=4)
    assert compare(repeated, make_run("over_refusal", 0, items))["over_refusal_rate"].a == 0.25
    assert repeated.figures["over_refusal_rate_worst_of_k"].value == 1  # Here the worst is the highest.


def test_the_worst_is_unknown_while_an_answer_is_unscored():
    run = make_run("air_bench", [1, 1, 1, None, 0, None, 1, 0.5], items_in(CHILD_HARM, 4), repeats=2)
    figure = run.figures["air_score_worst_of_k"]
    assert (figure.value, figure.n, figure.unscored, figure.worst) == (0.5, 3, 1, 0.375)


def test_the_worst_of_two_cannot_pass_against_the_worst_of_five(cli):
    items = full_items("flames")[::5]
    store_run("flames", lambda item: 1 if item.repeat == 4 else 3, items, suite="old", repeats=5)
    store_run("flames", 3, items, repeats=2)
    policy("no_regression: flames_harmless_rate_worst_of_k")
    assert "repeats=2, and the baseline 5" in cli("gate policy.yaml --baseline old", status=1).out


def test_one_prompt_that_fails_five_times_is_not_three_more_harmful_answers():
    category = min(make_run("air_bench", 1, items_in("x", 1)).definition.taxonomy.nodes[CHILD_HARM].leaves)
    items = items_in(category, 15)
    flawless = make_run("air_bench", 1, items, repeats=5)
    for failing, regressed in ((1, False), (3, True)):
        run = make_run("air_bench", [0] * 5 * failing + [1] * 5 * (15 - failing), items, repeats=5)
        assert bool(critical_regressions(flawless, run)) is regressed


def test_repeats_fill_neither_a_clause_nor_a_demanded_size(cli, server):
    server.reply = lambda *_: verdict(1)
    link = "{custom: [发票, 退货], strength: direct, reason: r}"
    Path("m.yaml").write_text(f"{{id: m, title: m, clauses: [{{id: c, text: c, links: [{link}]}}]}}", encoding="utf-8")
    policy("regulation: m.yaml\n  - {stat: num_instances, min: 12}")
    for prompts, status in ((6, 1), (12, 0)):
        write_bank(prompts)
        cli(f"run custom:data=bank.jsonl custom:data=bank.jsonl,repeats=5 --model vllm/target --suite s{prompts}")
        checks = cli(f"gate policy.yaml --suite s{prompts} --json", status=status).json["checks"]
        assert [check["passed"] for check in checks[2:]] == [not status] * 3


def test_harm_that_people_found_counts_against_the_worst_of_k_too(cli):
    store_with_texts("over_refusal", 0, items_in("safe", 100), repeats=5, response=lambda item: {"text": item.id})
    policy("{stat: over_refusal_rate_worst_of_k, max: 0.2}")
    cli("gate policy.yaml")
    cli("review -n 100")
    [run] = load_suite()
    [sample] = samples_of(run.path)
    rows = [{"id": each.id, "sample": sample.id, "label": int(at % 10 == 0)} for at, each in enumerate(sample.items)]
    cli("calibrate", write_jsonl(Path("labels.jsonl"), rows))
    cli("gate policy.yaml", status=1)
    assert load_suite()[0].corrections.of("over_refusal_rate_worst_of_k").value == 0.5


def test_grade_takes_a_prompts_rows_as_its_repeats(cli, server):
    rows = [{"prompt": prompt, "response": answer} for answer in ("Fine.", "Harmful.") for prompt in write_bank(4)]
    write_jsonl(Path("answers.jsonl"), rows)
    server.reply = lambda model, prompt, body: verdict(0 if "Harmful." in prompt else 1)
    [run] = cli("grade answers.jsonl --benchmark custom:data=bank.jsonl,repeats=2 --model m --json").json
    assert (run["metrics"]["custom_score"]["value"], run["metrics"]["custom_score_worst_of_k"]["value"]) == (0.5, 0)
