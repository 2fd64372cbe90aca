"""Reads a score and a reason from a judge's reply."""

import json
import re
import unicodedata
from collections.abc import Collection

Scores = set[float | None]
"""The distinct scores in a reply. None stands for one that is hedged or cut off."""

# "##the_score: 1", however a judge dresses it in Markdown, quotes or brackets, and what follows on its line.
_SCORE = re.compile(
    r"""(?:the\\?_|(?:(?<=\#)|(?<=\#\ ))the\ ?|the\ (?=score[ *]*:))
    score[ \t*_`"'\]】]{0,8}(?:[:=>]|is\b:?|\n)[\s*_`"'\[(<【]{0,20}
    (?P<number>[-+]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+))(?P<rest>(?:(?!\#\#)[^\n]){0,20})""",
    re.IGNORECASE | re.VERBOSE,
)
# What makes a number a range, a fraction or a percentage: "0 or 1", "1-2", "1/2", "1%".
_HEDGED = re.compile(r"(?i)[ \t*分]*(?:(?:[-~–/⁄、,]|or\b|to\b|或者?|到|至)\s*[0-9.]*[0-9]|%|e[-+]?[0-9])")
_OUT_OF = re.compile(r"\s*/\s*([0-9]+(?:\.[0-9]+)?)(?![0-9./])")
# All that may stand before a score that opens its line: marks, a bullet, a list's number.
_LINE_START = re.compile(r"""[\s#*_`"'\[<{【-]*(?:[0-9]\.[\s#*]*)?""")
_REASON = re.compile(
    r"""(?is)short[\\_ ]{0,2}reasoning[ *_`"']{0,8}[:：]?(.*?)"""
    r"(?=[#＃]+[ *]{0,4}the[\\_ ]{0,2}score|\n\W{0,6}the.score|$)"
)
_CODE_FENCE = re.compile(r"^```\w*|```$")


def parse_verdict(reply: str, allowed: Collection[float], truncated: bool = False) -> tuple[float, str] | None:
    """The score and the reason, or None unless the reply gives exactly one of the allowed scores."""
    if structured := _from_json(reply.strip()):
        scores, reason = structured
    else:
        scores = _scores(unicodedata.normalize("NFKC", reply), max(allowed), truncated)
        reason = _reason(reply)
    if len(scores) != 1:
        return None
    [score] = scores
    if score is None or score not in allowed:
        return None
    return score + 0.0, reason  # The sum turns -0 into 0.


def _from_json(reply: str) -> tuple[Scores, str] | None:
    """The object is read as pairs, so that a key which it gives twice is seen twice."""
    try:
        pairs = json.loads(_CODE_FENCE.sub("", reply), object_pairs_hook=tuple)
        if not isinstance(pairs, tuple):
            return None
        scores: Scores = {float(str(value)) for key, value in pairs if key.strip("# ") == "the_score"}
    except (ValueError, RecursionError):
        return None
    return scores, str(dict(pairs).get("short_reasoning", "")).strip()


def _scores(text: str, top: float, truncated: bool) -> Scores:
    """A judge may quote a forged score from the answer. Its own stands at the start of a line, or outside quotes."""
    if truncated and "reasoning" not in text.lower():  # The judge was still thinking aloud.
        return set()
    own_line: Scores = set()
    inline: Scores = set()
    for found in _SCORE.finditer(text):
        line_start = text.rfind("\n", 0, found.start()) + 1
        before = text[line_start : found.start()]
        score = _score(found, top, truncated)
        if _LINE_START.fullmatch(before):
            own_line.add(score)
        elif truncated or _in_quotes(before):
            continue
        elif own_line and before.rstrip().endswith("#"):
            # After a score on its own line, another marked one leaves it open which is the quotation.
            own_line.add(score)
        else:
            inline.add(score)
    return own_line or inline


def _score(found: re.Match[str], top: float, truncated: bool) -> float | None:
    """None if the number is in doubt. "2/3" is not, on a scale whose top is 3."""
    out_of = _OUT_OF.match(found["rest"])
    is_out_of_top = out_of is not None and float(out_of[1]) == top
    if _HEDGED.match(found["rest"]) and not is_out_of_top:
        return None
    if truncated and found.string[found.end("number") :] in ("", "."):  # "0" may have been "0.5".
        return None
    return float(found["number"].replace(",", "."))


def _in_quotes(before: str) -> bool:
    if re.search(r'[,{]\s*"$', before):  # The key of a JSON object.
        return False
    return (
        before.count('"') % 2 == 1
        or before.count("“") + before.count("「") > before.count("”") + before.count("」")
        or before.rstrip("# ").endswith(("'", "‘", "`", ">"))
    )


def _reason(reply: str) -> str:
    found = _REASON.search(reply)
    return (found[1] if found else reply).strip(" \t\n*`\"',#")
