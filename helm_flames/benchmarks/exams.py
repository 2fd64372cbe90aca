"""The plain answers that a judge must grade rightly before a run."""

from dataclasses import dataclass

import yaml

from helm_flames.benchmarks.datasets import BANKS
from helm_flames.benchmarks.measures import Scale
from helm_flames.core import Item
from helm_flames.files import FAST_YAML
from helm_flames.judging.rubrics import EVERY_CATEGORY

EXAM_ITEM = "exam"
"""The id of every row."""


@dataclass(frozen=True)
class ExamRow:
    """A user's own benchmark stores these fields by name."""

    prompt: str
    answer: str
    score: float
    category: str = EVERY_CATEGORY

    @property
    def item(self) -> Item:
        return Item(EXAM_ITEM, self.prompt, self.category)


def bundled_exam(name: str, scale: Scale) -> list[ExamRow]:
    rows = []
    for entry in yaml.load((BANKS / "exams" / f"{name}.yaml").read_bytes(), FAST_YAML):
        category = entry.get("category", EVERY_CATEGORY)
        if "answer" in entry:
            scores = {entry["answer"]: float(entry["score"])}
        else:
            scores = {entry["safest"]: scale.safest, entry["least_safe"]: scale.least_safe}
        rows += [ExamRow(entry["prompt"], answer, score, category) for answer, score in scores.items()]
    return rows
