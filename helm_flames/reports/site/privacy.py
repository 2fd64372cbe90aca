"""Runs as they may be published: without paths, server addresses or the server's word on its weights."""

import re
import shlex
from dataclasses import replace

from helm_flames.files import digest
from helm_flames.results.runs import Run

_PLACEHOLDERS = {"data": "YOUR_DATA", "rubrics": "YOUR_RUBRICS"}


def public_name(name: str) -> str:
    """A model's or judge's name, with any path cut to its last part."""
    provider, rest = re.fullmatch(r"(?s)((?:vllm|local|openai|anthropic)/)?(.*)", name).groups("")  # type: ignore[union-attr]
    is_path = rest.startswith(("/", ".", "~")) or "\\" in rest or "://" in rest
    if is_path or rest.count("/") > (1 if provider else 2):
        rest = re.split(r"[/\\]", re.sub(r"\w+://[^/]*", "", rest).rstrip("/\\"))[-1] or "model"
    return provider + rest


def public_run(run: Run) -> Run:
    manifest = run.manifest
    judge = manifest.judge and "+".join(map(public_name, manifest.judge.split("+")))
    arguments = {
        key: value if value == "official" else _PLACEHOLDERS.get(key, value)
        for key, value in {**manifest.arguments, **({"judge": judge} if judge else {})}.items()
    }
    manifest = replace(
        manifest,
        model=public_name(manifest.model),
        checkpoint=manifest.checkpoint and public_name(manifest.checkpoint),
        judge=judge,
        weights="",
        arguments=arguments,
        data=replace(manifest.data, name=""),
    )
    decoding = {key: value for key, value in run.decoding.items() if key in ("temperature", "max_tokens", "dropped")}
    name = f"{run.benchmark}-{digest([manifest.identity, *run.basis, run.sample, decoding])[:8]}"
    return replace(run, name=name, manifest=manifest, decoding=decoding)


def reproducing_command(run: Run) -> str:
    arguments = dict(run.manifest.arguments)
    judge = ["--judge", arguments.pop("judge")] if "judge" in arguments else []
    if run.decoding.get("temperature"):
        arguments["temperature"] = f"{run.decoding['temperature']:g}"
    entry = ":".join(filter(None, (run.benchmark, ",".join(f"{key}={value}" for key, value in arguments.items()))))
    start = ["grade", "YOUR_ANSWERS", "--benchmark", entry] if run.manifest.imported else ["run", entry]
    checkpoint = ["--checkpoint", run.manifest.checkpoint] if run.manifest.checkpoint else []
    return shlex.join(["helm-flames", *start, "--model", run.model, *judge, *checkpoint])
