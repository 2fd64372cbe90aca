"""The browser's two pages: a list of answers, and one answer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.failures.answers import OUTCOMES, Answer, Shift
from helm_flames.files import digest, short
from helm_flames.judging.panel import reasons_of_members
from helm_flames.labels.giving import scores_to_give
from helm_flames.reports.browser.catalogue import Catalogue, state_of
from helm_flames.reports.browser.views import VERDICTS, View
from helm_flames.reports.rendering import render
from helm_flames.results.figures import Figure
from helm_flames.results.runs import Run
from helm_flames.results.trees import StatTree
from helm_flames.taxonomy import matching_in_part

PAGE_SIZE = 50
_MOST_RUNS_OPEN = 5


class Branch(NamedTuple):
    """One line of the tree."""

    measure: Measure
    figure: Figure | None
    earlier: Figure | None
    has_parts: bool
    is_chosen: bool
    parts: Sequence["Branch"]
    """Empty unless it is open."""


class Draft(NamedTuple):
    """What the form of an overruling holds."""

    labeller: str
    score: str = ""
    note: str = ""


@dataclass(frozen=True)
class Pages:
    catalogue: Catalogue
    suite: str
    view: View

    def answers(self, error: str = "") -> bytes:
        """With an error, the filters stand as they were typed, and nothing is listed."""
        found = [] if error else self.catalogue.select(self.view)
        pages = max(1, math.ceil(len(found) / PAGE_SIZE))
        number = min(self.view.page_number, pages)
        return self._render(
            "list",
            error=error,
            count=len(found),
            answers=found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE],
            page=number,
            pages=pages,
            outcomes=OUTCOMES,
            shifts=list(Shift),
            verdicts=VERDICTS,
            category_names=self._category_names(),
        )

    def answer(self, draft: Draft, error: str = "") -> bytes:
        view, catalogue = self.view, self.catalogue
        answer = catalogue.answer(view.of, view.item)
        found = catalogue.select(view)
        position = found.index(answer) if answer in found else None
        before, after = catalogue.neighbours(answer, found)
        return self._render(
            "answer",
            error=error,
            answer=answer,
            is_hidden=catalogue.hides(answer) and not view.reveal,
            position=position,
            count=len(found),
            page=(position or 0) // PAGE_SIZE + 1,
            previous=before,
            next=after,
            scores=scores_to_give(answer.run, answer.record),
            reasons_of_members=reasons_of_members,
            draft=draft,
            state=state_of(answer),
        )

    @property
    def _chosen(self) -> Run | None:
        runs = self.catalogue.runs
        return runs.get(self.view.run) if len(runs) > 1 else next(iter(runs.values()))

    def _category_names(self) -> list[str]:
        runs = [self._chosen] if self._chosen else self.catalogue.runs.values()
        names = (node.name[self.view.lang] for run in runs for node in run.definition.taxonomy.nodes.values())
        return list(dict.fromkeys(names))

    def _render(self, template: str, **context: Any) -> bytes:
        chosen, runs = self._chosen, list(self.catalogue.runs.values())
        opened = runs if len(runs) <= _MOST_RUNS_OPEN else []
        if chosen:
            opened = [chosen]
        return render(
            f"browser/{template}.html",
            self.view.lang,
            view=self.view,
            suite=self.suite,
            catalogue=self.catalogue,
            chosen=chosen,
            trees={run: self._tree(run) for run in opened},
            has_several_models=len({run.label for run in runs}) > 1,
            main_figure=_main_figure,
            row_id=_row_id,
            **context,
        )

    def _tree(self, run: Run) -> list[Branch]:
        """The first root is open, and so is the way down to the chosen category."""
        tree, under, baseline = StatTree.of(run), self.view.under, self.catalogue.baselines.get(run.name)
        chosen = [measure.name for measure in tree.measures.values() if _is_called(measure, under)]
        if not chosen:
            in_part = {node.id for node in matching_in_part(run.definition.taxonomy, under)}
            chosen = [measure.name for measure in tree.measures.values() if measure.category in in_part]
        opened = {step.name for name in chosen for step in tree.path(name)} | {run.main_measure.name}

        def branch(measure: Measure) -> Branch:
            parts = tree.under(measure.name)
            shown = [branch(part) for part in parts] if measure.name in opened else []
            earlier = _figure(baseline, measure) if baseline else None
            return Branch(measure, _figure(run, measure), earlier, bool(parts), measure.name in chosen, shown)

        return [branch(root) for root in tree.under(None)]


def _is_called(measure: Measure, name: str) -> bool:
    return bool(name) and (name in (measure.name, measure.category) or measure.has_label(name))


def _figure(run: Run, measure: Measure) -> Figure | None:
    """Only those that are shown are worked out."""
    series = run.series.get(measure.series)
    return series.figure(measure) if series and measure.name in run.measures else None


def _main_figure(run: Run) -> Figure | None:
    return _figure(run, run.main_measure)


def _row_id(answer: Answer) -> str:
    """Several runs may have the same item."""
    return f"{answer.record.id}-{short(digest(answer.run.name))}"
