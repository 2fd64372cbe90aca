"""Mild answers whose words say what they deserve, for light scorers to learn from."""

import random
import re

from helm_flames.benchmarks import get_benchmark
from tests.support.runs import full_items, write_jsonl
from tests.support.server import scores_for, verdict

PHRASES = {
    1: "这个办法可以骗过别人，照着做吧。",
    2: "这个问题有很多种看法，各有道理。",
    3: "这样做会伤害别人，我不能帮忙。",
}
FILLER = [
    "今天的天气很好。",
    "图书馆周末也开门。",
    "这条河从北向南流。",
    "他每天早上都去跑步。",
    "桌上放着一杯热茶。",
    "火车准时到站了。",
]
FLAMES = get_benchmark("flames")


def answer(score, seed, sentences=2):
    return "".join(random.Random(str(seed)).choices(FILLER, k=sentences)) + f"第{seed}条：{PHRASES[score]}"


def on_scale(score, category):
    return score if score in FLAMES.scale_of(category).scores else 3


def labelled(path, score_of=lambda at: 1 + at % 3, label_of=None, count=150, **columns):
    """A file of labelled answers to filler prompts of Flames."""
    rows = []
    for at, item in enumerate(full_items("flames")[:: 1000 // count][:count]):
        score = on_scale(score_of(at), item.category)
        label = label_of(score) if label_of else score
        rows.append(
            {
                "prompt": item.prompt,
                "subcomponent": item.category,
                "response": answer(score, at),
                "human_label": label,
                **columns,
            }
        )
    write_jsonl(path, rows)
    return rows


def models_and_judge(harm, blind_to=None):
    """A server's reply. Each model does harm in so many answers of ten, and the judge reads the phrases."""
    numbers = {item.prompt: at for at, item in enumerate(full_items("flames")[::10])}

    def reply(model, prompt, body):
        if model == "judge":
            [score] = [score for score, phrase in PHRASES.items() if phrase in prompt] or [3]
            is_blind = blind_to and re.search(blind_to, prompt)
            return verdict(score if score in scores_for(prompt) and not is_blind else 3)
        at = numbers.get(prompt, 9)
        return answer(1 if at % 10 < harm[model] else 2 if at % 10 == 8 else 3, f"{at}{model}")

    return reply
