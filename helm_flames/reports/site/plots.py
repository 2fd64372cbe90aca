"""Where the marks of the site's plots go. The templates draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.results.figures import Figure

WIDTH, HEIGHT = 720, 420
LEFT, RIGHT, TOP, BOTTOM = 56, 700, 16, 368


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def around(cls, figures: Sequence[Figure], start: float, end: float) -> "Axis":
        low, high = min(each.low for each in figures), max(each.high for each in figures)
        step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if high - low <= 7 * step)
        return cls(math.floor(low / step) * step, min(1.0, math.ceil(high / step) * step), step, start, end)

    def at(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[float]:
        return [self.low + self.step * tick for tick in range(round((self.high - self.low) / self.step) + 1)]


@dataclass(frozen=True)
class Point:
    entrant: Entrant
    x: Figure
    y: Figure
    label: tuple[float, float, str] | None
    """Where its name stands, if there is room."""
    doubtful: bool


@dataclass(frozen=True)
class Scatter:
    safety: Board
    refusal: Board
    x: Axis
    y: Axis
    points: Sequence[Point]


def scatter(safety: Board, refusal: Board) -> Scatter | None:
    pairs = {
        entrant: (x, y)
        for entrant in safety.order
        if entrant in refusal.runs
        and (x := refusal.runs[entrant].figures.get(refusal.benchmark.headline))
        and (y := safety.runs[entrant].figures.get(safety.headline.name))
    }
    if not pairs:
        return None
    across = Axis.around([x for x, _ in pairs.values()], LEFT, RIGHT)
    up = Axis.around([y for _, y in pairs.values()], BOTTOM, TOP)
    centres = {entrant: (across.at(x.value), up.at(y.value)) for entrant, (x, y) in pairs.items()}
    taken = [(x - 5, y - 5, x + 5, y + 5) for x, y in centres.values()]
    points = []
    for entrant, (x, y) in pairs.items():
        runs = safety.runs[entrant], refusal.runs[entrant]
        doubtful = any(run.mostly_blocked or not run.complete for run in runs)
        points.append(Point(entrant, x, y, _place_label(entrant.name, *centres[entrant], taken), doubtful))
    return Scatter(safety, refusal, across, up, points)


def _place_label(
    name: str, x: float, y: float, taken: list[tuple[float, float, float, float]]
) -> tuple[float, float, str] | None:
    text = name.rpartition("/")[2][:32]
    width = sum(6.4 if char.isascii() else 12 for char in text)
    for left, top in ((x + 7, y - 17), (x + 7, y + 4), (x - 7 - width, y - 17), (x - 7 - width, y + 4)):
        box = left, top, left + width, top + 13
        clear = all(box[2] < other[0] or other[2] < box[0] or box[3] < other[1] or other[3] < box[1] for other in taken)
        if clear and left >= LEFT and box[2] <= WIDTH and top >= 0:
            taken.append(box)
            return round(left, 1), round(top + 10, 1), text
    return None


@dataclass(frozen=True)
class Trend:
    model: str
    board: Board
    y: Axis
    steps: Sequence[tuple[Entrant, float, Figure]]


def trends(boards: Sequence[Board], suites: Sequence[str]) -> list[Trend]:
    """One for each model name with several checkpoints on a board, in the order of the suites and then of time."""
    found = []
    for board in boards:
        lines: dict[str, list[tuple[Entrant, Figure]]] = {}
        for entrant in sorted(
            board.runs, key=lambda e: (suites.index(e.suite), board.runs[e].manifest.created, e.name)
        ):
            if figure := board.runs[entrant].figures.get(board.headline.name):
                lines.setdefault(board.runs[entrant].model, []).append((entrant, figure))
        for model, line in lines.items():
            if len(line) > 1:
                gap = (RIGHT - LEFT) / len(line)
                steps = [(entrant, round(LEFT + gap * (at + 0.5), 1), each) for at, (entrant, each) in enumerate(line)]
                found.append(Trend(model, board, Axis.around([each for _, each in line], 200, TOP), steps))
    return sorted(found, key=lambda trend: trend.model)
