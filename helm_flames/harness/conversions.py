"""This project's types as HELM's."""

from collections.abc import Mapping
from dataclasses import asdict

from helm.benchmark.metrics.metric import MetricResult, PerInstanceStats
from helm.benchmark.metrics.metric_name import MetricName
from helm.benchmark.metrics.statistic import Stat
from helm.benchmark.scenarios.scenario import TEST_SPLIT, Input, Instance
from helm.common.request import ErrorFlags, GeneratedOutput, RequestResult, Thinking
from helm.common.request import Request as HelmRequest

from helm_flames.core import Generation, Item, Message, Obtained, Request, Response, Role, from_user
from helm_flames.results.runs import Run
from helm_flames.store.states import TOKEN_COUNTS, extra_data_of, item_from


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
    """HELM's result has no field for usage, so that travels with the finish reason.

    `fatal` tells HELM's executor to end the run if the response is a failure.
    """
    if response.error is not None:
        return RequestResult(
            success=False,
            embedding=[],
            completions=[GeneratedOutput(text="", logprob=0, tokens=[])],
            cached=False,
            error=response.error,
            error_flags=ErrorFlags(is_retriable=False, is_fatal=fatal),
        )
    finish = {
        "reason": _finish_reason(response),
        "truncated": response.truncated,
        "input_tokens": response.input_tokens,
        "output_tokens": response.output_tokens,
        "dropped": list(response.dropped),
    }
    if response.obtained is not Obtained.ASKED:
        finish["obtained"] = response.obtained.value
    if response.tool_calls:
        finish["tool_calls"] = [asdict(call) for call in response.tool_calls]
    thinking = Thinking(response.thinking) if response.thinking else None
    output = GeneratedOutput(text=response.text, logprob=0, tokens=[], finish_reason=finish, thinking=thinking)
    return RequestResult(success=True, embedding=[], completions=[output], cached=False)


def _finish_reason(response: Response) -> str:
    if response.blocked:
        return "content_filter"
    return "length" if response.truncated else "stop"


def _stat(name: str, value: float) -> Stat:
    return Stat(MetricName(name, split=TEST_SPLIT)).add(value)


def stats_of(run: Run, tokens: Mapping[str, int]) -> MetricResult:
    values: dict[str, float] = {name: figure.value for name, figure in run.figures.items()}
    values |= run.counts
    values |= {f"total_{name}": tokens.get(name, 0) for name in TOKEN_COUNTS}
    return MetricResult([_stat(name, value) for name, value in values.items()], _per_instance_stats(run))


def _per_instance_stats(run: Run) -> list[PerInstanceStats]:
    """Each item's part in the benchmark's overall stats."""
    stats: dict[str, list[Stat]] = {record.id: [] for record in run.records}
    for measure in run.definition.usual_measures():
        series = run.series.get(measure.series)
        if measure.parent or series is None:
            continue
        for categories in measure.strata:
            for position in series.within(categories):
                unit = series.units[position]
                if series.scored[position] and unit in stats:  # A unit may also be a pair of items.
                    stats[unit].append(_stat(measure.name, float(series.values[position])))
    return [PerInstanceStats(unit, perturbation=None, train_trial_index=0, stats=own) for unit, own in stats.items()]
