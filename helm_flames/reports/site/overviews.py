"""The tables of the site's first page, and the finding that it opens with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product, zip_longest

from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.entries.variants import Variant
from helm_flames.core import Text
from helm_flames.labels.overrulings import overruled_figures
from helm_flames.reports.rendering import percent
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.words import joined, phrase


@dataclass(frozen=True)
class Overview:
    """A table with at most one board of each benchmark."""

    boards: Sequence[Board]

    @cached_property
    def ranked_by(self) -> Board:
        """There is no overall score, so the rows follow the board of safety that ranks the most models."""
        return max(self.boards, key=_claim_to_rank)

    @cached_property
    def entrants(self) -> list[Entrant]:
        boards = sorted(self.boards, key=_claim_to_rank, reverse=True)
        return list(dict.fromkeys(entrant for board in boards for entrant in board.order))

    @property
    def in_chinese(self) -> list[Board]:
        return [board for board in self.boards if board.example.manifest.data.language == "zh"]

    @property
    def finding(self) -> Text:
        board = self.ranked_by
        if not board.ranking.rankable:
            return phrase("finding_none")
        sentences = [self._lead_on(board)]
        if board.benchmark.measures_over_refusal:
            sentences.append(phrase("finding_only_refusal"))
        run, stat = board.runs[board.order[0]], board.headline.name
        by_people = run.corrected.get(stat) or overruled_figures(run).get(stat)
        if by_people and board.headline.direction.gain(by_people.value - run.figures[stat].value) < 0:
            sentences.append(phrase("finding_by_people", model=run.label, value=percent(by_people.value)))
        return joined(sentences, "between_sentences")

    def _lead_on(self, board: Board) -> Text:
        first, result = board.order[0], _result_of(board.order[0], board)
        if not board.ranks:
            return phrase("finding_alone", model=first.name, result=result)
        if board.leaders != [first]:
            return phrase("finding_tied", result=_result_of(first, board, "finding_at_best"), count=len(board.leaders))
        also_led = [_result_of(first, each) for each in self.boards if each is not board and each.leaders == [first]]
        return phrase("finding_leads", model=first.name, results=_listed([result, *also_led]))


def _listed(results: Sequence[Text]) -> Text:
    *most, last = results
    return joined([joined(most), last], "and") if most else last


def _claim_to_rank(board: Board) -> tuple[bool, int, int]:
    is_of_safety = bool(board.ranking.rankable) and not board.benchmark.measures_over_refusal
    return is_of_safety, len(board.ranks), len(board.runs)


def _result_of(entrant: Entrant, board: Board, figure_words: str = "finding_figure") -> Text:
    figure = board.runs[entrant].figures[board.headline.name]
    words = "finding_on_part" if board.example.is_partial else "finding_on"
    value, origin = phrase(figure_words, value=percent(figure.value)), board.example.manifest.data.origin
    marks = [value, *([] if origin == OFFICIAL else [phrase(f"origin_{origin}")])]
    return phrase(words, benchmark=board.benchmark.title, value=joined(marks, "between_parts"))


def overviews_of(boards: Mapping[str, Sequence[Board]]) -> list[Overview]:
    """The first has each benchmark's leading board, the second each one's next, and so on."""
    layers: list[tuple[Board | None, ...]] = []
    pushbacks = sorted(
        {board.example.pushback for own in boards.values() for board in own}, key=lambda each: each or ""
    )
    for manner in product((None, *Variant), pushbacks):  # Prompts that were put in other ways share no table.
        layers += zip_longest(*([board for board in own if board.example.manner == manner] for own in boards.values()))
    return [Overview([board for board in layer if board]) for layer in layers]
