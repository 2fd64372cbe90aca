"""Runs as they may be passed on: without paths, server addresses or the server's word on its weights."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import Json, digest, short
from helm_flames.judging.light.judge import SCORER
from helm_flames.judging.registry import members_of
from helm_flames.providers.names import PREFIXES
from helm_flames.results import settings
from helm_flames.results.manifest import Manifest
from helm_flames.results.people import Label
from helm_flames.results.runs import Run

log = logging.getLogger(__name__)


def public_name(name: str) -> str:
    """A model's or judge's name, with any path or URL cut to its last part."""
    provider = next((prefix for prefix in (*PREFIXES, SCORER) if name.startswith(prefix)), "")
    rest = name.removeprefix(provider)
    most_slashes = 1 if provider else 2  # A hub name has one, and a HELM deployment's name may have two.
    is_path = (
        provider == SCORER
        or rest.startswith(("/", ".", "~"))
        or "\\" in rest
        or "://" in rest
        or rest.count("/") > most_slashes
    )
    if is_path:
        without_host = re.sub(r"\w+://[^/]*", "", rest).rstrip("/\\")
        rest = re.split(r"[/\\]", without_host)[-1] or "model"
    return provider + rest


def public_weights(weights: str) -> str:
    """Their description joins several parts with "+", and any of them may be a path."""
    return "+".join(public_name(part) for part in re.split(r"\+(?=[/.~])", weights))


def evidence_manifest(run: Run) -> Manifest:
    """For a report's evidence, which names the model as the user did."""
    left_out = {"rubrics", *_paths(run)}
    arguments = {key: value for key, value in run.manifest.arguments.items() if key not in left_out}
    return replace(
        run.manifest,
        arguments=arguments,
        weights=public_weights(run.manifest.weights),
        definition=run.definition.public_definition,
        deployment=None,  # The run's decoding has its settings, with a hash for each text.
    )


def evidence_decoding(run: Run) -> Json:
    return {key: value for key, value in run.decoding.items() if key != "headers_hash"}


def public_names(runs: Sequence[Run], chosen: Mapping[str, str]) -> dict[str, str]:
    """For each model and judge. Paths that end alike get a hash each, unless the user has chosen their names."""
    names = {name for run in runs for name in (run.model, *members_of(run.judge))}
    if mistaken := sorted(chosen.keys() - names):
        raise HelmFlamesError(unknown("model or judge", mistaken[0], sorted(names)))
    public = {name: chosen.get(name) or public_name(name) for name in sorted(names)}
    uses = Counter(public.values())
    for name, shown in public.items():
        if uses[shown] > 1 and shown != name and name not in chosen:
            public[name] = f"{shown}-{short(digest(name))}"
            log.warning(
                "%s is published as %s, since another name ends alike. --name gives it one.", name, public[name]
            )
    return public


def public_run(run: Run, names: Mapping[str, str]) -> Run:
    """For the leaderboard, which anyone may read. `names` is from `public_names`."""
    arguments = dict(run.manifest.arguments)
    for key in _paths(run):
        arguments[key] = f"YOUR_{key.upper()}"
    judge = None
    if run.judge:
        judge = arguments["judge"] = "+".join(names[member] for member in members_of(run.judge))
    checkpoint = run.manifest.checkpoint
    manifest = replace(
        run.manifest,
        model=names[run.model],
        checkpoint=public_name(checkpoint) if checkpoint else None,
        judge=judge,
        weights="",
        arguments=arguments,
        data=replace(run.manifest.data, name=""),
        deployment=None,
    )
    decoding = {key: value for key, value in run.decoding.items() if key in settings.PUBLIC}
    name = f"{run.benchmark}-{short(digest([manifest.identity, *run.basis, run.sample, decoding]))}"
    overrulings, rulings = _scores_alone(run.people.overrulings), _scores_alone(run.people.rulings)
    people = replace(run.people, labels={}, overrulings=overrulings, rulings=rulings, notes=())
    return replace(run, name=name, manifest=manifest, decoding=decoding, people=people)


def _scores_alone(labels: Mapping[str, Label]) -> dict[str, Label]:
    return {item: Label(each.score) for item, each in labels.items()}


def _paths(run: Run) -> list[str]:
    return run.entry.paths
