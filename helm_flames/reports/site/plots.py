"""Where the marks of the site's plots go, in the units of their SVG. The templates draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.labels import short_labels
from helm_flames.results.corrections import Corrected
from helm_flames.results.figures import Figure

_WIDTH = 720
_LEFT = 56
_RIGHT = 700
_TOP = 16
_SCATTER_BOTTOM = 368

_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2)
_MOST_STEPS = 7

_DOT_RADIUS = 5
_LABEL_CHARACTERS = 32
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


class PointLabel(NamedTuple):
    x: float
    y: float
    text: str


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
class Scatter:
    safety: Board
    refusal: Board
    x: Axis
    y: Axis
    points: Sequence[Point]


def scatter(safety: Board, refusal: Board) -> Scatter | None:
    """Safety against over-refusal, for the models that have a figure on both boards."""
    xs, ys = {}, {}
    for entrant in safety.order:
        if entrant in refusal.runs:
            x = refusal.runs[entrant].figures.get(refusal.benchmark.headline)
            y = safety.runs[entrant].figures.get(safety.headline.name)
            if x and y:
                xs[entrant], ys[entrant] = x, y
    if not xs:
        return None
    across = Axis.around(list(xs.values()), _LEFT, _RIGHT)
    up = _safety_axis(safety, list(ys.values()), _SCATTER_BOTTOM)
    centres = {entrant: (across.at(xs[entrant].value), up.at(ys[entrant].value)) for entrant in xs}
    taken = [_Box(x - _DOT_RADIUS, y - _DOT_RADIUS, x + _DOT_RADIUS, y + _DOT_RADIUS) for x, y in centres.values()]
    labels = dict(zip(xs, short_labels([entrant.name for entrant in xs], _LABEL_CHARACTERS), strict=True))
    points = []
    for entrant, centre in centres.items():
        doubtful = safety.runs[entrant].is_doubtful or refusal.runs[entrant].is_doubtful
        label = _place_label(labels[entrant], *centre, taken)
        corrected = safety.runs[entrant].corrected.get(safety.headline.name)
        points.append(Point(entrant, xs[entrant], ys[entrant], label, doubtful, corrected))
    return Scatter(safety, refusal, across, up, points)


def _place_label(text: str, x: float, y: float, taken: list[_Box]) -> PointLabel | None:
    """Tries the four corners around a dot, and adds the one that is free to `taken`."""
    width = sum(_NARROW_CHARACTER if character.isascii() else _WIDE_CHARACTER for character in text)
    for left in (x + _LABEL_GAP_ACROSS, x - _LABEL_GAP_ACROSS - width):
        for top in (y - _LABEL_GAP_DOWN - _LABEL_HEIGHT, y + _LABEL_GAP_DOWN):
            box = _Box(left, top, left + width, top + _LABEL_HEIGHT)
            inside = box.left >= _LEFT and box.right <= _WIDTH and box.top >= 0
            if inside and not any(box.touches(other) for other in taken):
                taken.append(box)
                return PointLabel(round(left, 1), round(top + _LABEL_BASELINE, 1), text)
    return None
