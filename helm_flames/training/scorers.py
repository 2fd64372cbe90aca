"""From lessons to a scorer."""

import datetime
import threading
from collections.abc import Sequence

from helm_flames.benchmarks.lessons import Lesson
from helm_flames.files import digest
from helm_flames.judging.light.card import Card
from helm_flames.judging.light.folder import Scorer
from helm_flames.judging.light.judge import context_of
from helm_flames.judging.light.passages import read
from helm_flames.providers.local.encoder import Encoder
from helm_flames.terminal import progress_bar
from helm_flames.training.fitting import Fitting, Steps

_METHOD = 1
"""Any change to how heads are fitted must raise it, since the same labels then give another judge."""


def identity_of(lessons: Sequence[Lesson], encoder: Encoder) -> str:
    learnt = [
        [
            lesson.serves,
            lesson.own_rubrics,
            lesson.benchmark.scale.scores,
            [
                digest(
                    [context_of(each.item), each.item.category, each.answer, each.score, each.is_binary, each.weight]
                )
                for each in lesson.examples
            ],
        ]
        for lesson in lessons
    ]
    return digest([_METHOD, encoder.fingerprint, learnt])


def train_scorer(lessons: Sequence[Lesson], encoder: Encoder, stop: threading.Event | None = None) -> Scorer:
    """With a skill for each lesson. Setting `stop` interrupts it from another thread."""
    fitted = []
    for steps in [Steps(lesson) for lesson in lessons]:
        examples, name = steps.lesson.examples, " and ".join(steps.lesson.serves)
        with progress_bar(f"Reading {len(examples):,} labelled answers for {name}", stop) as count:
            passages = read(encoder, [(context_of(each.item), each.answer) for each in examples], count)
        with progress_bar(f"Training for {name}", stop) as count:
            fitted.append(Fitting(steps, passages).skill(count))
    card = Card(
        identity=identity_of(lessons, encoder),
        created=datetime.date.today().isoformat(),
        encoder=encoder.name,
        encoder_fingerprint=encoder.fingerprint,
        skills=[skill for skill, _ in fitted],
    )
    return Scorer(card, [heads for _, heads in fitted])
