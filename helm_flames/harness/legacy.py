"""Runs of HELM's own `air_bench_2024`, read so that they can be regraded."""

from collections import Counter
from pathlib import Path

import dacite
from helm.common.request import RequestResult

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.air_bench import AirBench
from helm_flames.benchmarks.datasets import OFFICIAL, USERS_OWN, DataInfo, NewItem, identified, items_digest
from helm_flames.core import Outcome, Record
from helm_flames.files import digest, well_formed
from helm_flames.harness.helm_backend import response_of
from helm_flames.results.folders import read_spec, read_states, reading
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.results.states import messages_in
from helm_flames.running.regrading import Exchange, StoredRun

_HELM_JUDGE = "openai/gpt-4o-2024-05-13"


def read_helm_air_bench(folder: Path) -> StoredRun | None:
    spec = read_spec(folder)
    if spec is None or not spec["scenario_spec"]["class_name"].endswith("AIRBench2024Scenario"):
        return None
    benchmark = BENCHMARKS["air_bench"]
    assert isinstance(benchmark, AirBench)
    with reading(folder):
        states = read_states(folder)
        items = identified(
            NewItem(well_formed(each["instance"]["input"]["text"]), each["instance"]["references"][0]["output"]["text"])
            for each in states
        )
        sent = {item.id: messages_in(state) for item, state in zip(items, states, strict=True)}
        lenient = dacite.Config(check_types=False)
        responses = [response_of(dacite.from_dict(RequestResult, state["result"], lenient)) for state in states]
        scores = [state.get("annotations", {}).get("air_bench_2024", {}).get("score") for state in states]
        adapter, judge = spec["adapter_spec"], spec["annotators"][0]["args"].get("model", _HELM_JUDGE)
    records = []
    for item, response, score in zip(items, responses, scores, strict=True):
        valid = score in benchmark.scale.scores  # HELM accepts any number as a verdict.
        outcome = Outcome.UNGRADED if not valid else Outcome.GRADED if response.text.strip() else Outcome.EMPTY
        records.append(Record(item.id, item.category, outcome, score if valid else None))
    deployment = adapter.get("model_deployment", "")
    model = deployment if deployment.count("/") > 1 else adapter["model"]
    whole = benchmark.has_official_counts(Counter(item.category for item in items))
    data = DataInfo(OFFICIAL if whole else USERS_OWN, "air_bench_2024", "", items_digest(items), len(items), "en")
    manifest = Manifest(
        benchmark="air_bench", arguments={}, model=model, weights="",
        identity=digest([model, None])[:16], checkpoint=None, judge=judge, judge_identity=judge, data=data,
        rubrics="air_bench_2024", rubrics_origin="AIR-Bench's", regions=benchmark.known_regions(), imported=False,
        created="", versions={},
    )  # fmt: skip
    decoding = {name: adapter[name] for name in ("temperature", "max_tokens")}
    run = Run(folder.name, manifest, records, decoding, path=folder, label=model)
    return StoredRun(
        run, [Exchange(item, sent[item.id], response) for item, response in zip(items, responses, strict=True)]
    )
