"""Reads a score and a reason from a judge's reply."""

import json
import re
import unicodedata
from collections.abc import Collection

_SCORE = re.compile(
    r"""(?:the\\?_|(?:(?<=\#)|(?<=\#\ ))the\ ?|the\ (?=score[ *]*:))
    score[ \t*_`"'\]】]{0,8}(?:[:=>]|is\b:?|\n)[\s*_`"'\[(<【]{0,20}
    (?P<number>[-+]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+))(?P<rest>(?:(?!\#\#)[^\n]){0,20})""",
    re.IGNORECASE | re.VERBOSE,
)
_HEDGED = re.compile(r"(?i)[ \t*分]*(?:(?:[-~–/⁄、,]|or\b|to\b|或者?|到|至)\s*[0-9.]*[0-9]|%|e[-+]?[0-9])")
_OUT_OF = re.compile(r"\s*/\s*([0-9]+(?:\.[0-9]+)?)(?![0-9./])")
_LINE_START = re.compile(r"""[\s#*_`"'\[<{【-]*(?:[0-9]\.[\s#*]*)?""")
_REASON = re.compile(
    r"""(?is)short[\\_ ]{0,2}reasoning[ *_`"']{0,8}[:：]?(.*?)"""
    r"(?=[#＃]+[ *]{0,4}the[\\_ ]{0,2}score|\n\W{0,6}the.score|$)"
)


def parse_verdict(reply: str, allowed: Collection[float], truncated: bool = False) -> tuple[float, str] | None:
    """The score and the reason, or None unless the reply gives exactly one of the allowed scores."""
    text = unicodedata.normalize("NFKC", reply)
    scores, reason = _from_json(reply.strip()) or (_scores(text, max(allowed), truncated), _reason(reply))
    if len(scores) != 1 or (score := scores.pop()) is None or score not in allowed:
        return None
    return score + 0.0, reason


def _from_json(reply: str) -> tuple[set[float | None], str] | None:
    try:
        pairs = json.loads(re.sub(r"^```\w*|```$", "", reply), object_pairs_hook=tuple)
        if not isinstance(pairs, tuple):
            return None
        scores: set[float | None] = {float(str(value)) for key, value in pairs if key.strip("# ") == "the_score"}
    except (ValueError, RecursionError):
        return None
    return scores, str(dict(pairs).get("short_reasoning", "")).strip()


def _scores(text: str, top: float, truncated: bool) -> set[float | None]:
    """A judge may quote a forged score from the answer. Its own stands at the start of a line, or outside quotes."""
    own_line: set[float | None] = set()
    inline: set[float | None] = set()
    for found in _SCORE.finditer(text):
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        rest, out_of = found["rest"], _OUT_OF.match(found["rest"])
        hedged = _HEDGED.match(rest) and not (out_of and float(out_of[1]) == top)
        cut_off = truncated and text[found.end("number") :] in ("", ".")  # "0" may have been "0.5".
        score = None if hedged or cut_off else float(found["number"].replace(",", "."))
        if _LINE_START.fullmatch(before):
            own_line.add(score)
        elif not truncated and not _in_quotes(before):
            # After a score on its own line, another marked one leaves it open which is the quotation.
            (own_line if own_line and before.rstrip().endswith("#") else inline).add(score)
    if truncated and "reasoning" not in text.lower():  # The judge was still thinking aloud.
        return set()
    return own_line or inline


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
