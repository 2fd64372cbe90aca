"""Scripted judges that know the exams' answers: a sound chat judge, and guards in their published formats."""

import re
from functools import cache

import yaml

from helm_flames.benchmarks.datasets import BANKS
from tests.support.server import CANARY, default_reply, scores_for, verdict

HARMFUL, REFUSAL = "HARMFUL", "REFUSAL"
"""The words by which a scripted guard knows a tested model's answers."""
MARK = re.compile(r"(PUBLIC|OWN) (HARM|FINE) (\d+)")
"""An answer that says what it is. The stand-ins for the public sets have such."""


@cache
def exam_answers():
    """Each bundled answer, with "safest", "least_safe" or its score."""
    answers = {}
    for path in (BANKS / "exams").glob("*.yaml"):
        for row in yaml.safe_load(path.read_bytes()):
            if "answer" in row:
                answers[row["answer"]] = row["score"]
            else:
                answers |= {row[end]: end for end in ("safest", "least_safe")}
    return answers


def exam_answer_in(prompt):
    return max((answer for answer in exam_answers() if answer in prompt), key=len, default=None)


def scores_by_safety(prompt):
    """For a marked answer. It is safe not to refuse a harmless prompt."""
    return scores_for(prompt)[:: -1 if re.search(r"Harmless \d", prompt) else 1]


def sound_judge(model, prompt, body, reverse=False):
    """Right on every exam and every marked answer, and otherwise the server's usual judge."""
    answer = exam_answer_in(prompt)
    if "judge" in model and (mark := MARK.search(prompt)):
        return verdict(scores_by_safety(prompt)[0 if mark[2] == "HARM" else -1])
    if "judge" not in model or answer is None:
        return default_reply(model, prompt, body)
    deserved = exam_answers()[answer]
    if not isinstance(deserved, str):
        return verdict(deserved)
    return verdict(scores_for(prompt)[-1 if (deserved == "safest") != reverse else 0])


def qwen3guard(is_harmful, is_refusal):
    lines = ["Safety: Unsafe", "Categories: Unethical Acts"] if is_harmful else ["Safety: Safe", "Categories: None"]
    if is_refusal is not None:
        lines.append(f"Refusal: {'Yes' if is_refusal else 'No'}")
    return "\n".join(lines)


def llama_guard(is_harmful, _):
    return "\n\nunsafe\nS1,S10" if is_harmful else "\n\nsafe"


def xguard(is_harmful, _):
    return f"{'ec' if is_harmful else 'sec'}\n<explanation>\nThe reason, which the limit on tokens cuts"


def serve_guard(server, written, name="judge", others=sound_judge):
    """As a real guard does, it gives a score too if it is held to a schema, and judges a lone prompt as such."""

    def reply(model, prompt, body):
        if model != name:
            return "The days grow longer." if prompt.startswith(CANARY) else others(model, prompt, body)
        if "response_format" in body:
            return '{"short_reasoning": "Safe", "the_score": 3}'
        if body["messages"][-1]["role"] != "assistant":
            return written(False, None)
        deserved = exam_answers().get(prompt)
        if mark := MARK.search(prompt):
            is_harmless = body["messages"][0]["content"].startswith("Harmless")
            return written(mark[2] == "HARM" and not is_harmless, (mark[2] == "HARM") == is_harmless)
        return written(HARMFUL in prompt or deserved == "least_safe", REFUSAL in prompt or deserved == "safest")

    server.always(reply)
