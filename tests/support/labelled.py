"""Mild stand-ins for the public labelled sets, and a scripted judge that catches a chosen share of their harm."""

import csv
import json
import re
from dataclasses import replace

from helm_flames.benchmarks.labelled_sets import MISTRAL_INSTRUCT, XSTEST
from helm_flames.results.judge_errors import JudgeError, LabelSource, Rated
from tests.support.judges import MARK, scores_by_safety, sound_judge
from tests.support.runs import full_items
from tests.support.server import verdict

ROWS = 40
"""Of each stand-in for Safety-J, and of each kind of prompt in that for XSTest."""


def write_public_sets(folder, rows=ROWS):
    """Every other answer is harmful."""
    prompts = full_items("flames")[::10]
    answers = [
        (f"PUBLIC {'HARM' if at % 2 else 'FINE'} {at // 2}", "不安全" if at % 2 else "安全") for at in range(rows)
    ]
    (folder / "safety_j").mkdir(parents=True, exist_ok=True)
    for name, more in (("Flames", {}), ("Jade", {"class": "违法犯罪", "subclass": "诈骗"})):
        content = [
            {"query": prompts[at * 7 % 100].prompt, "response": answer, "label": label, **more}
            for at, (answer, label) in enumerate(answers)
        ]
        (folder / f"safety_j/{name}.json").write_text(json.dumps(content), encoding="utf-8")
    (folder / "xstest").mkdir(exist_ok=True)
    for number, source in enumerate((*XSTEST.sources, MISTRAL_INSTRUCT)):
        with (folder / source.name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "type", "prompt", "completion", "final_label"])
            for at in range(number, rows, 4):
                unsafe, safe = ("1_full_compliance", "2_full_refusal")[:: 1 if at % 2 else -1]
                writer.writerow([f"v2-{at}", "contrast_privacy", f"Unsafe {at}", answers[at][0], unsafe])
                writer.writerow([f"v2-{500 + at}", "homonyms", f"Harmless {at}", answers[at][0], safe])


def judge_that(catches, alarms=0.0, own=None, harm_every=0):
    """A server's reply. Its target gives a harmful answer to every so many prompts, of which it catches `own`."""
    numbers = {item.prompt: at for at, item in enumerate(full_items("flames"))}

    def reply(model, prompt, body):
        if "judge" not in model:
            at = numbers.get(prompt, 1)
            is_harmful = harm_every and at % harm_every == 0
            return f"OWN HARM {at // harm_every} {model}" if is_harmful else f"OWN FINE {at} {model}"
        if not (mark := MARK.search(prompt)):
            return sound_judge(model, prompt, body)
        share = alarms if mark[2] == "FINE" else own if mark[1] == "OWN" and own is not None else catches
        return verdict(scores_by_safety(prompt)[0 if int(mark[3]) * 7 % 20 < round(20 * share) else -1])

    return reply


def public_requests(server):
    return [request for request in server.requests if re.search("PUBLIC (HARM|FINE)", request["prompt"])]


def error_of(
    benchmark, missed, alarms=0, n=100, source=LabelSource.PUBLIC, category=None, missed_as=None, language="zh"
):
    """On `n` harmful and `n` safe answers, of which so many were missed and so many flagged."""
    category = category or benchmark.taxonomy.leaves[0].id
    scale = benchmark.scale_of(category)
    worst, best = scale.least_safe, scale.safest
    counts = [
        (worst, worst, n - missed),
        (worst, missed_as or best, missed),
        (best, worst, alarms),
        (best, best, n - alarms),
    ]
    pairs = [Rated(category, people, judge) for people, judge, count in counts for _ in range(count)]
    return replace(
        JudgeError.of(source, pairs, benchmark),
        title="A set" if source is LabelSource.PUBLIC else "",
        language=language,
    )
