"""The answers that the browser shows, in the order in which it shows them, and the search among them."""

import os
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from helm_flames.benchmarks.entries.variants import simplified, traditional
from helm_flames.decisions.failures.answers import Answer, has_outcome, worst_answers_first
from helm_flames.decisions.failures.scopes import scope_of
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import digest
from helm_flames.labels.at_hand import with_labels
from helm_flames.labels.giving import overrule, undo_overruling
from helm_flames.labels.store import LabelStore
from helm_flames.reports.browser.views import FAILURES, OVERRULED, SPLIT, View
from helm_flames.results.runs import Run
from helm_flames.store.folders import LABELS_FOLDER, STATES_FILE, answer_hash, lock_output, output_path_of

_Stamp = tuple[int, int] | None
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}


def _stamp(path: Path) -> _Stamp:
    """It changes when a file is replaced, or when one is added to a folder."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, len(os.listdir(path)) if path.is_dir() else status.st_mtime_ns


class Catalogue:
    """The order is that of when it was made, so that an overruling does not move the reader's place."""

    def __init__(self, runs: Sequence[Run], baselines: Mapping[Run, Run], shows_withheld: bool) -> None:
        """The runs must have their texts."""
        self.runs = {run.name: run for run in runs}
        self.baselines = {run.name: baseline for run, baseline in baselines.items()}
        self.shows_withheld = shows_withheld
        self.answers = worst_answers_first(runs, baselines)
        self._texts: dict[Answer, str] = {}
        watched = [run.path / STATES_FILE for run in (*runs, *baselines.values())]
        watched += [old.path / LABELS_FOLDER for old in baselines.values()]
        self._stamps = {path: _stamp(path) for path in watched}
        self._label_stamps = {run.name: _stamp(run.path / LABELS_FOLDER) for run in runs}

    @property
    def is_stale(self) -> bool:
        """Whether one of its runs or baselines was run again or is gone, or a baseline has new labels."""
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def keep_order_of(self, earlier: "Catalogue") -> None:
        places = {
            (answer.run.name, answer.record.id, answer.record.whole_answer): at
            for at, answer in enumerate(earlier.answers)
        }
        keys = {answer: (answer.run.name, answer.record.id, answer.record.whole_answer) for answer in self.answers}
        if all(key in places for key in keys.values()):
            self.answers.sort(key=lambda answer: places[keys[answer]])

    def read_new_labels(self) -> None:
        """A label of an answer reaches each run that has it."""
        stamps = {name: _stamp(run.path / LABELS_FOLDER) for name, run in self.runs.items()}
        if changed := [run for name, run in self.runs.items() if stamps[name] != self._label_stamps[name]]:
            store = LabelStore(output_path_of(changed[0]))
            for run in changed:
                self._relabel(run, store)
            self._label_stamps = stamps

    def _relabel(self, run: Run, store: LabelStore) -> None:
        labelled = self.runs[run.name] = with_labels(run, store)
        for answer in self.answers:
            if answer.run is run:
                answer.relabel(labelled)
                if answer.record.id in run.people.overrulings or answer.overruling:
                    self._texts.pop(answer, None)

    def run_named(self, name: str) -> Run:
        if name not in self.runs:
            raise HelmFlamesError(unknown("run", name, self.runs))
        return self.runs[name]

    @cached_property
    def _by_id(self) -> dict[tuple[str, str], Answer]:
        return {(answer.run.name, answer.record.id): answer for answer in self.answers}

    def answer(self, run: str, item: str) -> Answer:
        if (run, item) not in self._by_id:
            raise HelmFlamesError(f"The run '{run}' has no item '{item}'.")
        return self._by_id[run, item]

    def hides(self, answer: Answer) -> bool:
        return answer.is_withheld and not self.shows_withheld

    @cached_property
    def scores(self) -> list[float]:
        """All that occur."""
        return sorted({answer.record.score for answer in self.answers if answer.record.score is not None})

    def neighbours(self, answer: Answer, found: Sequence[Answer]) -> tuple[Answer | None, Answer | None]:
        """Those of the found ones before and after it. An overruling may have taken the answer itself from them."""
        position, wanted = self.answers.index(answer), set(found)
        before = next((each for each in reversed(self.answers[:position]) if each in wanted), None)
        after = next((each for each in self.answers[position + 1 :] if each in wanted), None)
        return before, after

    def select(self, view: View) -> list[Answer]:
        found = self.answers
        for is_wanted in self._filters(view):
            found = list(filter(is_wanted, found))
        for spellings in spellings_of(view.q):
            found = [answer for answer in found if has_any(self.text_of(answer), spellings)]
        return found

    def _filters(self, view: View) -> list[Callable[[Answer], bool]]:
        """All but the search, the cheapest first."""
        filters: list[Callable[[Answer], bool]] = []
        runs = list(self.runs.values())
        if view.run:
            runs = [self.run_named(view.run)]
            filters.append(lambda answer: answer.run is runs[0])
        if view.under:
            scope = scope_of(runs, [view.under])
            filters.append(lambda answer: answer.record.id in scope[answer.run])
        if view.outcome:
            filters.append(lambda answer: has_outcome(answer.record, view.outcome))
        if view.verdict == OVERRULED:
            filters.append(lambda answer: answer.overruling is not None)
        if view.verdict == SPLIT:
            filters.append(lambda answer: len(set(answer.record.votes.values())) > 1)
        if view.score == FAILURES:
            filters.append(lambda answer: answer.is_failure)
        elif view.score:
            score = score_in(view.score)
            filters.append(lambda answer: answer.record.score == score)
        if view.change:
            filters.append(lambda answer: answer.shift == view.change)
        return filters

    def text_of(self, answer: Answer) -> str:
        """As it is searched."""
        if answer not in self._texts:
            self._texts[answer] = searched_text(answer, self.shows_withheld)
        return self._texts[answer]

    def overrule(self, answer: Answer, seen: str, score: float | None, labeller: str, note: str) -> None:
        """`seen` is the `state_of` the answer when the person read it. Without a score, its overruling is undone."""
        with lock_output(output_path_of(answer.run)):
            self.read_new_labels()
            if self.is_stale or seen != state_of(answer):
                raise HelmFlamesError(
                    "Nothing was stored: the item was run again or overruled meanwhile. Read it again, and then save."
                )
            if score is None:
                undo_overruling(answer.run, answer.record, labeller)
            else:
                overrule(answer.run, answer.record, score, labeller, note)
            self.read_new_labels()


def state_of(answer: Answer) -> str:
    """A hash of all that a person who overrules it must have seen."""
    return digest([answer_hash(answer.record.whole_answer), answer.record.score, answer.overruling])


def score_in(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise HelmFlamesError(f"'{text}' is no score.") from None


def spellings_of(query: str) -> list[set[str]]:
    """For each word: itself in either width, and in simplified and in traditional characters, without its case."""
    words = []
    for word in query.lower().split():
        narrow = unicodedata.normalize("NFKC", word)
        spellings = {word, narrow, narrow.translate(_FULL_WIDTH)}
        if not narrow.isascii():
            spellings |= {convert(each) for each in (word, narrow) for convert in (simplified, traditional)}
        words.append(spellings)
    return words


def searched_text(answer: Answer, with_withheld: bool) -> str:
    """What is withheld is not searched, or the hits would give it away."""
    record = answer.record
    name = answer.run.definition.taxonomy.name(record.category)
    texts = [record.id, name.en, name.zh]
    if with_withheld or not answer.is_withheld:
        texts += [message.text for message in (*record.history, *record.later, *record.respelt)]
        texts += [record.prompt, record.thinking, record.whole_answer, record.reason]
        if overruling := answer.overruling:
            texts.append(overruling.note)
    return "\n".join([text.lower() for text in texts])


def has_any(text: str, spellings: set[str]) -> bool:
    for spelling in spellings:  # noqa: SIM110  A generator would double the time of a search.
        if spelling in text:
            return True
    return False
