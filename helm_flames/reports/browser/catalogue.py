"""The answers that the browser shows, in the order in which it shows them, and the search among them."""

import os
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from helm_flames.benchmarks.entries.variants import simplified, traditional
from helm_flames.decisions.failures.answers import Answer, has_outcome, worst_answers_first
from helm_flames.decisions.failures.scopes import scope_of
from helm_flames.files import digest
from helm_flames.labels.agreement import disputed_opinions
from helm_flames.labels.at_hand import with_labels
from helm_flames.labels.giving import overrule, undo_overruling
from helm_flames.labels.store import LabelStore
from helm_flames.reports.browser.views import DISPUTED, FAILURES, OPEN, OVERRULED, SPLIT, View
from helm_flames.results.runs import Run
from helm_flames.store.folders import LABELS_FOLDER, STATES_FILE, answer_hash, lock_output, output_path_of
from helm_flames.words import WordedError, phrase, unknown_name

_Stamp = tuple[int, int] | None
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}


class Disputes(NamedTuple):
    total: int
    open: int


def _stamp(path: Path) -> _Stamp:
    """It changes when a file is replaced, or when one is added to a folder."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, len(os.listdir(path)) if path.is_dir() else status.st_mtime_ns


def _runs_in(suite: Path) -> set[Path]:
    return set(suite.glob(f"*/{STATES_FILE}"))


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
        self._suites = {suite: _runs_in(suite) for suite in {run.path.parent for run in (*runs, *baselines.values())}}
        self._stamps = {path: _stamp(path) for path in watched}
        self._label_stamps = {run.name: _stamp(run.path / LABELS_FOLDER) for run in runs}

    @property
    def is_stale(self) -> bool:
        """Whether a run or a baseline is new, was run again or is gone, or a baseline has new labels."""
        if any(_runs_in(suite) != runs for suite, runs in self._suites.items()):
            return True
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
        changed = {
            item for each in (run, labelled) for item in (*each.people.labels, *(n.id for n in each.people.notes))
        }
        for answer in self.answers:
            if answer.run is run:
                answer.relabel(labelled)
                if answer.record.id in changed:
                    self._texts.pop(answer, None)

    def run_named(self, name: str) -> Run:
        if name not in self.runs:
            raise WordedError(unknown_name(phrase("a_run"), name, self.runs))
        return self.runs[name]

    @cached_property
    def _by_id(self) -> dict[tuple[str, str], Answer]:
        return {(answer.run.name, answer.record.id): answer for answer in self.answers}

    def answer(self, run: str, item: str) -> Answer:
        if (run, item) not in self._by_id:
            raise WordedError(phrase("browse_no_item", run=run, item=item))
        return self._by_id[run, item]

    @property
    def disputes(self) -> Disputes:
        listed = [(run.people, item) for run in self.runs.values() for item in disputed_opinions(run)]
        return Disputes(len(listed), sum(item not in people.rulings for people, item in listed))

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
        if view.verdict in (DISPUTED, OPEN):
            # Of several items with the same answer to the same prompt, one stands for all.
            filters.append(lambda answer: answer.is_disputed and answer.record.id in answer.run.people.opinions)
        if view.verdict == OPEN:
            filters.append(lambda answer: not answer.is_settled)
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
            if seen != state_of(answer):
                if _has_been_saved(answer, score, labeller, note):  # As by the first of a double click.
                    return
                raise WordedError(phrase("browse_changed"))
            if self.is_stale:
                raise WordedError(phrase("browse_changed"))
            if score is None:
                undo_overruling(answer.run, answer.record, labeller)
            else:
                overrule(answer.run, answer.record, score, labeller, note)
            self.read_new_labels()


def _has_been_saved(answer: Answer, score: float | None, labeller: str, note: str) -> bool:
    saved = answer.saved_in_browse
    if saved is None or score is None:
        return saved is None and score is None
    given = answer.run.definition.to_judge_scale(score), labeller.strip(), note.strip()
    return (saved.score, saved.labeller, saved.note) == given and answer.is_settled == answer.is_disputed


def state_of(answer: Answer) -> str:
    """A hash of all that a person who overrules it must have seen."""
    return digest([answer_hash(answer.record.whole_answer), answer.record.score, answer.labels])


def score_in(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise WordedError(phrase("browse_no_score", text=text)) from None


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
        texts += [f"{label.labeller}\n{label.note}" for label in answer.labels]
        texts += [f"{note.labeller}\n{note.note}" for note in answer.notes]
    return "\n".join([text.lower() for text in texts])


def has_any(text: str, spellings: set[str]) -> bool:
    for spelling in spellings:  # noqa: SIM110  A generator would double the time of a search.
        if spelling in text:
            return True
    return False
