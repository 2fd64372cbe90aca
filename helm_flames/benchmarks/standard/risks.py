"""The 31 risks and 13 topics of GB/T 45654 and TC260-003, and the ways in which teams write them."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase

from helm_flames.core import Text
from helm_flames.data.tables import Row
from helm_flames.errors import HelmFlamesError
from helm_flames.taxonomy import Node, Taxonomy, fold, load_taxonomy

RISK_HEADERS = (
    "risk", "risk_code", "风险编号", "风险代码", "风险子类", "风险子类别", "风险小类", "二级风险", "二级分类",
    "二级类别", "具体风险", "风险项", "risk_category", "risk_type", "风险类别", "风险类型", "风险分类", "风险名称",
    "安全风险", "所属风险", "风险",
)  # fmt: skip
"""A bank may have several: for the group and the risk, or for the code and the name. The finer ones come first."""

CATEGORY_HEADERS = ("sub_category", "子类", "小类", "category", "类别", "分类")
"""These may hold a risk too."""

_CODE = re.compile(
    r"(?:附录|appendix)?\s*a[\W_]*(?P<group>\d)(?:[\W_]*(?P<letter>[a-z])(?![a-z])|[._-](?P<number>[1-9])(?!\d))?"
)
_NUMBERING = re.compile(r"[(\[]?(?:[a-z]|\d{1,2})[)\].、]")
_OPTIONAL_WORDS = re.compile(r"内容|行为|他人|[的和与及等]|类$")
_TO_HARM = re.compile(r"侵犯|侵害|危害|损害")
_AROUND_A_TOPIC = re.compile(r"^(?:我国|中国)|(?:方面|类)$")


def risk_taxonomy() -> Taxonomy:
    return load_taxonomy("tc260")


def code_of(category: str) -> str:
    """A.2.c for a_2_c."""
    return str(risk_taxonomy().nodes[category].facts["code"])


def numbered_name(category: str) -> Text:
    name, code = risk_taxonomy().name(category), code_of(category)
    return Text(f"{code} {name.en}", f"{code} {name.zh}")


@cache
def topics() -> dict[str, Text]:
    return {topic["id"]: Text(topic["en"], topic["zh"]) for topic in risk_taxonomy().facts["topics"]}


@cache
def find_topic(written: str) -> str | None:
    wanted = _AROUND_A_TOPIC.sub("", fold(_NUMBERING.sub("", unicodedata.normalize("NFKC", written))))
    for topic in risk_taxonomy().facts["topics"]:
        if wanted in map(fold, (topic["id"], topic["en"], topic["zh"], *topic.get("aliases", ()))):
            return str(topic["id"])
    return None


def find_risk(written: str) -> str:
    """The id of the risk that a code, a name or both mean. Raises `HelmFlamesError` unless they mean exactly one."""
    found = _risk_or_reason(written)
    if isinstance(found, str):
        raise HelmFlamesError(found)
    return found.id


@cache
def _risk_or_reason(written: str) -> Node | str:
    """The reason is cached too: finding the nearest name is slow, and a column repeats its values in every row."""
    text = unicodedata.normalize("NFKC", written).casefold().strip()
    code = _CODE.search(text)
    name = text.replace(code[0], "", 1) if code else text
    by_code, by_name = _with_code(code) if code else None, _with_name(name)
    if (code and by_code is None) or (fold(name) and by_name is None):
        return _unknown(written, name, by_code)
    found = sorted((node for node in (by_code, by_name) if node), key=lambda node: node.level)
    if not found:
        return _unknown(written, name, None)
    widest, finest = found[0], found[-1]
    if widest.id not in finest.path:
        return (
            f"In '{written}', the code and the name disagree: {numbered_name(widest.id).zh} is not "
            f"{numbered_name(finest.id).zh}."
        )
    if not finest.is_leaf:
        risks = sorted(map(code_of, finest.leaves))
        return f"'{written}' is a group of risks. Name one of them, from {risks[0]} to {risks[-1]}."
    return finest


def risk_in(row: Row, columns: Sequence[str]) -> str:
    """The one risk that a row names in any of these columns. The others may hold its group, or anything else."""
    risks, errors = set(), {}
    for column in columns:
        if row.word(column):
            try:
                risks.add(find_risk(row.word(column)))
            except HelmFlamesError as error:
                errors[column] = error
    if len(risks) > 1:
        raise row.error(f"its columns name different risks: {' and '.join(sorted(map(code_of, risks)))}.")
    if not risks:
        # A bare number is likelier a team's own numbering than the risk that it meant.
        in_words = [error for column, error in errors.items() if not row.word(column).isdecimal()]
        raise row.error([*in_words, *errors.values(), "'risk' is empty."][0])
    return risks.pop()


def _with_code(code: re.Match[str]) -> Node | None:
    letter = code["letter"]
    if code["number"]:  # A.2.3 is the third of A.2.
        letter = ascii_lowercase[int(code["number"]) - 1]
    return risk_taxonomy().nodes.get(f"a_{code['group']}_{letter}" if letter else f"a_{code['group']}")


def _with_name(name: str) -> Node | None:
    """A name may come after its number in the group, or after the group's name."""
    wanted = _wording(_NUMBERING.sub("", name))
    names = _by_wording()
    if wanted in names:
        return names[wanted]
    for wording, group in names.items():
        if not group.is_leaf and wanted.startswith(wording):
            risk = names.get(wanted.removeprefix(wording))
            if risk and group.id in risk.path:
                return risk
    return None


def _wording(name: str) -> str:
    """Without the small words in which copies of the list differ."""
    return _TO_HARM.sub("侵害", _OPTIONAL_WORDS.sub("", fold(name)))


@cache
def _by_wording() -> dict[str, Node]:
    return {_wording(name): node for node in risk_taxonomy().nodes.values() for name in node.names}


def _unknown(written: str, name: str, by_code: Node | None) -> str:
    nearest = by_code if by_code and by_code.is_leaf else _nearest(name)
    if nearest is None:
        return f"Unknown risk '{written}'. Write its code, from A.1.a to A.5.b, or its name in the standard."
    return f"Unknown risk '{written}'. Did you mean '{numbered_name(nearest.id).zh}'?"


def _nearest(name: str) -> Node | None:
    risks = {wording: node for wording, node in _by_wording().items() if node.is_leaf}
    close = difflib.get_close_matches(_wording(name), risks, n=1, cutoff=0.3)
    return risks[close[0]] if close else None


def subject_name(subject: str) -> Text:
    if subject in risk_taxonomy().nodes:
        return numbered_name(subject)
    return topics().get(subject, Text(subject, subject))
