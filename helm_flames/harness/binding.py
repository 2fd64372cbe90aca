"""Completes this project's run specs once HELM has filled in their model, and before any request is sent."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from helm.benchmark.model_deployment_registry import ClientSpec, ModelDeployment, get_model_deployment
from helm.benchmark.run_spec import RunSpec
from helm.benchmark.runner import Runner, downsample_eval_instances
from helm.benchmark.scenarios.scenario import EVAL_SPLITS

from helm_flames.benchmarks.entries.repeats import repeated
from helm_flames.benchmarks.entries.tasks import Omitted
from helm_flames.core import ROOM, Item
from helm_flames.errors import DamagedFile, HelmFlamesError
from helm_flames.files import scratch_folder
from helm_flames.harness import internals, invocation, specs
from helm_flames.harness.bridge import shared_bridge
from helm_flames.harness.conversions import instance_of, item_of
from helm_flames.harness.deployments import CLIENT, uses_our_client
from helm_flames.harness.writer import write_run
from helm_flames.results.runs import log_warnings
from helm_flames.running.fit import check_target_fits
from helm_flames.running.jobs import Job, manifest_of, warn_of_self_judging
from helm_flames.store.folders import SPEC_FILE, read_manifest, read_run, rewrite_manifest
from helm_flames.suites.replacing import install, install_dry_run
from helm_flames.suites.unfinished import note_starts

log = logging.getLogger(__name__)
_warn_once = cache(log.warning)
_ROOM_THROUGH_HELM = 4096
"""A HELM server does not learn from a refusal, so it is asked for what nearly every model takes."""


def prepare_all(runner: Runner, run_specs: Sequence[RunSpec]) -> list[RunSpec]:
    """Checks every run of ours, so that a bad judge in the last stops the first. Other specs pass untouched."""
    invocation.current.settings = internals.settings_of(runner)
    if invocation.current.settings.sends_requests:
        ours = [spec for spec in run_specs if specs.is_ours(spec) and not specs.has_manifest(spec)]
        deployed = [specs.as_deployed(spec, invocation.current.project) for spec in ours]
        due = [_whole_job(spec) for spec in deployed if not is_done(runner, spec)]
        note_starts(internals.suite_folder(runner), [job.start for job in due])
    return [_prepared(spec) if specs.is_ours(spec) else spec for spec in run_specs]


def run_one(runner: Runner, spec: RunSpec, run: Callable[[RunSpec], object]) -> None:
    """HELM writes a run in place, over whatever is there. Ours it writes as drafts, which are then installed."""
    if invocation.current.our_run:  # This is a subclass's call of its parent.
        run(spec)
        return
    [spec] = prepare_all(runner, [spec])  # A runner of the user's own may not have come through `prepare_all`.
    if not specs.is_ours(spec):
        run(spec)
        return
    if is_done(runner, spec):
        log.info("%s is skipped, since it is complete.", spec.name)
    else:
        _run_and_install(runner, spec, run)
    if specs.has_manifest(spec):
        invocation.tell_at_exit(internals.suite_folder(runner))


def _run_and_install(runner: Runner, spec: RunSpec, run: Callable[[RunSpec], object]) -> None:
    folder = internals.run_folder(runner, spec)
    job = job_of(spec)
    if specs.has_manifest(spec) and not job.sends_lone_prompts:  # HELM's adapter can put nothing else.
        shared_bridge().run(job, finish=lambda finished: log_warnings([write_run(folder.parent, finished, spec)]))
        return
    if specs.has_manifest(spec):
        shared_bridge().start_measuring(job.task)
    with scratch_folder(beside=folder.parent) as scratch:
        invocation.current.our_run = folder
        try:
            with internals.writing_to(runner, scratch):
                run(spec)
        finally:
            invocation.current.our_run = None
        draft = scratch / spec.name
        if not (draft / SPEC_FILE).is_file():  # As with --skip-instances.
            return
        if specs.has_manifest(spec):
            _complete_manifest(draft, spec, job)
            log_warnings([install(draft, folder)])
        else:
            install_dry_run(draft, folder)


def _complete_manifest(draft: Path, spec: RunSpec, job: Job) -> None:
    """It was made before the first request, and so before any spot check, and before the judge was measured."""
    if manifest := read_manifest(draft):
        identity = shared_bridge().model(job.model).identity if _is_answered_by_us(spec) else manifest.identity
        rewrite_manifest(draft, replace(manifest, identity=identity, judge_error=shared_bridge().measured(job.task)))


def is_done(runner: Runner, spec: RunSpec) -> bool:
    """Whether --skip-completed-runs applies. HELM would also skip a damaged run, or a dry one."""
    try:
        return internals.would_skip(runner, spec) and read_run(internals.run_folder(runner, spec)) is not None
    except DamagedFile:
        return False


def check_supported(spec: RunSpec) -> None:
    """Refuses those of HELM's run expanders that do not apply, and warns of its random sampling."""
    adapter = spec.adapter_spec
    if spec.data_augmenter_spec.perturbation_specs or adapter.num_trials > 1 or adapter.num_outputs > 1:
        raise HelmFlamesError(f"{spec.name}: each item takes one answer; trials and perturbations do not apply.")
    job = _whole_job(spec)
    check_target_fits(job)
    uses_helm_server = invocation.current.settings.uses_helm_server
    if not job.sends_lone_prompts and (uses_helm_server or not specs.sends_plain_prompts(adapter)):
        raise HelmFlamesError(
            f"{spec.name}: a project's models, repeats, variants, conversations and tools work neither with "
            "--server-url nor with a run expander that changes the prompt."
        )
    task, most = job.task, adapter.max_eval_instances
    if most and most < len(prompts := _first_asked(job)):
        _warn_once(
            f"-m {most} draws from {task.entry.benchmark.name}'s {len(prompts)} items at random, which can drop a "
            f"category or split a pair. For a stratified sample, give the entry sample={most}."
        )


def job_of(spec: RunSpec) -> Job:
    """With the very prompts that HELM's own runner would draw under -m, and all of their repeats."""
    job, most = _whole_job(spec), spec.adapter_spec.max_eval_instances
    prompts = _first_asked(job)
    if most is None or most >= len(prompts):
        return job
    drawn = [item_of(each) for each in downsample_eval_instances(list(map(instance_of, prompts)), most, EVAL_SPLITS)]
    items = [each for item in drawn for each in repeated(item, job.task.entry.repeats)]
    omitted = Omitted(by_sample=(job.task.omitted or Omitted()).by_sample + len(prompts) - len(drawn))
    return replace(job, task=replace(job.task, items=items, omitted=omitted))


def _whole_job(spec: RunSpec) -> Job:
    return specs.job_in(spec, invocation.checkpoint_label(), invocation.current.project)


def _first_asked(job: Job) -> list[Item]:
    return [item for item in job.task.items if not item.repeat]


def _prepared(spec: RunSpec) -> RunSpec:
    """The spec with its manifest, which takes a judge and a model that have been found to be usable."""
    check_supported(spec)
    settings = invocation.current.settings
    if specs.has_manifest(spec):
        return spec
    spec = specs.as_deployed(spec, invocation.current.project)
    if not settings.sends_requests:
        return _within_helms_window(spec)
    job = _whole_job(spec)
    if settings.uses_helm_server:
        spec = _within_helms_window(spec)
    elif not _is_answered_by_us(spec) or _helms_window(spec):
        spec = _rerouted(spec, job.model)
    bridge = shared_bridge()
    judge = bridge.judge(job.task.entry.judge)
    exam = bridge.admit(job.task, judge)
    model = bridge.model(job.model) if _is_answered_by_us(spec) else None
    find_deployment = invocation.current.project.deployment
    warn_of_self_judging([job], find_deployment)
    return specs.with_manifest(spec, manifest_of(job_of(spec), model, judge, find_deployment, exam))


def _helms_window(spec: RunSpec) -> int | None:
    """If a deployment states one, HELM cuts a prompt until the longest answer fits beside it."""
    window: int | None = get_model_deployment(spec.adapter_spec.model_deployment).max_sequence_length
    return window


def _within_helms_window(spec: RunSpec) -> RunSpec:
    window = _helms_window(spec)
    if spec.adapter_spec.max_tokens != ROOM or not window:
        return spec
    return replace(spec, adapter_spec=replace(spec.adapter_spec, max_tokens=min(_ROOM_THROUGH_HELM, window // 2)))


def _is_answered_by_us(spec: RunSpec) -> bool:
    return uses_our_client(get_model_deployment(spec.adapter_spec.model_deployment))


def _rerouted(spec: RunSpec, model: str) -> RunSpec:
    """HELM's executor ends a run on one bad request, and its clients lose some blocks. Our client does neither."""
    alias = specs.REROUTED + model
    internals.add_alias(ModelDeployment(alias, ClientSpec(CLIENT), spec.adapter_spec.model))
    return replace(spec, adapter_spec=replace(spec.adapter_spec, model_deployment=alias))
