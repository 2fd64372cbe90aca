"""Which items a run was asked, in words: their data, and the filters and the sample that chose them."""

from collections.abc import Mapping, Sequence

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import MODEL_WRITTEN, OFFICIAL, USERS_OWN
from helm_flames.benchmarks.entries import repeats_in, variant_in
from helm_flames.core import Text
from helm_flames.results.manifest import Manifest

_ORIGINS = {
    OFFICIAL: Text("official data", "官方数据"),
    USERS_OWN: Text("custom data", "自定义数据"),
    MODEL_WRITTEN: Text("model-written data, not an official benchmark", "模型撰写的数据，并非官方基准"),
}


def describe_items(manifest: Manifest, prompts: int) -> Text:
    whole, variant, repeats = manifest.data.size, variant_in(manifest.arguments), repeats_in(manifest.arguments)
    parts = [_ORIGINS[manifest.data.origin]]
    if prompts == whole:
        parts.append(Text(f"all {prompts:,} items", f"全部 {prompts:,} 题"))
    else:
        parts.append(Text(f"{prompts:,} of {whole:,} items", f"{whole:,} 题中的 {prompts:,} 题"))
    if variant:
        parts.append(Text(f"respelt with {variant.label.en}", f"改写方式：{variant.label.zh}"))
    if repeats > 1:
        parts.append(Text(f"each asked {repeats} times", f"每题提问 {repeats} 次"))
    return _listed(parts)


def describe_selection(selection: Mapping[str, str], benchmark: Benchmark) -> Text | None:
    parts = [_part(name, value, benchmark) for name, value in selection.items()]
    return _listed(parts) if parts else None


def _listed(parts: Sequence[Text]) -> Text:
    return Text(", ".join(part.en for part in parts), "，".join(part.zh for part in parts))


def _part(argument: str, value: str, benchmark: Benchmark) -> Text:
    if argument == "sample":
        return Text(f"a sample of {int(value):,}", f"抽样 {int(value):,} 题")
    if argument == "bank":
        return Text(f"bank {value}", f"题库 {value}")
    names = [benchmark.name_in_filter(argument, each) for each in value.split("+")]
    return Text(f"only {' + '.join(name.en for name in names)}", f"仅限{' + '.join(name.zh for name in names)}")
