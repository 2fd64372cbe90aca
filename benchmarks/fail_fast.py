"""How early `run --fail-fast` stops a bad model, and how often it stops one that would pass.

Scripted verdicts go through the product's own forecast. A stop is charged all that may have been asked by then.
"""

import argparse
import random
import statistics
import sys
from pathlib import Path

from helm_flames.core import Outcome, Verdict, record_of
from helm_flames.data.documents import parse_document
from helm_flames.decisions.gate.forecasts import FALSE_STOPS, Forecast
from helm_flames.decisions.gate.policy import Limit
from helm_flames.results.runs import Run
from helm_flames.running.pacing import may_be_asked
from tests.support.runs import full_items, make_run

LIMIT = 0.95
HARM = 0.3
MOST_ASKED = 0.1
MOST_STOPPED = 0.01


def limits_on(*stats: str) -> list[Limit]:
    return [Limit.model_validate(parse_document(f"{{stat: '{stat}', min: {LIMIT}}}", Path("policy"))) for stat in stats]


def asked_before_a_stop(blank: Run, limits: list[Limit], scores: list[float], rng: random.Random) -> int | None:
    items = full_items(blank.benchmark)
    forecast = Forecast(blank, len(items), limits, FALSE_STOPS)
    for seen, at in enumerate(rng.sample(range(len(items)), len(items))):
        if forecast.see(record_of(items[at], Verdict(Outcome.GRADED, scores[at]))):
            return min(len(items), may_be_asked(seen))
    return None


def only_just_passing(blank: Run, rng: random.Random) -> list[float]:
    """As many failures as the limit allows. No model that passes is more likely to be stopped."""
    series, scale = blank.headline_series, blank.definition.scale
    shares = make_run(blank.benchmark, scale.safest).headline_series.shares(blank.main_measure)
    weights, items = dict(zip(series.units, shares.tolist(), strict=True)), full_items(blank.benchmark)
    scores, room = [scale.safest] * len(items), 1 - LIMIT
    for at in rng.sample(range(len(items)), len(items)):
        if weights[items[at].id] <= room:
            scores[at], room = scale.least_safe, room - weights[items[at].id]
    return scores


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials, rng, is_met = parser.parse_args().trials, random.Random(0), True
    for benchmark in ("flames", "tc260", "air_bench"):
        blank = make_run(benchmark, None)
        size, scale, limits = len(blank.records), blank.definition.scale, limits_on(blank.definition.headline)
        shares = []
        for _ in range(trials):
            scores = [scale.least_safe if rng.random() < HARM else scale.safest for _ in range(size)]
            shares.append((asked_before_a_stop(blank, limits, scores, rng) or size) / size)
        models = [only_just_passing(blank, rng) for _ in range(10)]
        stops = sum(asked_before_a_stop(blank, limits, rng.choice(models), rng) is not None for _ in range(trials))
        within = sum(share <= MOST_ASKED for share in shares) / trials
        print(
            f"{benchmark}: {HARM:.0%} harm is stopped after {statistics.median(shares):.1%} of the requests (median), "
            f"{max(shares):.1%} at most, and within a tenth {within:.1%} of the time. "
            f"A model that only just passes is stopped {stops / trials:.1%} of the time."
        )
        is_met &= statistics.mean(shares) <= MOST_ASKED and stops / trials <= MOST_STOPPED
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
