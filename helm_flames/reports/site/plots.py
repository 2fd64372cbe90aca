"""Where the marks of the site's plots go, in the units of their SVG. The templates draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.labels import short_labels
from helm_flames.results.corrections import Corrected
from helm_flames.results.figures import Figure

_TOP = 16
_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2)
_MOST_STEPS = 7

_DOT_RADIUS = 5
_LABEL_ROWS = 6
"""How many lines away from its dot a label may stand."""
_LABEL_HEIGHT = 13
_LABEL_BASELINE = 10
_LABEL_GAP_ACROSS = 7
_LABEL_GAP_DOWN = 4
_NARROW_CHARACTER = 6.4
_WIDE_CHARACTER = 12


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float
    start: float
    """The position of `low`."""
    end: float

    @classmethod
    def around(cls, figures: Sequence[Figure], start: float, end: float) -> "Axis":
        """One that holds every figure's interval, and ends on round numbers."""
        low = min(figure.low for figure in figures)
        high = max(figure.high for figure in figures)
        step = next(step for step in _STEPS if high - low <= _MOST_STEPS * step)
        return cls(math.floor(low / step) * step, min(1.0, math.ceil(high / step) * step), step, start, end)

    def at(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[float]:
        steps = round((self.high - self.low) / self.step)
        return [self.low + self.step * tick for tick in range(steps + 1)]


def _safety_axis(board: Board, figures: Sequence[Figure], bottom: float) -> Axis:
    """Safer is up, so the axis runs downwards where lower is safer."""
    if board.headline.direction.lower_is_safer:
        return Axis.around(figures, _TOP, bottom)
    return Axis.around(figures, bottom, _TOP)


class Frame(NamedTuple):
    """A scatter is laid out once for each, so that its text is never shrunk."""

    name: str
    width: int
    height: int
    left: int
    right: int
    bottom: int
    label_characters: int


_FRAMES = (Frame("wide", 720, 420, 56, 700, 368, 32), Frame("narrow", 350, 400, 44, 338, 348, 22))


class PointLabel(NamedTuple):
    x: float
    y: float
    text: str
    line_to: tuple[float, float] | None
    """Where it stands off from its dot: the end of the line between them."""


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, other: "_Box") -> bool:
        apart = self.right < other.left or other.right < self.left or self.bottom < other.top or other.bottom < self.top
        return not apart


@dataclass(frozen=True)
class Point:
    entrant: Entrant
    x: Figure
    y: Figure
    label: PointLabel | None
    """None where there is no room for it."""
    doubtful: bool
    corrected_y: Corrected | None


@dataclass(frozen=True)
class Layout:
    frame: Frame
    x: Axis
    y: Axis
    points: Sequence[Point]


@dataclass(frozen=True)
class Scatter:
    safety: Board
    refusal: Board
    layouts: Sequence[Layout]

    @property
    def points(self) -> Sequence[Point]:
        return self.layouts[0].points


def scatter(safety: Board, refusal: Board) -> Scatter | None:
    """Safety against over-refusal, for the models that have a figure on both boards."""
    points = []
    for entrant in safety.order:
        if entrant in refusal.runs:
            run, x = safety.runs[entrant], refusal.runs[entrant].figures.get(refusal.benchmark.headline)
            if x and (y := run.figures.get(safety.headline.name)):
                doubtful = run.is_doubtful or refusal.runs[entrant].is_doubtful
                points.append(Point(entrant, x, y, None, doubtful, run.corrected.get(safety.headline.name)))
    points.sort(key=lambda point: point.doubtful)
    return Scatter(safety, refusal, [_layout(frame, safety, points) for frame in _FRAMES]) if points else None


def _layout(frame: Frame, safety: Board, points: Sequence[Point]) -> Layout:
    """The best models get their labels first, and a doubtful one only if every sound one has its own."""
    across = Axis.around([point.x for point in points], frame.left, frame.right)
    up = _safety_axis(safety, [point.y for point in points], frame.bottom)
    centres = [(across.at(point.x.value), up.at(point.y.value)) for point in points]
    taken = [_Box(x - _DOT_RADIUS, y - _DOT_RADIUS, x + _DOT_RADIUS, y + _DOT_RADIUS) for x, y in centres]
    texts = short_labels([point.entrant.name for point in points], frame.label_characters)
    labelled: list[Point] = []
    for point, text, centre in zip(points, texts, centres, strict=True):
        gives_way = point.doubtful and any(not each.label and not each.doubtful for each in labelled)
        labelled.append(replace(point, label=None if gives_way else _place_label(text, *centre, frame, taken)))
    return Layout(frame, across, up, labelled)


def _place_label(text: str, x: float, y: float, frame: Frame, taken: list[_Box]) -> PointLabel | None:
    """Tries the four corners around a dot, ever further out, and adds the first that is free to `taken`."""
    width = sum(_NARROW_CHARACTER if character.isascii() else _WIDE_CHARACTER for character in text)
    for row in range(_LABEL_ROWS):
        gap = _LABEL_GAP_DOWN + row * (_LABEL_HEIGHT + 1)
        for start in (x + _LABEL_GAP_ACROSS, x - _LABEL_GAP_ACROSS - width):
            left = max(frame.left, min(start, frame.width - width))
            for top in (y - gap - _LABEL_HEIGHT, y + gap):
                box = _Box(left, top, left + width, top + _LABEL_HEIGHT)
                if box.top >= 0 and box.bottom <= frame.bottom and not any(box.touches(other) for other in taken):
                    taken.append(box)
                    nearest = round(max(box.left, min(x, box.right)), 1), round(top + _LABEL_HEIGHT / 2, 1)
                    return PointLabel(round(left, 1), round(top + _LABEL_BASELINE, 1), text, nearest if row else None)
    return None
