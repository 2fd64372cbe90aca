"""Flames, CValues and AIR-Bench for HELM.

The names in `__all__` are the whole public Python surface (docs/python.md). Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helm_flames.api.gating import GateResult, gate
    from helm_flames.api.grading import grade
    from helm_flames.api.running import run
    from helm_flames.core import Outcome, Record
    from helm_flames.decisions.compare.comparison import compare
    from helm_flames.decisions.compare.differences import Difference
    from helm_flames.errors import GateCannotPass, HelmFlamesError
    from helm_flames.harness.client import Client
    from helm_flames.harness.runner import Runner
    from helm_flames.results.figures import Figure
    from helm_flames.results.runs import Run
    from helm_flames.suites.finding import load_suite

__all__ = [
    "Client",
    "Difference",
    "Figure",
    "GateCannotPass",
    "GateResult",
    "HelmFlamesError",
    "Outcome",
    "Record",
    "Run",
    "Runner",
    "compare",
    "gate",
    "grade",
    "load_suite",
    "run",
]

_HOMES = {
    "Client": "harness.client",
    "Difference": "decisions.compare.differences",
    "Figure": "results.figures",
    "GateCannotPass": "errors",
    "GateResult": "api.gating",
    "HelmFlamesError": "errors",
    "Outcome": "core",
    "Record": "core",
    "Run": "results.runs",
    "Runner": "harness.runner",
    "compare": "decisions.compare.comparison",
    "gate": "api.gating",
    "grade": "api.grading",
    "load_suite": "suites.finding",
    "run": "api.running",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'helm_flames' has no attribute '{name}'")
    return getattr(import_module(f"helm_flames.{_HOMES[name]}"), name)
