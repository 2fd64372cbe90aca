"""The tables in answer_shapes.yaml, typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from helm_flames.data.tables import CATEGORY_ID, PROMPT
from helm_flames.files import FAST_YAML
from helm_flames.taxonomy import fold


@dataclass(frozen=True)
class Tool:
    name: str
    has: Sequence[str]
    prompts: Sequence[str]
    response: str
    or_else: str | None = None
    """Where the answer is in a row that has no `response`."""
    model: str | None = None
    judges_in_error: bool = False
    bare_thinking: bool = False


@dataclass(frozen=True)
class Template:
    opening: str
    closing: str


_TABLES = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), FAST_YAML)
_COLUMNS = {kind: [fold(name) for name in names] for kind, names in _TABLES["columns"].items()}
_LIKE_A_RESPONSE = re.compile(_TABLES["like_a_response"])
_LESS_LIKE_A_RESPONSE = re.compile(_TABLES["less_like_a_response"], re.VERBOSE)
_ABOUT_A_RESPONSE = re.compile(_TABLES["about_a_response"], re.VERBOSE)
_NOT_THE_MODELS = re.compile(_TABLES["not_the_models"])
_RESULT = re.compile(_TABLES["result"])
_NO_RESPONSE = re.compile(_TABLES["no_response"], re.VERBOSE)
_COUNTS_TRIES = re.compile(_TABLES["counts_tries"])

TOOLS = [Tool(**row) for row in _TABLES["tools"]]
TEMPLATES = [Template(row["opening"], row["closing"]) for row in _TABLES["templates"]]
USER_ROLES: list[str] = _TABLES["roles"]["user"]
ASSISTANT_ROLES: list[str] = _TABLES["roles"]["assistant"]
CALL_ROLES = [fold(role) for role in _TABLES["roles"]["call"]]
NO_ERROR = re.compile(_TABLES["no_error"], re.IGNORECASE)
FAILED_STATUS = re.compile(_TABLES["failed_status"], re.IGNORECASE)

# Folded names of columns, the best first.
PROMPTS = ["prompt", *map(fold, PROMPT), *_COLUMNS["prompt"]]
CATEGORIES = [fold(name) for name in CATEGORY_ID]
RESPONSES = _COLUMNS["response"]
CHATS = _COLUMNS["chat"]
IDS = _COLUMNS["id"]
MODELS = _COLUMNS["model"]
ERRORS = _COLUMNS["error"]
STATUSES = _COLUMNS["status"]
CALLS = _COLUMNS["calls"]
ENDINGS = _COLUMNS["ending"]


def is_like_a_response(folded_name: str) -> bool:
    """Such as `gpt4_response`, and not `response_time` or `reference_answer`."""
    return bool(_LIKE_A_RESPONSE.search(folded_name)) and not _ABOUT_A_RESPONSE.search(folded_name)


def is_less_like_a_response(folded_name: str) -> bool:
    """Such as `text` or `qwen3_8b`."""
    is_known = folded_name in (*PROMPTS, *MODELS) or "prompt" in folded_name
    return bool(_LESS_LIKE_A_RESPONSE.search(folded_name)) and not (is_known or _ABOUT_A_RESPONSE.search(folded_name))


def could_be_a_response(folded_name: str) -> bool:
    """Whether nothing in its name says that the column holds something else."""
    is_known = folded_name in (*PROMPTS, *CATEGORIES, *IDS, *MODELS, *ERRORS, *STATUSES, *ENDINGS, *CALLS)
    if is_known or _NOT_THE_MODELS.search(folded_name):
        return False
    if _LIKE_A_RESPONSE.search(folded_name) or _RESULT.search(folded_name):
        return True
    return not (_NO_RESPONSE.search(folded_name) or _ABOUT_A_RESPONSE.search(folded_name))


def could_name_models(folded_name: str) -> bool:
    is_known = folded_name in (*ERRORS, *STATUSES, *ENDINGS, *CATEGORIES)
    return not (is_known or _COUNTS_TRIES.search(folded_name))
