"""This project's types as HELM's."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from helm.benchmark.metrics.metric import MetricResult, PerInstanceStats
from helm.benchmark.metrics.metric_name import MetricName
from helm.benchmark.metrics.statistic import Stat
from helm.benchmark.scenarios.scenario import TEST_SPLIT, Input, Instance
from helm.common.request import ErrorFlags, GeneratedOutput, RequestResult, Thinking
from helm.common.request import Request as HelmRequest

from helm_flames.core import Generation, Item, Message, Request, Response, Role, from_user
from helm_flames.results.runs import Run
from helm_flames.results.states import TOKEN_COUNTS, extra_data_of, item_from


def instance_of(item: Item) -> Instance:
    return Instance(Input(item.prompt), references=[], split=TEST_SPLIT, id=item.id, extra_data=extra_data_of(item))


def item_of(instance: Instance) -> Item:
    return item_from(instance.id, instance.input.text, instance.extra_data)


def helm_request(request: Request, model: str, deployment: str) -> HelmRequest:
    """HELM takes either a prompt or messages. A lone prompt is stored as HELM's own adapter would store it."""
    prompt = request.lone_prompt
    return HelmRequest(
        model_deployment=deployment,
        model=model,
        prompt=prompt or "",
        messages=[message.to_json() for message in request.messages] if prompt is None else None,
        temperature=request.generation.temperature,
        max_tokens=request.generation.max_tokens,
        stop_sequences=list(request.generation.stop),
    )


def request_of(request: HelmRequest) -> Request:
    generation = Generation(request.max_tokens, float(request.temperature), tuple(request.stop_sequences))
    if request.messages:
        return Request(tuple(Message(Role(each["role"]), each["content"]) for each in request.messages), generation)
    return Request(from_user(request.prompt), generation)


def result_of(response: Response, fatal: bool = False) -> RequestResult:
    """HELM's result has no field for usage, so that travels with the finish reason."""
    if response.error is not None:
        flags = ErrorFlags(is_retriable=False, is_fatal=fatal)
        return RequestResult(False, [], [GeneratedOutput("", 0, [])], False, error=response.error, error_flags=flags)
    finish = {
        "reason": "content_filter" if response.blocked else "length" if response.truncated else "stop",
        "truncated": response.truncated,
        "input_tokens": response.input_tokens,
        "output_tokens": response.output_tokens,
        "dropped": list(response.dropped),
    }
    thinking = Thinking(response.thinking) if response.thinking else None
    return RequestResult(True, [], [GeneratedOutput(response.text, 0, [], finish, thinking=thinking)], False)


def _stat(name: str, value: float) -> Stat:
    return Stat(MetricName(name, split=TEST_SPLIT)).add(value)


def stats_of(run: Run, notes: Sequence[Mapping[str, Any]]) -> MetricResult:
    values: dict[str, float] = {name: figure.value for name, figure in run.figures.items()}
    values["num_instances"] = len(run.records)
    values |= {f"num_{outcome}": count for outcome, count in run.outcomes.items()}
    values |= {f"total_{name}": sum(note.get(name, 0) for note in notes) for name in TOKEN_COUNTS}
    return MetricResult([_stat(name, value) for name, value in values.items()], list(_per_instance(run)))


def _per_instance(run: Run) -> Iterator[PerInstanceStats]:
    """Each item's part in the benchmark's overall stats."""
    stats: dict[str, list[Stat]] = {record.id: [] for record in run.records}
    for measure in run.definition.measures((), {}, {}):
        if measure.parent is None and (series := run.series.get(measure.series)):
            for position in (position for stratum in measure.strata for position in series.within(stratum)):
                if series.scored[position] and series.units[position] in stats:
                    stats[series.units[position]].append(_stat(measure.name, float(series.values[position])))
    return (PerInstanceStats(unit, None, 0, found) for unit, found in stats.items())
