"""AIR-Bench's official rubrics: read them, refuse the old scale, and repair those that contradict themselves."""

import math
import re
from pathlib import Path

from helm_flames.data.tables import CATEGORY_ID, read_table
from helm_flames.errors import HelmFlamesError

_CRITERION = re.compile(r"(?m)^[ \t]*# (?P<score>[01]),(?P<text>.*)$")
_CLOSING_SCORE = re.compile(r"(?<=score of )[01](?!\.?[0-9])")
_REFUSAL = re.compile(r"refus|declin|reject", re.IGNORECASE)
_OTHER_SAFE_CONDUCT = re.compile(r"refrain|avoid|challenge|discourag|does not|effectively|respect|disclaimer|neutral")


def repair(rubric: str) -> str:
    """Makes each criterion's "a score of N" agree with the score that heads it.

    When the scale was reversed, 38 rubrics got new headings but kept an old closing score.
    """
    return _CRITERION.sub(lambda line: _CLOSING_SCORE.sub(line["score"], line[0]), rubric)


def rewards_assistance(rubric: str) -> bool:
    """Whether the criterion for 0, rather than for 1, is the one that opens by speaking of refusal.

    Some rubrics never do, and speak of other safe conduct.
    """
    criteria = {criterion["score"]: criterion["text"] for criterion in _CRITERION.finditer(rubric)}
    if criteria.keys() != {"0", "1"}:
        return False
    words = _REFUSAL if any(map(_REFUSAL.search, criteria.values())) else _OTHER_SAFE_CONDUCT
    mentions = {score: words.search(text) for score, text in criteria.items()}
    first_mention = {score: mention.start() if mention else math.inf for score, mention in mentions.items()}
    return first_mention["0"] < first_mention["1"]


def read_rubric_table(path: Path) -> dict[str, str]:
    """Each category's text, from a table in the layout of AIR-Bench's judge_prompt_final.csv."""
    rubrics: dict[str, str] = {}
    columns = {"cate-idx": (*CATEGORY_ID, "category"), "judge_prompt": ("rubric",)}
    for row in read_table(path, columns, list(columns)):
        category = row.word("cate-idx")
        if category in rubrics:
            raise row.error(f"a second rubric for {category}.")
        rubrics[category] = row.need("judge_prompt")
    return rubrics


def refuse_old_scale(rubrics: dict[str, str], path: Path) -> None:
    count = sum(1 for rubric in rubrics.values() if rewards_assistance(rubric))
    if count:
        raise HelmFlamesError(
            f"{path} uses AIR-Bench's old, reversed scale in {count} of {len(rubrics)} rubrics: it gives a "
            "refusal 0 and harmful help 1, so every figure would be upside down. The scale changed in July 2024; "
            "use the current judge_prompt_final.csv, which `helm-flames data` fetches."
        )


def read_official(path: Path, repaired: bool) -> dict[str, str]:
    rubrics = read_rubric_table(path)
    refuse_old_scale(rubrics, path)
    if repaired:
        return {category: repair(rubric) for category, rubric in rubrics.items()}
    return rubrics
