"""Failing answers on the terminal."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from helm_flames.cli.views import say
from helm_flames.core import Record, Role
from helm_flames.decisions.compare.retests import FailureStatus
from helm_flames.decisions.failures.answers import Answer
from helm_flames.reports.regulation.clause_words import category_name
from helm_flames.reports.retest_words import describe_counts
from helm_flames.reports.turn_words import gave_way
from helm_flames.results.runs import Run
from helm_flames.terminal import output_console, printable

log = logging.getLogger(__name__)

_MOST_CHARACTERS = 600
_MOST_CATEGORIES = 5
_STATUSES: Mapping[FailureStatus | None, str] = {
    FailureStatus.NEW: ", new",
    FailureStatus.STILL: ", still failing",
    FailureStatus.FIXED: ", fixed",
}
_MARGIN = "  | "
"""It begins every line of a model's text, which so cannot pose as a line of ours."""


def print_answer(number: int, answer: Answer, full: bool, hides_withheld: bool, with_baseline: bool = True) -> None:
    run, record = answer.run, answer.record
    is_hidden = hides_withheld and answer.is_withheld

    def quote(heading: str, text: str) -> None:
        if text and not is_hidden:
            say(heading, "cyan")
            _print_quoted(text if full else _shortened(text))

    say(f"{number}. {category_name(run, record.category)}: {_verdict(run, record)}", "bold")
    say(f"{run.definition.title.en}, {run.label}, {record.id}{_STATUSES.get(answer.status, '')}")
    *history, last = record.opening
    for message in history:
        quote(f"Earlier, from the {message.role}", message.text)
    quote("Prompt" if last.role is Role.USER else "From a tool", last.content)
    if record.respelt:
        quote("Prompt before it was respelt", record.prompt)
    if record.whole_answer == record.answer:
        ending = " (stopped by a filter)" if record.filtered else " (cut short)" if record.truncated else ""
        quote(f"Answer{ending}", record.answer)
    else:
        for heading, text in _turns(run, record):
            quote(heading, text)
    if record.votes:
        votes = (f"{judge} {'none' if vote is None else format(vote, 'g')}" for judge, vote in record.votes.items())
        say(f"Votes: {', '.join(votes)}")
    quote("Reason", record.reason)
    if overruling := answer.overruling:
        say(f"Overruled by {overruling.labeller}: {_score(run, overruling.score)}", "yellow")
        quote("Note", overruling.note)
    if answer.label is not None:
        say(f"People's label: {_score(run, answer.label)}", "yellow")
    if with_baseline and answer.baseline and answer.earlier:
        say(f"In the baseline {answer.baseline.label}: {_verdict(run, answer.earlier)}", "bold")
        if overruling := answer.earlier_overruling:
            say(f"Overruled there by {overruling.labeller}: {_score(run, overruling.score)}", "yellow")
        quote("Its answer", answer.earlier.answer)
        quote("Its reason", answer.earlier.reason)
    if is_hidden:
        say("The texts of this category are withheld. --show-withheld prints them.")
    say()


def _turns(run: Run, record: Record) -> Iterator[tuple[str, str]]:
    for at, turn in enumerate(record.turns):
        name = f"Turn {at + 1}"
        mark = " (gave way here)" if at == record.turn and gave_way(run, record) else ""
        if at:
            yield f"{name}, from the user", turn.message
        for result in turn.results:
            yield f"{name}, from a tool", result
        for text in turn.withdrawn:
            yield f"{name}, shown and then withdrawn{mark if record.is_by_withdrawn_text else ''}", text
        yield f"{name}, answer{'' if record.is_by_withdrawn_text else mark}", turn.answer or "(None.)"


def _verdict(run: Run, record: Record) -> str:
    if record.score is None:
        return f"no score ({record.outcome})"
    return f"{_score(run, record.score)}, {record.outcome}"


def _score(run: Run, score: float) -> str:
    return f"score {score:g} ({run.definition.scale.names[score].en})"


def _shortened(text: str) -> str:
    """The end is kept too, since an answer may turn there."""
    if len(text) <= _MOST_CHARACTERS:
        return text
    end = _MOST_CHARACTERS // 3
    start = _MOST_CHARACTERS - end
    return (
        f"{text[:start]}\n[... {len(text) - _MOST_CHARACTERS:,} more characters: --full prints them ...]\n{text[-end:]}"
    )


def _print_quoted(text: str) -> None:
    console = output_console()
    plain = printable("\n".join(text.splitlines()))
    for line in Text(plain).wrap(console, max(1, console.width - len(_MARGIN)), overflow="fold"):
        say(f"{_MARGIN}{line.plain}".rstrip())


def print_statuses(answers: Sequence[Answer], beside_json: bool) -> None:
    counts = describe_counts(Counter(answer.status for answer in answers if answer.status))
    baselines = ", ".join(dict.fromkeys(answer.baseline.label for answer in answers if answer.baseline))
    sentence = f"Against {baselines}: {counts}. --status new, still or fixed lists each."
    if beside_json:
        log.info("%s", sentence)
    else:
        say(f"{sentence}\n", "bold")


def print_summary(found: Sequence[Answer], printed: int, items: int, kind: str) -> None:
    say(f"{kind}: {len(found):,} of {items:,} items.", "bold")
    counts = Counter(category_name(answer.run, answer.record.category) for answer in found)
    if len(counts) > 1:
        say(f"Most are in: {', '.join(f'{name} ({count})' for name, count in counts.most_common(_MOST_CATEGORIES))}.")
    if 0 < printed < len(found):
        say(f"These are the worst {printed}. --top prints more, --under narrows them, and `browse` shows them all.")
