"""From the words of a command line to jobs."""

import math
from collections.abc import Mapping, Sequence

from helm_flames.benchmarks.entries import make_entry, split_entry
from helm_flames.benchmarks.tasks import Task, load_task
from helm_flames.core import Generation
from helm_flames.errors import HelmFlamesError
from helm_flames.running.jobs import Job


def plan_jobs(
    descriptions: Sequence[str], models: Sequence[str], defaults: Mapping[str, object], checkpoint: str | None
) -> list[Job]:
    """Each entry for each model. An entry's own arguments win over the defaults."""
    if not descriptions:
        raise HelmFlamesError("Name what to run, such as: flames cvalues air_bench over_refusal.")
    given_defaults = {key: value for key, value in defaults.items() if value is not None}
    tasks: dict[str, Task] = {}
    jobs: dict[tuple[str, str, Generation], Job] = {}  # What is named twice is run once.
    for description in descriptions:
        name, given = split_entry(description)
        tested = [given.pop("model")] if "model" in given else models
        if not tested:
            raise HelmFlamesError("Name a model to test with --model, such as vllm/Qwen/Qwen3-8B, or with --serve.")
        temperature = _temperature(given.pop("temperature", "0"))
        entry = make_entry(name, {**given_defaults, **given})
        if entry.name not in tasks:
            tasks[entry.name] = load_task(entry)
        generation = Generation(entry.max_tokens, temperature)
        for model in tested:
            jobs[entry.name, model, generation] = Job(tasks[entry.name], model, generation, checkpoint)
    return list(jobs.values())


def _temperature(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise HelmFlamesError(f"temperature should be a number from 0 up, not '{text}'.")
