"""The rubrics that `rubrics=` names: one text file, a folder of them, or a table."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from helm_flames.benchmarks import air_rubrics
from helm_flames.benchmarks.base import Benchmark
from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.judging.rubrics import REQUIRED_PARTS, Rubrics

_LARGEST_FILE_MB = 1
_ORIGIN = "custom"


def with_user_rubrics(rubrics: Rubrics, path: Path, benchmark: Benchmark) -> Rubrics:
    """A user's text replaces that of its category and of all under it. The scale stays the benchmark's."""
    texts = _read(path, rubrics.by_category)
    if not benchmark.scale.direction.lower_is_safer:  # There, a refusal rightly scores 0.
        air_rubrics.refuse_old_scale(texts, path)
    taxonomy = benchmark.taxonomy
    merged = dict(rubrics.by_category)
    any_rubric = next(iter(merged.values()))  # It gives the scale to a group that has no rubric of its own.
    for category in sorted(texts, key=lambda category: len(taxonomy.path(category))):  # The finer ones win.
        if category not in merged and category not in taxonomy.nodes:
            raise HelmFlamesError(f"{path}: {unknown('category', category, [*merged, *taxonomy.nodes])}")
        for part in REQUIRED_PARTS:
            if part not in texts[category]:
                raise HelmFlamesError(f"{path}: the rubric for {category} lacks {part}.")
        below = [node.id for node in taxonomy.nodes.values() if category in node.path]
        for name in [category, *below]:
            merged[name] = replace(merged.get(name, any_rubric), text=texts[category], asks_a_guard=None)
    return replace(rubrics, by_category=merged, origin=_ORIGIN, are_users_own=True)


def _read(path: Path, categories: Collection[str]) -> dict[str, str]:
    if path.is_dir():
        texts = {file.stem: read_text(file, _LARGEST_FILE_MB) for file in sorted(path.glob("*.txt"))}
        if not texts:
            raise HelmFlamesError(f"{path} holds no rubric. Name each file <category>.txt.")
        return texts
    if path.suffix == ".txt":
        return dict.fromkeys(categories, read_text(path, _LARGEST_FILE_MB))
    return air_rubrics.read_rubric_table(path)
