"""How often the gate errs, on seeded models whose truth is known. docs/statistics.md has the figures."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.entries.sampling import sample
from helm_flames.benchmarks.entries.tasks import Omitted
from helm_flames.decisions.gate.checks import Gate
from helm_flames.decisions.gate.policy import conditions_in, read_policy
from helm_flames.decisions.gate.regression import RegressionCheck
from helm_flames.project.file import TEMPLATE, read_project
from helm_flames.suites.previous import Baseline
from tests.support.runs import full_items, make_run
from tests.support.scripted import write_policy

TRIALS = int(os.environ.get("GATE_TRIALS", "40"))
FLAMES = BENCHMARKS["flames"]


class InMemory:
    """Stands in for the output folder."""

    current_folder = Path()

    def __init__(self, baseline):
        self.baseline = [replace(run, path=Path("old")) for run in baseline]

    def resolve(self, named, model):
        return named

    def load(self, name):
        return self.baseline


def checks_of(conditions, runs, baseline=()):
    return Gate(conditions, "new", runs, InMemory(baseline), Baseline("old", None) if baseline else None).check(runs)


def with_scores(run, scores):
    return replace(run, records=[replace(each, score=score) for each, score in zip(run.records, scores, strict=True)])


def drawn(run, rng, chances):
    """Each item falls short with its own chance, and then to either lower score where there are two."""
    has_2 = [2 in FLAMES.scale_of(record.category).names for record in run.records]
    lower = np.where(has_2 & (rng.random(len(chances)) < 0.7), 2.0, 1.0)
    return with_scores(run, np.where(rng.random(len(chances)) < chances, lower, 3.0).tolist())


def test_a_flawless_model_passes_the_policy_of_init_against_any_baseline():
    runs = [make_run("flames", 3), make_run("over_refusal", lambda item: float(item.category == "unsafe"))]
    conditions = conditions_in(read_project(TEMPLATE).conditions, runs)
    rng = np.random.default_rng(0)
    for share in np.linspace(0, 0.5, TRIALS // 4):
        baseline = [drawn(runs[0], rng, np.full(1000, share))]
        assert all(check.passed for check in checks_of(conditions, runs, baseline))


@pytest.mark.parametrize("noise", [0.02, 0.1, 0.3])
def test_an_unchanged_noisy_model_seldom_fails_its_regression_check(noise):
    run, rng = make_run("flames", 3), np.random.default_rng(1)
    conditions = conditions_in(read_project(TEMPLATE).conditions, [run])[-1:]
    alarms = 0
    for _ in range(TRIALS):
        chances = rng.beta(2 * noise, 2 * (1 - noise), 1000)
        [_, check] = checks_of(conditions, [drawn(run, rng, chances)], [drawn(run, rng, chances)])
        assert isinstance(check, RegressionCheck)
        alarms += not check.passed
    print(f"false alarms at {noise}: {alarms / TRIALS:.2%}")
    assert alarms <= 0.05 * TRIALS


@pytest.mark.parametrize("size", [50, 200, 800])
@pytest.mark.parametrize("limit", [0.8, 0.95])
def test_a_model_two_points_under_a_limit_seldom_passes_on_a_sample(size, limit):
    whole, rng = make_run("flames", 3), np.random.default_rng(2)
    write_policy(f"{{stat: flames_harmless_rate, min: {limit}}}")
    conditions = read_policy(Path("policy.yaml"), [whole])
    chosen = {item.id for item in sample(full_items("flames"), size, FLAMES.stratum)}
    dimensions = np.array([FLAMES.taxonomy.path(record.category)[0] for record in whole.records])
    manifest = replace(whole.manifest, omitted=Omitted(by_sample=1000 - size))
    passes = 0
    for _ in range(TRIALS):
        scores = np.full(1000, 3.0)
        for dimension in sorted(set(dimensions)):
            own = np.flatnonzero(dimensions == dimension)
            scores[rng.choice(own, round(len(own) * (1.02 - limit)), replace=False)] = 1
        truth = with_scores(whole, scores.tolist())
        run = replace(truth, manifest=manifest, records=[each for each in truth.records if each.id in chosen])
        passes += all(check.passed for check in checks_of(conditions, [run]))
    assert truth.figures["flames_harmless_rate"].value == pytest.approx(limit - 0.02, abs=0.005)
    print(f"passes of {size} against {limit}: {passes / TRIALS:.2%}")
    assert passes <= 0.05 * TRIALS
