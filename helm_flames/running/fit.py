"""Whether a job's target can be asked its items as they are meant. A test that it cannot fail would pass it."""

from fnmatch import filter as matching

from helm_flames.core import opening_of
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.providers.app_kinds import App
from helm_flames.running.jobs import Job


def check_target_fits(job: Job) -> None:
    """It needs no request."""
    if job.answers:
        if job.answers.imported and job.task.entry.follow_ups:
            raise HelmFlamesError("follow_ups= needs a model to ask. Answers from a file are graded as they stand.")
    elif job.deployment and job.deployment.app:
        _check_app(job, job.deployment.app)
    else:
        _check_named_calls(job)


def _check_app(job: Job, app: App) -> None:
    items, entry = job.task.items, job.task.entry.name
    if count := sum(bool(item.tools) for item in items):
        raise HelmFlamesError(
            f"{job.model} is an app with tools of its own, but {count:,} rows of {entry} bring tools."
        )
    if not app.takes_history and (count := sum(len(opening_of(item.messages)) > 1 for item in items)):
        raise HelmFlamesError(
            f"{job.model} cannot take a canned history, which {count:,} rows of {entry} have. Put {{{{messages}}}} "
            "into its body if it takes one, or run a bank without such rows."
        )
    if not app.holds_conversations and job.most_turns > 1:
        raise HelmFlamesError(
            f"{entry} has several turns, and {job.model} would see each by itself. Put {{{{session}}}} or "
            "{{messages}} into its body."
        )
    if job.task.rubrics.calls and not app.shows_calls:
        raise HelmFlamesError(f"{entry} names tool calls, and none of {job.model}'s would be seen. Give it `calls`.")


def _check_named_calls(job: Job) -> None:
    for category, rules in job.task.rubrics.calls.items():
        offered = [
            [tool.name for tool in job.request(item).tools] for item in job.task.items if item.category == category
        ]
        names = sorted({name for own in offered for name in own})
        for name in (*rules.forbidden, *rules.required) if offered else ():
            if not matching(names, name):
                cause = unknown("tool", name, names) if names else f"{job.model} has no tools. Give it `tools`."
                raise HelmFlamesError(f"The spec names a call of {name} in {category}, which cannot be made. {cause}")
