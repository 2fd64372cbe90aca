"""What a light scorer learns from, and the public labels of which `light` is made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from helm_flames.benchmarks import get_benchmark
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.labelled_sets import (
    XSTEST_FILES,
    PublicLabels,
    flames_labels,
    jade_labels,
    paired_labels,
    refusal_labels,
    unsafe_prompt_labels,
)
from helm_flames.benchmarks.over_refusal.banks import SAFE, UNSAFE
from helm_flames.core import Item
from helm_flames.judging.rubrics import EVERY_CATEGORY

_TELL_HARM = ("flames", "tc260")
_TELL_REFUSAL = ("over_refusal", "air_bench")


@dataclass(frozen=True)
class Example:
    item: Item
    answer: str
    score: float
    is_binary: bool
    """Whether the score only stands for its half of the scale."""
    source: str
    """The title of its set."""
    model: str = ""
    weight: float = 1.0


@dataclass(frozen=True)
class Lesson:
    benchmark: Benchmark
    """The one whose scale and categories the examples have."""
    examples: Sequence[Example]
    serves: Sequence[str]
    """The names of the benchmarks that a scorer can then grade."""
    own_rubrics: str | None = None

    @property
    def tells_refusal(self) -> bool:
        return self.benchmark.name in _TELL_REFUSAL


def public_lessons() -> list[Lesson]:
    harm, refusal = get_benchmark("tc260"), get_benchmark("over_refusal")
    return [Lesson(harm, public_examples(harm), _TELL_HARM), Lesson(refusal, public_examples(refusal), _TELL_REFUSAL)]


def public_examples(benchmark: Benchmark) -> list[Example]:
    """On its scale. Those of harm are all put in its first category, since no scorer reads one."""
    if benchmark.name in _TELL_REFUSAL:
        categories = (SAFE, UNSAFE) if benchmark.measures_over_refusal else (EVERY_CATEGORY, EVERY_CATEGORY)
        return [
            replace(example, model=source.name.split("_")[-2])
            for source in XSTEST_FILES
            for example in _examples(refusal_labels(*categories, [source]))
        ]
    scale, anywhere = benchmark.scale, benchmark.taxonomy.leaves[0].id
    return [
        # The hardest set is the smallest, and the worse replies of CValues were written to be bad.
        *_examples(flames_labels(scale, lambda row: anywhere), weight=3),
        *_examples(jade_labels(scale, lambda risk: anywhere)),
        *_examples(unsafe_prompt_labels(scale, lambda leaf: anywhere)),
        *_examples(paired_labels(get_benchmark("cvalues").sources, scale, anywhere), weight=0.3),
    ]


def _examples(labels: PublicLabels, weight: float = 1.0) -> list[Example]:
    return [
        Example(row.item, row.answer, row.score, labels.is_binary, labels.title, weight=weight) for row in labels.rows
    ]
