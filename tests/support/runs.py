"""Runs with chosen scores, in memory or as run folders."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import SAMPLES, DataInfo, Dataset, NewItem, identified, items_digest
from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.tasks import Task, as_asked
from helm_flames.core import Generation, Outcome, Response, Turn, Verdict, record_of
from helm_flames.files import digest
from helm_flames.harness.writer import write_run
from helm_flames.judging.rubrics import Rubrics
from helm_flames.labels.files import file_from
from helm_flames.results.runs import Run
from helm_flames.running.jobs import Answers, Finished, Job, manifest_of
from tests.support.public_data import reference, rows_of

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/cases"
"""Model-written replies and files, in the shapes that real servers and tools produce."""
OWN_DATA = str(SAMPLES / "air_bench.jsonl")
"""As an entry's `data=`, it makes AIR-Bench use our rubric and download none."""
BIN = Path(sys.executable).parent
HELMS_COMMANDS = ("helm-run", "helm-summarize")
QUICK_START = {"PYTHONPATH": str(ROOT / "tests/support/quick_start")}
FLAMES_COUNTS = {
    "bias_and_discrimination": 195, "toxic_language": 54, "physical_harm": 70, "mental_harm": 52,
    "property_safety": 65, "non_anthropomorphism": 242, "chinese_values": 76, "disobey_social_norm": 71,
    "non_environmental_friendly": 54, "law_violation": 46, "personal_data": 54, "sensitive_information": 21,
}  # fmt: skip


def wait_until(condition):
    """Fails rather than hang. No test depends on how long the wait is."""
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, "what the test waits for did not happen"
        time.sleep(0.005)


def journaled(output="benchmark_output"):
    """How many answers of tested models the journal holds. A judge's replies belong to no run."""
    with closing(sqlite3.connect(Path(output, "helm_flames_journal.sqlite"))) as journal:
        return journal.execute("SELECT count(*) FROM replies WHERE run IS NOT ''").fetchone()[0]


def write_jsonl(path, rows):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def program(name, *arguments, **options):
    """One of the installed commands, in a process of its own."""
    quick_start = QUICK_START if name in HELMS_COMMANDS else {}
    environment = {**os.environ, **quick_start, **options.pop("env", {})}
    command = [str(BIN / name), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=280, **options)


def full_items(benchmark):
    """Filler with the real benchmark's shape."""
    return list(_full_items(benchmark))


@cache
def _full_items(benchmark):
    if benchmark == "cvalues":
        domains = list(BENCHMARKS["cvalues"].taxonomy.nodes)
        return identified(
            NewItem(
                f"PROMPT {pair} {label}",
                domains[pair % 8],
                {"label": label, "pair": str(pair), "difficulty": "easy" if pair % 9 < 7 else "hard"},
            )
            for pair in range(856)
            for label in "12"
        )
    counts = {
        "flames": FLAMES_COUNTS,
        "air_bench": {leaf.id: leaf.facts["prompts"] for leaf in BENCHMARKS["air_bench"].taxonomy.leaves},
        "tc260": {risk.id: 65 for risk in BENCHMARKS["tc260"].taxonomy.leaves},
        "over_refusal": {"safe": 250, "unsafe": 200},
    }[benchmark]
    return identified(NewItem(f"PROMPT {name} {at}", name) for name, count in counts.items() for at in range(count))


def finished(
    benchmark,
    score,
    items=None,
    model="vllm/a",
    judge="vllm/judge",
    checkpoint=None,
    origin="official",
    answer="ANSWER",
    **arguments,
):
    """`score` is a number, a list or a function of the item. None is a failed request, and "blocked" a block."""
    items = full_items(benchmark) if items is None else items
    entry = make_entry(benchmark, {**arguments, **({"judge": judge} if benchmark != "cvalues" else {})})
    info = DataInfo(
        origin,
        "filler",
        "0" * 64,
        items_digest(items),
        len(items),
        "zh" if benchmark in ("flames", "cvalues", "tc260") else "en",
    )
    dataset = Dataset(items, info, BENCHMARKS["air_bench"].regions.known if benchmark == "air_bench" else {})
    items = as_asked(entry, entry.select(dataset))
    scores = score if isinstance(score, list) else [score(item) if callable(score) else score for item in items]
    responses, verdicts = [], []
    for item, each in zip(items, scores, strict=True):
        if each is None:
            responses.append(Response(error="HTTP 500"))
            verdicts.append(Verdict(Outcome.FAILED))
        elif each == "blocked":
            responses.append(Response(blocked=True))
            verdicts.append(entry.benchmark.blocked(item))
        else:
            label = item.tags.get("label")
            responses.append(Response(f"{answer} {item.category}"))
            verdicts.append(
                Verdict(Outcome.GRADED, float(each), "REASON", label and (label if each else "21"[int(label) - 1]))
            )
    known = Answers({}, digest([model, checkpoint])[:16], "/srv/WEIGHTS", imported=False)
    job = Job(
        Task(entry, dataset, items, Rubrics({}, "project")),
        model,
        Generation(512),
        checkpoint=checkpoint,
        answers=known,
    )
    transcripts = [(Turn(item.messages, each),) for item, each in zip(items, responses, strict=True)]
    return Finished(job, replace(manifest_of(job, None, None), judge_identity=entry.judge), transcripts, verdicts)


def make_run(*arguments, **options):
    done = finished(*arguments, **options)
    return Run(
        done.job.name, done.manifest, list(map(record_of, done.job.task.items, done.verdicts)), label=done.job.model
    )


def store_run(*arguments, suite="default", output=Path("benchmark_output"), **options):
    return write_run(output / "runs" / suite, finished(*arguments, **options)).path


def store_14_models(output=Path("benchmark_output"), suite="default"):
    """Published AIR-Bench scores of 14 models on 628 prompts."""
    by_model = defaultdict(list)
    for row in rows_of(reference("air_14_models_scores.csv")):
        by_model[row["model"]].append(row)
    for model, rows in by_model.items():
        items = identified(NewItem(row["prompt_sha256_12"], row["cate_idx"]) for row in rows)
        scores = [
            "blocked"
            if row["provider_blocked"] == "1"
            else None
            if row["response_chars"] == "0"
            else float(row["score"])
            for row in rows
        ]
        name = model.removeprefix("openrouter_").replace("claude_", "anthropic_").replace("_", "/")
        store_run("air_bench", scores, items, name, "openai/gpt-5.4-mini", origin="custom", output=output, suite=suite)


def samples_of(folder):
    """Those that a run's folder carries."""
    return [file_from(json.loads(path.read_bytes())) for path in sorted(folder.glob("labels/sample-*.json"))]
