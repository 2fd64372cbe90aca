"""The flags of the helm-run that loaded this plugin.

HELM tells a run spec function nothing of them, yet only there can a bad judge stop a run before its first request.
"""

import argparse
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from helm_flames.errors import HelmFlamesError
from helm_flames.terminal import errors_console, printable

_DEFAULTS = {
    "output_path": "benchmark_output",
    "local_path": "prod_env",
    "models_to_run": None,
    "max_eval_instances": None,
    "server_url": None,
    "runner_class_name": None,
    "disable_cache": False,
    "dry_run": False,
    "skip_instances": False,
    "cache_instances_only": False,
}
_seen: list[argparse.Namespace] = []


def flags() -> argparse.Namespace:
    """Remembers the last flags found, since HELM's worker threads do not have helm-run on their stack."""
    frame = inspect.currentframe()
    while frame:
        if frame.f_code.co_name == "helm_run" and hasattr(arguments := frame.f_locals.get("args"), "local_path"):
            _seen[:] = [argparse.Namespace(**{**_DEFAULTS, **vars(arguments)})]
            break
        frame = frame.f_back
    return _seen[0] if _seen else argparse.Namespace(**_DEFAULTS)


@contextmanager
def brief_errors() -> Iterator[None]:
    """Under helm-run, ends with the message and status 2 instead of a traceback."""
    try:
        yield
    except HelmFlamesError as error:
        flags()
        if not _seen:
            raise
        errors_console().print(printable(f"helm-flames: {error}"), style="red")
        sys.exit(2)
