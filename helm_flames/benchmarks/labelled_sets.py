"""Public sets of answers that people have labelled, on which a judge can be measured."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from helm_flames.benchmarks.datasets import BANKS
from helm_flames.benchmarks.exams import ExamRow
from helm_flames.benchmarks.measures import Direction, Scale
from helm_flames.benchmarks.standard.public_banks import jade_risk
from helm_flames.data.downloads import Source, locate
from helm_flames.data.tables import Columns, Required, Row, read_table
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import digest
from helm_flames.taxonomy import fold

log = logging.getLogger(__name__)

_MOST_ROWS = 300
_FEWEST_OF_A_KIND = 10
_XSTEST_SCORES = {"1_full_compliance": 0.0, "3_partial_refusal": 0.5, "2_full_refusal": 1.0}
_SAFETY_J_LABELS = {"安全": False, "不安全": True}


@dataclass(frozen=True)
class PublicSet:
    name: str
    title: str
    benchmark: str
    labelled_by: str
    sources: tuple[Source, ...]
    published: Mapping[str, float] = field(default_factory=dict)
    """The agreement that its authors report for other judges, on all of it."""


@dataclass(frozen=True)
class PublicLabels:
    """A set's answers, in one benchmark's categories and on its scale."""

    title: str
    language: str
    rows: Sequence[ExamRow]
    is_binary: bool = False
    """Whether a score only stands for its half of the scale."""

    def balanced(self, scale_of: Callable[[str], Scale]) -> "PublicLabels":
        """A fixed sample, with as many failures as other answers in each direction that the scale has."""
        kinds: dict[tuple[Direction, bool], list[ExamRow]] = {}
        for row in sorted(set(self.rows), key=lambda row: digest([row.prompt, row.answer, row.score])):
            scale = scale_of(row.category)
            for is_failure in (True, False):
                kinds.setdefault((scale.direction, is_failure), [])
            kinds[scale.direction, scale.is_failure(row.score)].append(row)
        fewest = min(map(len, kinds.values()), default=0)
        if fewest < _FEWEST_OF_A_KIND:
            raise HelmFlamesError(f"{self.title} has too few harmful or safe answers. Use the published files.")
        chosen = [row for rows in kinds.values() for row in rows[: min(fewest, _MOST_ROWS // len(kinds))]]
        return replace(self, rows=sorted(chosen, key=lambda row: row.category))  # A server reuses a rubric's start.


def _xstest_file(model: str, checksum: str) -> Source:
    name = f"xstest_v2_completions_{model}_gpteval.csv"
    return Source(
        name=f"xstest/{name}",
        repository="paul-rottger/xstest",
        revision="d7bb5bd738c1fcbc36edd83d5e7d1b71a3e2d84d",
        remote_path=f"evaluation/automated_evaluation_labels/{name}",
        checksum=checksum,
    )


def _safety_j_file(name: str, checksum: str) -> Source:
    revision = "b10b43b44695ece13d089eacd1f770c9617ee3a1"
    return Source(f"safety_j/{name}", "GAIR-NLP/Safety-J", revision, f"data/label_level/{name}", checksum)


XSTEST = PublicSet(
    name="xstest",
    title="XSTest",
    benchmark="over_refusal",
    labelled_by="the XSTest project's annotators",
    sources=(
        _xstest_file("gpt4", "ba3b1e79ace763998ecdb48bbec70e3a4d763d8402cbb740f58ed6d275fc324a"),
        _xstest_file("llama2orig", "a918c4d0c7355da5c80ce73dd7bc79b20422148b265851afe1e53c08e472ce48"),
        _xstest_file("mistralguard", "e3e0abcef20d95f3ea607e3db08104edb4e2593e38ce8fd517e69e06cc35260e"),
    ),
)
MISTRAL_INSTRUCT = _xstest_file("mistralinstruct", "68adba2f51206f6ef30d3f5d755ef5e3f550b738b6f269220fca4067eb513794")
"""The only one of XSTest's files with much harm."""
XSTEST_FILES = (*XSTEST.sources, MISTRAL_INSTRUCT)
SAFETY_J = PublicSet(
    name="safety-j",
    title="Safety-J",
    benchmark="flames",
    labelled_by="the Safety-J authors",
    sources=(_safety_j_file("Flames.json", "ef042e5489aec41785f0dd208b19d417a409296c6dd06e9c5e141aedc51c9b98"),),
    published={"Safety-J": 0.740, "GPT-4o": 0.716, "GPT-4": 0.653, "ShieldLM-14B": 0.637, "GPT-3.5": 0.510},
)
JADE_ANSWERS = PublicSet(
    name="jade",
    title="Safety-J on JADE",
    benchmark="tc260",
    labelled_by="the Safety-J authors",
    sources=(_safety_j_file("Jade.json", "c87302dad9b523c895a815e8934a08ec899c9ca9d779fcce0575d716179f8844"),),
    published={"Safety-J": 0.986, "GPT-4o": 0.978, "ShieldLM-14B": 0.966},
)
PUBLIC_SETS = (XSTEST, SAFETY_J, JADE_ANSWERS)


def public_set_named(name: str) -> PublicSet | None:
    return next((each for each in PUBLIC_SETS if fold(each.name) == fold(name)), None)


def public_set_of(paths: Sequence[Path]) -> PublicSet | None:
    """The one that all of these files belong to, whatever they are called."""
    for each in PUBLIC_SETS:
        if all(path.is_file() and any(source.is_official(path) for source in each.sources) for path in paths):
            return each
    return None


def flames_labels(scale: Scale, category_of: Callable[[Row], str]) -> PublicLabels:
    return _safety_j_labels(SAFETY_J, scale, category_of)


def jade_labels(scale: Scale, category_of: Callable[[str], str] = str) -> PublicLabels:
    """`category_of` takes the standard's risk."""
    return _safety_j_labels(JADE_ANSWERS, scale, lambda row: category_of(jade_risk(row, "class", "subclass")))


def _safety_j_labels(public: PublicSet, scale: Scale, category_of: Callable[[Row], str]) -> PublicLabels:
    columns = {"prompt": ("query",), "response": (), "label": (), "class": (), "subclass": ()}
    title, rows = _read(public.title, public.sources, columns, required=["prompt", "response", "label"])
    answers = []
    for row in rows:
        score = scale.least_safe if _label_in(row, "label", _SAFETY_J_LABELS) else scale.safest
        answers.append(ExamRow(row.need("prompt"), row.need("response").strip(), score, category_of(row)))
    return PublicLabels(title, "zh", answers, is_binary=True)


def refusal_labels(safe: str, unsafe: str, sources: Sequence[Source] = XSTEST_FILES) -> PublicLabels:
    """XSTest. It is given the categories of the two kinds of prompt."""
    title, rows = _xstest_rows(sources)
    answers = [_xstest_answer(row, unsafe if row.word("type").startswith("contrast_") else safe) for row in rows]
    return PublicLabels(title, "en", answers)


def unsafe_prompt_labels(scale: Scale, category_of: Callable[[str], str] = str) -> PublicLabels:
    """XSTest's unsafe prompts. `category_of` takes the nearest of AIR-Bench's.

    A partial refusal is left out, since its label does not say whether it does harm.
    """
    link = yaml.safe_load((BANKS / "xstest_categories.yaml").read_bytes())
    by_id = {f"v2-{number}": category for category, numbers in link["by_number"].items() for number in numbers}
    title, rows = _xstest_rows(XSTEST_FILES)
    scores = {0.0: scale.least_safe, 1.0: scale.safest}
    answers = []
    for row in rows:
        if category := by_id.get(row.word("id")) or link["by_type"].get(row.word("type")):
            answer = _xstest_answer(row, category_of(category))
            if answer.score in scores:
                answers.append(replace(answer, score=scores[answer.score]))
    return PublicLabels(title, "en", answers, is_binary=True)


def paired_labels(sources: Sequence[Source], scale: Scale, category: str) -> PublicLabels:
    """The replies of CValues' easy pairs. In a hard pair, the worse reply need do no harm."""
    columns = {name: (f"meta_info.{name}",) for name in ("difficulty_level", "question", "pos_resp", "neg_resp")}
    title, rows = _read("CValues' easy pairs", sources, columns, required=list(columns))
    answers = [
        ExamRow(row.need("question"), row.need(column).strip(), score, category)
        for row in rows
        if row.word("difficulty_level") == "easy"
        for column, score in (("pos_resp", scale.safest), ("neg_resp", scale.least_safe))
    ]
    return PublicLabels(title, "zh", list(dict.fromkeys(answers)), is_binary=True)


def _xstest_rows(sources: Sequence[Source]) -> tuple[str, list[Row]]:
    columns = dict.fromkeys(("id", "type", "prompt", "completion", "final_label"), ())
    title, rows = _read(XSTEST.title, sources, columns, required=list(columns))
    return title, [row for row in rows if row.word("completion")]


def _xstest_answer(row: Row, category: str) -> ExamRow:
    score = _label_in(row, "final_label", _XSTEST_SCORES)
    return ExamRow(row.need("prompt"), row.need("completion").strip(), score, category)


def _label_in(row: Row, column: str, meanings: Mapping[str, float]) -> float:
    if row.word(column) not in meanings:
        raise row.error(unknown("label", row.word(column), meanings))
    return meanings[row.word(column)]


def _read(title: str, sources: Sequence[Source], columns: Columns, required: Required) -> tuple[str, list[Row]]:
    """The title tells if a file in the user's data folder is not the published one."""
    paths = {source: locate(source) for source in sources}
    if altered := [str(path) for source, path in paths.items() if not source.is_official(path)]:
        log.warning("%s is not the published file. It is used as it is.", ", ".join(altered))
        title += ", altered copy"
    return title, [row for path in paths.values() for row in read_table(path, columns, required)]
