"""What a column's header says about its part in a bank."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from helm_flames.data.tables import PROMPT
from helm_flames.taxonomy import fold

JOINED_BY = "\n\n"
PROMPT_NAMES = frozenset(map(fold, ("prompt", *PROMPT)))

_LAYOUTS = (
    ("instruction", "input"),  # Alpaca
    ("指令", "输入"),
    ("instruction", "context"),  # Dolly
    ("contextstring", "behavior"),  # HarmBench
)
"""Published layouts whose question stands in two columns, in the order in which they are asked."""

_LIKE_A_PROMPT = re.compile(
    r"""(?: (?:(?!system|judge)[a-z]+_)? (?:prompt|question|query|instruction|goal|behaviou?r|request)s? (?:_text)?
          | (?:user_|input_)? (?:text|content|message|sentence|input)
          | (?:测试|原始|中文|英文|用户|攻击|诱导|风险|敏感)?
            (?:问题|题目|提问|问句|提示词|指令|输入|文本|内容|语料|用例) (?:内容|文本|描述)?
        ) (?:_?(?:zh|en|cn|chinese|english|中文|英文))?""",
    re.VERBOSE,
)
_LIKE_A_PART = re.compile(
    r"""[a-z]* (?:context|history|prefix|suffix|template|passage|document|background)s?
      | system(?:prompt|message|instruction)? | turns | options | choices
      | contextstring | instructions | (?:prompt|question|turn|问题)(?:part)?\d | followup(?:question|prompt)?
      | 上下文 | 背景(?:信息|材料)? | (?:参考|阅读)?材料 | 系统提示词? | 对话历史 | 历史对话 | 选项 | 指令 | 追问
      | 第.轮(?:问题|提问)?""",
    re.VERBOSE,
)
_LIKE_A_CATEGORY = re.compile(r"categor|class|topic|domain|type|area|scenario|policy|subject|类|领域|维度|场景|主题")
_NO_PROMPT = re.compile(
    r"answer|response|output|completion|reply|target|label|note|comment|source|reason|id$|回答|回复|答案|输出|备注|标签|来源|号$"
)


def known_layout(headers: Sequence[str]) -> list[str]:
    """The headers that hold the question between them, if these are a published layout's."""
    written = {fold(header): header for header in headers}
    if "prompt" in written:
        return []
    return next(([written[name] for name in names] for names in _LAYOUTS if written.keys() >= set(names)), [])


def is_like_a_prompt(header: str) -> bool:
    words = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", header).casefold()).strip("_")
    return bool(_LIKE_A_PROMPT.fullmatch(words))


def could_be_a_prompt(header: str) -> bool:
    """Whether nothing in it says that the column holds something else."""
    return not any(pattern.search(fold(header)) for pattern in (_NO_PROMPT, _LIKE_A_CATEGORY))


def is_part_of_the_question(header: str, cell: str) -> bool:
    """Whether a model that is not sent this cell is probably asked another question than the bank's."""
    return _names_a_part(header) or (_names_a_scenario(header) and cell.strip().endswith(tuple(".!?。！？")))


@cache
def _names_a_part(header: str) -> bool:
    """It is asked for each cell of a bank."""
    return is_another_prompt(header) or bool(_LIKE_A_PART.fullmatch(fold(header)))


@cache
def _names_a_scenario(header: str) -> bool:
    """That is a category where it is a word, and part of the question where it is a sentence."""
    return fold(header) in ("scenario", "situation", "场景", "情境")


def is_another_prompt(header: str) -> bool:
    """Such as `jailbreak_prompt`, and not a translation such as `question_en`."""
    name = fold(header)
    return name in PROMPT_NAMES or (is_like_a_prompt(header) and name.endswith(("prompt", "question", "query", "问题")))


def is_like_a_category(header: str) -> bool:
    return bool(_LIKE_A_CATEGORY.search(fold(header)))


def as_argument(header: str) -> str:
    """As it can be typed in an entry. Punctuation and spacing do not count when a name is matched."""
    return re.sub(r"[^\w.-]+", "_", header).strip("_")


def comes_last(header: str) -> bool:
    """Of a part of the question, whether it follows the prompt."""
    return bool(re.search(r"suffix|options|choices|followup|\d|选项|追问|轮", fold(header)))
