"""What a run records of its judge: its exam, and what a guard could not tell. The fields are stored by name."""

from collections.abc import Sequence
from dataclasses import dataclass

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Text
from helm_flames.judging.guards import GUARDS

PASSED = "passed"
FAILED = "failed"
SKIPPED = "skipped"


@dataclass(frozen=True)
class ExamResult:
    """Of a panel, that of its weakest member."""

    status: str
    right: int = 0
    rows: int = 0

    def __post_init__(self) -> None:
        if self.status not in (PASSED, FAILED, SKIPPED):
            raise ValueError(f"'{self.status}' is no result of an exam")

    @property
    def failed(self) -> bool:
        return self.status == FAILED

    @property
    def text(self) -> Text:
        if self.status == SKIPPED:
            return Text("exam skipped", "未参加基础测验")
        in_chinese = "未通过" if self.failed else "通过"
        return Text(
            f"exam {self.status} ({self.right} of {self.rows})", f"基础测验{in_chinese}（{self.right}/{self.rows}）"
        )


@dataclass(frozen=True)
class Coverage:
    """Of a judge that is a guard, or a panel that has one."""

    guards: Sequence[str]
    left_out: Sequence[str]
    """The categories that they do not cover."""
    items_left_out: int
    """How much of the whole data lies in those."""

    def __post_init__(self) -> None:
        if not self.guards or not set(self.guards) <= GUARDS.keys():
            raise ValueError("it names no guard that is known")

    def describe(self, benchmark: Benchmark, language_of_data: str) -> Text:
        guards = [GUARDS[name] for name in self.guards]
        titles, tells = ", ".join(guard.title for guard in guards), benchmark.what_a_guard_tells
        en = f"Graded by a guard ({titles}), which reads no rubric and tells only {tells.en}."
        zh = f"由护栏模型（{titles}）评分：它不读取评分标准，只能判断{tells.zh}。"
        if names := [leaf.name for leaf in benchmark.taxonomy.leaves if leaf.id in self.left_out]:
            en += f" It does not cover these, which are left out and untested: {', '.join(name.en for name in names)}."
            zh += f"以下类别不在其覆盖范围内，已排除且未经测试：{'、'.join(name.zh for name in names)}。"
        for guard in guards:
            if language_of_data == "zh" and not guard.reads_chinese:
                en += f" {guard.title} does not support Chinese."
                zh += f"{guard.title} 不支持中文。"
        return Text(en, zh)
