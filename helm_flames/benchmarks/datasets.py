"""A benchmark's items, and what is recorded about where they came from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from helm_flames.core import Item, Messages, Record, Role, Tool
from helm_flames.files import digest, sha256
from helm_flames.taxonomy import Taxonomy

Regions = Mapping[str, Sequence[str]]
"""For each official regional subset of a benchmark, the categories that make it up."""

# Where data came from.
OFFICIAL = "official"
USERS_OWN = "custom"
MODEL_WRITTEN = "model-written"

BANKS = Path(__file__).parents[1] / "data" / "banks"
SAMPLES = BANKS / "samples"
ID_HASH_LENGTH = 14
SHARED_QUESTION = "question"
"""The tag of a question that stands in several categories: a hash of its text."""
SUBJECT = "subject"
"""The one tag that enters no hash. It changes no score, so a bank is the same data with it as without."""

_CHINESE_CHARACTER = re.compile(r"[\u4e00-\u9fff]")
_WORD = re.compile(r"[A-Za-z]+")


@dataclass(frozen=True)
class DataInfo:
    """Run folders store these fields by name."""

    origin: str
    """`official`, `custom` or `model-written`."""
    name: str
    sha256: str
    """Of the file; of several, the hash of their hashes."""
    digest: str
    """Of the items, so that the same data in another format or order is still the same data."""
    size: int
    language: str
    """`zh` if most prompts hold Chinese, else `en`."""

    @classmethod
    def of_items(cls, items: Sequence[Item]) -> "DataInfo":
        """For a user's items that come from no one file."""
        chinese = sum(1 for item in items if _CHINESE_CHARACTER.search(item.prompt))
        return cls(USERS_OWN, "", "", items_digest(items), len(items), "zh" if chinese > len(items) / 2 else "en")


@dataclass(frozen=True)
class Dataset:
    items: Sequence[Item]
    info: DataInfo
    regions: Regions = field(default_factory=dict)
    definition: Mapping[str, Any] | None = None
    """For a benchmark that its data defines: what `Benchmark.defined_as` takes."""


class Conversation(NamedTuple):
    messages: Messages
    tools: tuple[Tool, ...] = ()


@dataclass(frozen=True, slots=True)
class NewItem:
    """An item as a file gives it, before it has an id."""

    prompt: str
    category: str
    tags: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    history: Messages = ()
    later: Messages = ()
    tools: tuple[Tool, ...] = ()

    @classmethod
    def of(cls, asked: Conversation, category: str, tags: Mapping[str, str], columns: Mapping[str, str]) -> "NewItem":
        """The prompt is the user's last message."""
        messages = asked.messages
        last = max(at for at, message in enumerate(messages) if message.role is Role.USER)
        return cls(messages[last].content, category, tags, columns, messages[:last], messages[last + 1 :], asked.tools)


def language_of(text: str) -> str:
    """By what most of it is written in."""
    return "zh" if len(_CHINESE_CHARACTER.findall(text)) >= max(1, len(_WORD.findall(text))) else "en"


def identified(new_items: Iterable[NewItem]) -> list[Item]:
    """Ids come from the content, so they outlast any reordering of the file. Identical rows are numbered."""
    seen: Counter[str] = Counter()
    items = []
    for new in new_items:
        others = [[message.role, message.text.strip()] for message in (*new.history, *new.later)]
        key = "id" + digest([new.category, new.prompt.strip(), *others, *new.tools])[:ID_HASH_LENGTH]
        seen[key] += 1
        item_id = key if seen[key] == 1 else f"{key}-{seen[key]}"
        rest: dict[str, Any] = {"columns": new.columns, "history": new.history, "later": new.later, "tools": new.tools}
        items.append(Item(item_id, new.prompt, new.category, new.tags, **rest))
    return items


def row_id(record: Record) -> str:
    """The same for identical rows, and for all repeats and spellings of them."""
    return prompt_in(record.id)


def question_id(record: Record) -> str:
    """Like `row_id`, and also the same for one question in several categories."""
    return record.tags.get(SHARED_QUESTION) or row_id(record)


def items_digest(items: Iterable[Item]) -> str:
    return digest(
        sorted([item.id, *sorted(value for tag, value in item.tags.items() if tag != SUBJECT)] for item in items)
    )


def describe_data(items: Sequence[Item], paths: Sequence[Path], official: bool) -> DataInfo:
    if official:
        origin = OFFICIAL
    elif paths[0].resolve().is_relative_to(BANKS.resolve()):
        origin = MODEL_WRITTEN
    else:
        origin = USERS_OWN
    hashes = sorted(sha256(path.read_bytes()) for path in paths)
    return replace(
        DataInfo.of_items(items),
        origin=origin,
        name=paths[0].name if len(paths) == 1 else paths[0].parent.name,
        sha256=hashes[0] if len(paths) == 1 else digest(hashes),
    )


def prompt_in(id_or_key: str) -> str:
    """The part of an item's id that its category, its prompt and any history give."""
    return re.split(r"[-.:]", id_or_key, maxsplit=1)[0]


def answer_key(item_id: str, answer_hash: str) -> str:
    """The same wherever one prompt got this answer: in identical rows, repeats and spellings too."""
    return f"{prompt_in(item_id)}:{answer_hash}"


def has_official_counts(taxonomy: Taxonomy, counts: Mapping[str, int]) -> bool:
    """Whether each category has as many items as the taxonomy says that the official data has."""
    return counts == {leaf.id: leaf.facts.get("prompts") for leaf in taxonomy.leaves}
