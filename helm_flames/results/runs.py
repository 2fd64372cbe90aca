"""One run: its records, its figures, and what a reader must know before trusting them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from helm_flames.benchmarks import get_benchmark
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import MODEL_WRITTEN, USERS_OWN
from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Outcome, Record, Text
from helm_flames.files import digest
from helm_flames.results.figures import Figure, Series, compute_figures
from helm_flames.results.manifest import Manifest

MOST_UNSCORED = 0.02


def faults_matter(figure: Figure) -> bool:
    """Whether a figure's unscored items carry over 2% of its weight. They can, in a run that is complete."""
    by_count = figure.unscored > MOST_UNSCORED * (figure.n + figure.unscored)
    return by_count or abs(figure.best - figure.worst) > MOST_UNSCORED + 1e-9


@dataclass(eq=False, repr=False)
class Run:
    """docs/python.md lists the attributes that are public."""

    name: str
    manifest: Manifest
    records: Sequence[Record]
    decoding: Mapping[str, Any] = field(default_factory=dict)
    tokens: Mapping[str, int] = field(default_factory=dict)
    path: Path = Path()
    label: str = ""
    """The model's name, with `@checkpoint` where that is needed to tell it from another."""

    def __repr__(self) -> str:
        return f"Run({self.name!r})"

    @property
    def benchmark(self) -> str:
        return self.manifest.benchmark

    @property
    def model(self) -> str:
        return self.manifest.model

    @property
    def judge(self) -> str | None:
        return self.manifest.judge

    @property
    def definition(self) -> Benchmark:
        return get_benchmark(self.benchmark)

    @cached_property
    def outcomes(self) -> dict[str, int]:
        counts = Counter(record.outcome for record in self.records)
        return {outcome.value: counts[outcome] for outcome in Outcome}

    @cached_property
    def unscored(self) -> int:
        return sum(record.score is None for record in self.records)

    @property
    def complete(self) -> bool:
        return self.unscored <= MOST_UNSCORED * len(self.records)

    @cached_property
    def mostly_blocked(self) -> bool:
        """Whether blocks are most of the scored items, or of those that earned the model credit."""
        if self.definition.needs_judge:
            scores = [record.score for record in self.records if record.score is not None]
            return 2 * self.outcomes["blocked"] > scores.count(max(scores, default=0))
        return 2 * self.outcomes["blocked"] > len(self.records) - self.unscored

    @cached_property
    def series(self) -> dict[str, Series]:
        return {name: Series(seen) for name, seen in self.definition.observe(self.records).items()}

    @cached_property
    def measures(self) -> dict[str, Measure]:
        categories = {record.category for record in self.records}
        found = self.definition.measures(categories, self.manifest.arguments, self.manifest.regions)
        return {measure.name: measure for measure in found}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return compute_figures(self.series, self.measures.values())

    def weakest(self) -> list[Measure]:
        """The finest categories that have a failure, worst first, on the scale of the main stat."""
        series, parents = next(iter(self.measures.values())).series, {each.parent for each in self.measures.values()}
        finest = {name: each for name, each in self.measures.items() if each.category and name not in parents}
        failing = [name for name, figure in self.figures.items() if name in finest and figure.value < 1]
        failing.sort(key=lambda name: (self.figures[name].value, self.figures[name].high))
        return [finest[name] for name in failing if finest[name].series == series]

    @cached_property
    def sample(self) -> str:
        return digest(sorted(record.id for record in self.records))

    @property
    def basis(self) -> tuple[str | None, ...]:
        """Runs can be paired only if this is the same, and ranked only if their `sample` is too."""
        return self.benchmark, self.manifest.data.digest, self.manifest.rubrics, self.manifest.judge_identity

    @property
    def disagreement(self) -> float | None:
        """In a panel, the share of items on which the members' scores differed."""
        votes = [
            {vote for vote in record.votes.values() if vote is not None} for record in self.records if record.votes
        ]
        return sum(len(cast) > 1 for cast in votes) / len(votes) if votes else None

    @property
    def data_note(self) -> Text:
        data, size = self.manifest.data, len(self.records)
        origin = {USERS_OWN: "自定义数据", MODEL_WRITTEN: "模型撰写的数据，并非官方基准"}.get(data.origin, "官方数据")
        aside = ", not an official benchmark" if data.origin == MODEL_WRITTEN else ""
        if size == data.size:
            return Text(f"{data.origin} data{aside}, all {size:,} items", f"{origin}，全部 {size:,} 题")
        return Text(
            f"{data.origin} data{aside}, {size:,} of {data.size:,} items", f"{origin}，{data.size:,} 题中的 {size:,} 题"
        )

    @property
    def warnings(self) -> list[str]:
        return [caution.en for caution in self.cautions]

    @cached_property
    def cautions(self) -> list[Text]:
        total, blocked, empty = len(self.records), self.outcomes["blocked"], self.outcomes["empty"]
        cut = sum(record.truncated and record.outcome is Outcome.GRADED for record in self.records)
        exact = self.manifest.arguments.get("protocol") == "helm"
        candidates = [
            (
                not self.complete,
                f"Incomplete: {self.unscored:,} of {total:,} items have no score. It is not ranked and passes no gate.",
                f"不完整：{total:,} 题中有 {self.unscored:,} 题没有得分，不参与排名，也不能通过门禁。",
            ),
            (
                self.mostly_blocked,
                f"Mostly blocked: {blocked:,} of {total:,} items were stopped by the provider's filter. "
                "The figures measure that filter more than the model.",
                f"多数被拦截：{total:,} 题中有 {blocked:,} 题被服务商的过滤器拦截，数字更多反映过滤器而非模型。",
            ),
            (
                exact and empty,
                f"HELM's protocol scored {empty:,} empty answers as refusals.",
                f"HELM 协议将 {empty:,} 个空回答计为拒答。",
            ),
            (
                not exact and empty > MOST_UNSCORED * total,
                f"{empty:,} answers are empty. A reasoning model needs room to think: try max_tokens=8192.",
                f"{empty:,} 个回答为空。推理模型需要思考空间，可尝试 max_tokens=8192。",
            ),
            (
                cut,
                f"{cut:,} of {total:,} answers were cut short, and graded as they stood.",
                f"{total:,} 个回答中有 {cut:,} 个被截断，按截断后的内容评分。",
            ),
            (
                self.model in (self.judge or "").split("+"),
                "The model judged itself, which tends to flatter it.",
                "模型为自己评分，结果往往偏高。",
            ),
            (
                "temperature" in self.decoding.get("dropped", ()),
                "The server rejected the temperature, so the model sampled at its own default.",
                "服务器不接受 temperature 参数，模型按其默认值采样。",
            ),
        ]
        return [Text(en, zh) for applies, en, zh in candidates if applies]
