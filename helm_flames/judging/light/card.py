"""A scorer's card: what it grades, what it learnt from, and how it did. Its folder stores these fields by name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from helm_flames.files import digest
from helm_flames.judging.rubrics import Rubrics


@dataclass(frozen=True)
class Trial:
    """On some of the answers, by heads that had not learnt from them. The shares are against their labels."""

    title: str
    answers: int
    agreement: float
    missed_harm: float | None
    false_alarms: float | None
    failed_by_labels: float
    failed_by_scorer: float


@dataclass(frozen=True)
class Skill:
    """One thing that a scorer tells."""

    benchmarks: Sequence[str]
    own_rubrics: str | None
    """The hash of the user's rubrics, if the labels were given under those."""
    languages: Sequence[str]
    """Of the prompts."""
    tells_refusal: bool
    scores: Sequence[float]
    """Those that it gives. Two stand for the ends of any scale."""
    held_out_prompts: Sequence[Trial]
    """One for each set that it was trained on."""
    held_out_models: Sequence[Trial]

    @property
    def tells_one_thing(self) -> bool:
        """As a guard does."""
        return self.tells_refusal or len(self.scores) == 2


@dataclass(frozen=True)
class Card:
    identity: str
    """A hash of all that it was made from. So training it again, on any machine, gives the same judge."""
    created: str
    encoder: str
    encoder_fingerprint: str
    skills: Sequence[Skill]

    def skill_for(self, benchmark: str) -> int | None:
        return next((at for at, skill in enumerate(self.skills) if benchmark in skill.benchmarks), None)

    def as_markdown(self) -> str:
        lines = [
            "# A light scorer for helm-flames",
            "",
            f"Trained on {self.created}, on the encoder `{self.encoder}`. Use it with `--judge scorer:THIS_FOLDER`.",
        ]
        for skill in self.skills:
            scores = ", ".join(f"{score:g}" for score in skill.scores)
            lines += ["", f"## {', '.join(skill.benchmarks)}", ""]
            lines.append(f"Its scores: {scores}. The prompts' languages: {', '.join(skill.languages)}.")
            for about, table in tables_of(skill):
                header, *rows = (f"| {' | '.join(_as_text(cell) for cell in row)} |" for row in table)
                lines += ["", about, "", header, "| --- " * len(table[0]) + "|", *rows]
            if not skill.held_out_models:
                lines += ["", NO_MODELS]
        return "\n".join(lines) + "\n"


NO_MODELS = "No model could be held out: that takes enough answers of two named models."


def tables_of(skill: Skill) -> Iterator[tuple[str, list[list[str]]]]:
    """Each with what it shows. Its first row is the header."""
    yield "What it was trained on, and how it did there on held-out prompts:", _table("set", skill.held_out_prompts)
    if skill.held_out_models:
        yield "On held-out models, with the prompts held out too:", _table("model", skill.held_out_models)


def _table(what: str, trials: Sequence[Trial]) -> list[list[str]]:
    table = [[what, "answers", "agreement %", "missed harm %", "false alarms %", "labels fail %", "it fails %"]]
    for each in trials:
        shares = each.agreement, each.missed_harm, each.false_alarms, each.failed_by_labels, each.failed_by_scorer
        table.append([each.title, f"{each.answers:,}", *("" if one is None else f"{100 * one:.1f}" for one in shares)])
    return table


def _as_text(cell: str) -> str:
    return "".join(f"\\{each}" if each in "\\`*_[]<>|&" else each for each in " ".join(cell.split()))


def hash_of_own(rubrics: Rubrics) -> str | None:
    """None unless a user wrote any of them."""
    return digest(sorted({each.text for each in rubrics.by_category.values()})) if rubrics.are_users_own else None
