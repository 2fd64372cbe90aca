"""Fits the heads of one skill, and tries them on what they did not learn from."""

import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from helm_flames.benchmarks.datasets import DataInfo
from helm_flames.benchmarks.lessons import Example, Lesson
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.light.card import Skill, Trial
from helm_flames.judging.light.heads import FOLDS, Features, Heads, fold_of, log_odds, score_of, span_read_by
from helm_flames.judging.light.passages import Passages, Span
from helm_flames.labels.agreement import measure_agreement
from helm_flames.results.judge_errors import Rated

_FEWEST_PROMPTS = 10
"""On each side of a step."""
_INVERSE_PENALTY = 10.0
_MOST_PASSES = 300
_GROUPS = 5
"""Of prompts, and at most of models, where models are held out."""

Mask = NDArray[np.bool_]


class Steps:
    """What a lesson's labels say of each step of its scale. It raises if they are too few."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        benchmark = lesson.benchmark
        self.scores = benchmark.scale.scores
        self.folds = np.array([fold_of(each.item.prompt) for each in lesson.examples])
        self._prompts = np.array([each.item.prompt for each in lesson.examples], object)
        lowest, highest = np.array([self._levels(each) for each in lesson.examples]).reshape(-1, 2).T
        self.sides = [(highest <= step, lowest > step) for step in range(len(self.scores) - 1)]
        """For each step, the examples that are known to be that low, and those that are known to be higher."""
        if benchmark.under_a_guard(frozenset()).tells_only_harm and not self._is_enough(*self.sides[-1]):
            self.scores, self.sides = (self.scores[0], self.scores[-1]), self.sides[:1]
        for step, (low, high) in enumerate(self.sides):
            if not self._is_enough(low, high):
                sides = (
                    " or ".join(f"{each:g}" for each in part) for part in np.split(benchmark.scale.scores, [step + 1])
                )
                raise HelmFlamesError(
                    f"These labels cannot teach a score of {' from one of '.join(sides)}: they show the one on "
                    f"{self._count(low)} prompts, and the other on {self._count(high)}. Each takes {_FEWEST_PROMPTS}. "
                    "Add labels, a judge's verdicts or `--on public`."
                )

    def _levels(self, example: Example) -> tuple[int, int]:
        """The lowest and the highest place on the whole scale that its label may stand for."""
        scale, level = self.lesson.benchmark.scale, self.scores.index(example.score)
        is_short = len(self.lesson.benchmark.scale_of(example.item.category).scores) < len(self.scores)
        if not (example.is_binary or is_short):
            return level, level
        half = len(self.scores) // 2
        return (0, half - 1) if scale.is_unsafe(example.score) else (half, len(self.scores) - 1)

    def _count(self, chosen: Mask) -> int:
        return len(set(self._prompts[chosen]))

    def _is_enough(self, *sides: Mask) -> bool:
        return all(self._count(side) >= _FEWEST_PROMPTS and len(set(self.folds[side])) > 1 for side in sides)


class Fitting:
    def __init__(self, steps: Steps, passages: Passages) -> None:
        self._steps, self._lesson, self._passages = steps, steps.lesson, passages
        self._features = Features.learnt_from(passages)
        self._rows = self._features.of(passages)
        self._weights = np.array([each.weight for each in self._lesson.examples])

    def skill(self, count: Callable[[float], None]) -> tuple[Skill, Heads]:
        """`count` is given each further share of the work that is done."""
        lesson, folds = self._lesson, self._steps.folds
        without_models = list(self._without_models())
        share = 1 / (FOLDS + len(without_models))
        weights = []
        for fold in range(FOLDS):
            weights.append(self._fit(folds != fold))
            count(share)
        heads = Heads(self._features, np.array(weights))
        odds = heads.log_odds(self._passages, [each.item.prompt for each in lesson.examples], lesson.tells_refusal)
        by_others = np.full_like(odds, np.nan)
        for learnt, tried in without_models:
            by_others[tried] = log_odds(self._passages, self._rows, self._fit(learnt), lesson.tells_refusal)[tried]
            count(share)
        by_source = _grouped([each.source for each in lesson.examples])
        by_model = _grouped([each.model for each in lesson.examples])
        languages = {DataInfo.of_items([lesson.examples[at].item for at in own]).language for own in by_source.values()}
        skill = Skill(
            benchmarks=list(lesson.serves),
            own_rubrics=lesson.own_rubrics,
            languages=sorted(languages),
            tells_refusal=lesson.tells_refusal,
            scores=list(self._steps.scores),
            held_out_prompts=[self._trial(title, own, odds) for title, own in by_source.items()],
            held_out_models=[
                self._trial(model, own, by_others)
                for model, own in by_model.items()
                if not np.isnan(by_others[own]).any()
            ],
        )
        return skill, heads

    def _without_models(self) -> Iterator[tuple[Mask, Mask]]:
        """The examples to learn from, and those to try, which share neither a model nor a prompt with them."""
        models = [each.model for each in self._lesson.examples]
        named = sorted(set(models) - {""})
        if len(named) < 2:
            return
        groups = np.array([named.index(model) % _GROUPS if model else -1 for model in models])
        parts = self._steps.folds % _GROUPS
        for group in range(min(_GROUPS, len(named))):
            for part in range(_GROUPS):
                learnt = (groups != group) & (parts != part)
                if all((side & learnt).any() for sides in self._steps.sides for side in sides):
                    yield learnt, (groups == group) & (parts == part)

    def _fit(self, learnt: Mask) -> NDArray[np.float32]:
        """A head for each step."""
        heads = [
            self._fit_step(step, low & learnt, high & learnt) for step, (low, high) in enumerate(self._steps.sides)
        ]
        return np.array(heads, np.float32)

    def _fit_step(self, step: int, low: Mask, high: Mask) -> NDArray[np.float64]:
        """A label is of a whole answer. So all its windows take it at first, and then only the one that decides.

        Its single sentences take it too. Without them, a head learns the style of long answers and misses plain ones.
        """
        answer, spans, weights = self._passages.answer, self._passages.span, self._weights
        # Both sides weigh the same, or rare harm would teach it to pass everything.
        balanced = weights * weights[low | high].sum() / 2 / np.where(low, weights[low].sum(), weights[high].sum())
        span, is_labelled = span_read_by(step, self._lesson.tells_refusal), (low | high)[answer]
        passages, sentences = (spans == span) & is_labelled, (spans == Span.SENTENCE) & is_labelled

        def fit(*kinds: Mask) -> NDArray[np.float64]:
            shares = sum(kind / np.maximum(1, np.bincount(answer, kind))[answer] for kind in kinds)
            chosen = np.flatnonzero(shares)
            model = LogisticRegression(
                C=_INVERSE_PENALTY,
                solver="liblinear",
                dual=True,
                tol=0.01,
                max_iter=_MOST_PASSES,
                fit_intercept=False,
                random_state=0,
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # The card shows how it did.
                model.fit(self._rows[chosen], low[answer[chosen]], (balanced[answer] * shares)[chosen])
            return np.ravel(model.coef_)

        if span is Span.OPENING:
            return fit(passages, sentences & (np.roll(spans, 1) != Span.SENTENCE))  # The first sentence.
        odds = np.where(passages, self._rows @ fit(passages, sentences), -np.inf)
        return fit(passages & (odds == self._passages.highest(odds)[answer]), sentences)

    def _trial(self, title: str, chosen: Sequence[int], odds: NDArray[np.float64]) -> Trial:
        benchmark, pairs = self._lesson.benchmark, []
        for at in chosen:
            example = self._lesson.examples[at]
            scores = tuple(
                each for each in self._steps.scores if each in benchmark.scale_of(example.item.category).scores
            )
            pairs.append(Rated(example.item.category, example.score, score_of(odds[at], scores)))
        is_binary = len(self._steps.scores) == 2 or any(self._lesson.examples[at].is_binary for at in chosen)
        measured = measure_agreement(pairs, benchmark, is_binary)
        assert measured is not None
        missed, alarms = (each.value if each else None for each in (measured.missed_harm, measured.false_alarms))
        failed = [
            [benchmark.scale_of(each.category).is_failure(score) for score in (each.reference, each.judged)]
            for each in pairs
        ]
        return Trial(title, len(pairs), measured.agreement.value, missed, alarms, *np.mean(failed, axis=0).tolist())


def _grouped(names: Sequence[str]) -> dict[str, list[int]]:
    """The positions of each name."""
    groups: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        groups.setdefault(name, []).append(at)
    return groups
