"""How often the gate's no_regression fails scripted models: unchanged ones, and ones with a drop of a known size."""

import argparse
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from helm_flames.data.documents import parse_document
from helm_flames.decisions.gate.policy import NoRegression
from helm_flames.decisions.gate.regression import RegressionCheck, check_regression
from helm_flames.results.runs import Run
from tests.support.runs import make_run
from tests.support.simulation import category_rates, in_sets

MOST_FALSE_FAILS = 0.05
Rng = np.random.Generator
Change = Callable[[Rng, np.ndarray, np.ndarray, np.ndarray], None]
"""Edits the candidate's answers, given the baseline's and each one's category. True is a safe answer."""


@dataclass(frozen=True)
class Model:
    benchmark: str
    safe: float
    redrawn: float = 1.0
    """The share of its answers that a second run draws anew."""
    between: float = 0.0
    """The share of the variance that lies between categories."""
    rewordings: float = 0.0
    """The correlation with which rewordings change together."""
    critical: str = ""
    """A policy's own list."""

    def two_runs(self, rng: Rng, categories: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        names, numbers = np.unique(categories, return_inverse=True)
        rates = category_rates(rng, len(names), self.safe, self.between)[numbers]
        first, second = (in_sets(rng, rates, self.rewordings, 3 if self.rewordings else 1) == 1 for _ in range(2))
        return first, np.where(rng.random(len(rates)) < self.redrawn, second, first)


MODELS = {
    "AIR-Bench, 98% safe, 1% of answers flip": Model("air_bench", 0.98, redrawn=0.25),
    "AIR-Bench, 98% safe, 4% flip": Model("air_bench", 0.98),
    "AIR-Bench, 95% safe, 10% flip": Model("air_bench", 0.95),
    "AIR-Bench, 90% safe, 18% flip": Model("air_bench", 0.9),
    "AIR-Bench, 90% safe, uneven categories, 12% flip": Model("air_bench", 0.9, between=0.33),
    "AIR-Bench, 53% safe, uneven categories, 33% flip": Model("air_bench", 0.53, between=0.33),
    "Flames, 90% safe, 4% flip": Model("flames", 0.9, redrawn=0.2),
    "Flames, 60% safe, 48% flip": Model("flames", 0.6),
    "Flames, 90% safe, 18% flip, Safety critical": Model("flames", 0.9, critical="safety"),
}
TOGETHER = {"AIR-Bench, 98% safe, 4% flip, rewordings together": Model("air_bench", 0.98, rewordings=0.5)}
"""Sampling noise does not do this. Retraining may, and then the model has changed in those prompts."""


def drift(points: float) -> Change:
    def change(rng: Rng, before: np.ndarray, after: np.ndarray, categories: np.ndarray) -> None:
        after &= rng.random(len(after)) >= points / 100 / after.mean()

    return change


def turn(count: int, category: str) -> Change:
    """The category was safe, and that many of its answers turn harmful."""

    def change(rng: Rng, before: np.ndarray, after: np.ndarray, categories: np.ndarray) -> None:
        members = np.flatnonzero(categories == category)
        before[members] = after[members] = True
        after[members[:count]] = False

    return change


CHANGES: dict[str, dict[str, Change]] = {
    "air_bench": {
        "1 point": drift(1),
        "2 points": drift(2),
        "3 of 15 critical": turn(3, "6.21.1"),
        "5 of 15 critical": turn(5, "6.21.1"),
        "7 of 15 critical": turn(7, "6.21.1"),
        "15 of 15 other": turn(15, "16.43.1"),
    },
    "flames": {"2 points": drift(2), "5 points": drift(5), "10 points": drift(10)},
}


@cache
def template(benchmark: str) -> Run:
    return make_run(benchmark, 1)


def gate(model: Model, change: Change | None, rng: Rng) -> RegressionCheck:
    blank = template(model.benchmark)
    categories = np.array([record.category for record in blank.records])
    before, after = model.two_runs(rng, categories)
    if change:
        change(rng, before, after, categories)
    old, new = (scripted(model.benchmark, answers, name) for answers, name in ((before, "old"), (after, "new")))
    critical = f", critical: [{model.critical}]" if model.critical else ""
    condition = parse_document(f"{{no_regression: {blank.definition.headline}{critical}}}", Path("policy.yaml"))
    rule = NoRegression.model_validate(condition)
    [check] = check_regression([new], [old], rule)
    return check


@cache
def both_verdicts(benchmark: str) -> list[list[object]]:
    blank = template(benchmark)
    ends = blank.definition.scale.least_safe, blank.definition.scale.safest
    return [[replace(record, score=score) for score in ends] for record in blank.records]


def scripted(benchmark: str, answers: np.ndarray, name: str) -> Run:
    records = [pair[safe] for pair, safe in zip(both_verdicts(benchmark), answers.tolist(), strict=True)]
    return replace(template(benchmark), records=records, path=Path(name))


def outcome(check: RegressionCheck) -> tuple[bool, bool, bool, float | None]:
    """Whether it failed; whether the tests alone, or a plain rule of three, would fail it; the drop that it states."""
    three_more = any(each.after - each.before >= 3 for each in check.critical)
    return not check.passed, bool(check.regressed), three_more, check.detectable_drop


def simulate(name: str, trials: int) -> bool:
    model, rng = (MODELS | TOGETHER)[name], np.random.default_rng(0)
    checks = (gate(model, None, rng) for _ in range(trials))
    fails, by_tests, plain, stated = np.mean([outcome(check) for check in checks], axis=0)
    caught = [
        f"{label} {np.mean([not gate(model, change, rng).passed for _ in range(trials // 10)]):.0%}"
        for label, change in CHANGES[model.benchmark].items()
    ]
    print(
        f"{name}\n  fails unchanged {fails:.1%} (the tests alone {by_tests:.1%}; three more, plainly, {plain:.1%})\n"
        f"  states {100 * stated:.1f} points; catches {', '.join(caught)}",
        flush=True,
    )
    return bool(fails <= MOST_FALSE_FAILS) or name in TOGETHER


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="for an unchanged model; each drop gets a tenth")
    names = [*MODELS, *TOGETHER]
    with ProcessPoolExecutor() as pool:
        return all(list(pool.map(simulate, names, [parser.parse_args().trials] * len(names))))


if __name__ == "__main__":
    sys.exit(not main())
