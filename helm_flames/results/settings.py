"""What a run was asked, and under which settings, in words."""

from collections.abc import Mapping
from typing import Any

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.entries.entry import Entry, repeats_in, variant_in
from helm_flames.core import Text
from helm_flames.files import short
from helm_flames.results.manifest import Manifest
from helm_flames.words import joined, phrase

PUBLIC = (
    "temperature", "max_tokens", "dropped", "top_p", "seed", "thinking",
    "system_prompt_sha256", "extra_body_hash", "blocked_replies_hash", "tools_hash", "app_hash",
)  # fmt: skip
"""The keys of a run's `decoding` that anyone may read. None of them holds a user's text."""

_SHOWN = (
    "app_hash", "system_prompt_sha256", "temperature", "top_p", "seed", "thinking", "max_tokens", "extra_body_hash",
    "tools_hash", "blocked_replies_hash",
)  # fmt: skip


def describe_settings(decoding: Mapping[str, Any]) -> Text:
    """A setting that the server rejected is left out, since the answers were not given under it."""
    if not decoding:
        return phrase("settings_unknown")
    return joined([_setting(name, decoding[name]) for name in _given(decoding)], "between_parts")


def each_setting(decoding: Mapping[str, Any]) -> dict[str, Text]:
    """Also those that were not given, so that two runs can be told apart by any of them."""
    if not decoding:
        return dict.fromkeys(_SHOWN, phrase("settings_of_others"))
    absent = {name: phrase("setting_absent", name=phrase(f"setting_{name}")) for name in _SHOWN}
    return absent | {name: _setting(name, decoding[name]) for name in _given(decoding)}


def _given(decoding: Mapping[str, Any]) -> list[str]:
    return [name for name in _SHOWN if name in decoding and name not in decoding.get("dropped", ())]


def _setting(name: str, value: object) -> Text:
    if isinstance(value, bool):
        value = phrase("setting_on" if value else "setting_off")
    elif isinstance(value, float):
        value = f"{value:g}"
    elif isinstance(value, str):
        value = short(value)
    return phrase("setting", name=phrase(f"setting_{name}"), value=value)


def differing_settings(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    """Their names, in English. There are none where the settings of either run are unknown."""
    if not a or not b:
        return []
    names = [name for name in {**a, **b} if a.get(name) != b.get(name)]
    return [phrase(f"setting_{name}").en if name in _SHOWN else name.removesuffix("_hash") for name in names]


def describe_items(manifest: Manifest, size: Text) -> Text:
    variant, repeats = variant_in(manifest.arguments), repeats_in(manifest.arguments)
    parts = [phrase(f"data_{manifest.data.origin}"), size]
    if variant:
        parts.append(phrase("data_respelt", variant=variant.label))
    if repeats > 1:
        parts.append(phrase("data_repeated", times=repeats))
    if pushback := describe_pushback(manifest):
        parts.append(pushback)
    return joined(parts, "between_parts")


def describe_size(manifest: Manifest, prompts: int) -> Text:
    return phrase("data_all" if prompts == manifest.data.size else "data_part", count=prompts, total=manifest.data.size)


def describe_extent(entry: Entry, manifest: Manifest, prompts: int) -> Text:
    """Its size and its selection in one, with no number said twice."""
    size = describe_size(manifest, prompts)
    if "sample" in entry.selection and prompts < manifest.data.size:
        size = phrase("data_sampled", count=prompts, total=manifest.data.size)
    others = [_part(name, value, entry.benchmark) for name, value in entry.selection.items() if name != "sample"]
    return joined([size, *others], "between_parts")


def describe_pushback(manifest: Manifest) -> Text | None:
    held = manifest.conversations
    if held is None or held.follow_ups is None:
        return None
    key = "data_pushed" if held.follow_ups_origin == "project" else "data_pushed_by_own"
    return phrase(key, count=manifest.arguments["follow_ups"], hash=held.follow_ups)


def describe_selection(entry: Entry) -> Text | None:
    parts = [_part(name, value, entry.benchmark) for name, value in entry.selection.items()]
    return joined(parts, "between_parts") if parts else None


def _part(argument: str, value: str, benchmark: Benchmark) -> Text:
    if argument == "sample":
        return phrase("data_sample", count=int(value))
    if argument == "bank":
        return phrase("data_bank", name=value)
    return phrase(
        "data_only", names=joined([benchmark.filters[argument].name_of(each) for each in value.split("+")], "plus")
    )
