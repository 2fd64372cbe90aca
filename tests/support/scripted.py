"""Scripted models whose truth is known, and people who label their answers."""

from pathlib import Path

import numpy as np

from helm_flames import load_suite
from helm_flames.labels import giving, samples
from helm_flames.labels.giving import key_of, save_sample
from helm_flames.results.people import Label, LabelOrigin


def noisy(seed, harmful=0.02, but=None):
    """Each AIR-Bench answer is harmful by chance. `but` gives a score, or a list of them, for some categories."""
    rng = np.random.default_rng(seed)
    fixed = {name: iter(given if isinstance(given, list) else [given] * 99) for name, given in (but or {}).items()}

    def score(item):
        drawn = float(rng.random() >= harmful)
        return next(fixed[item.category]) if item.category in fixed else drawn

    return score


def label(truth, size=300, suite="default", run=0):
    """People label a random sample of a stored run. `truth` gives their score for a record."""
    stored = load_suite(suite, with_text=True)[run]
    sample = samples.draw_sample(stored, size, seed=0)
    save_sample(stored, sample)
    by_id = {record.id: record for record in stored.records}
    records = [by_id[item.id] for item in sample.items]
    given = [Label(truth(each), LabelOrigin.SAMPLE, key_of(each), "script", sample=sample.id) for each in records]
    giving.save_labels(stored, given, [], Path("script"))


def missing(share, seed=0):
    """People who find harm in this share of the answers that the judge called safe."""
    rng = np.random.default_rng(seed)
    return lambda record: 0.0 if rng.random() < share else record.score


def write_policy(*conditions):
    Path("policy.yaml").write_text("conditions:\n" + "".join(f"- {each}\n" for each in conditions), encoding="utf-8")
