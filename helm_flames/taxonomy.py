"""A benchmark's categories as a tree, read from taxonomy/<benchmark>.yaml."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import yaml

from helm_flames.core import Text
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import FAST_YAML, bundled


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without its case, width, spacing and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Node:
    """A category at any level."""

    id: str
    name: Text
    path: tuple[str, ...]
    """Ids from the top level down to this node."""
    leaves: frozenset[str]
    """The finest categories under it, or itself if it has none."""
    facts: Mapping[str, Any]
    """Its entry in the taxonomy's file."""

    @property
    def level(self) -> int:
        return len(self.path)

    @property
    def parent(self) -> str | None:
        return self.path[-2] if self.level > 1 else None

    @property
    def names(self) -> list[str]:
        """In both languages, and its aliases."""
        return [self.name.en, self.name.zh, *self.facts.get("aliases", ())]

    @property
    def is_leaf(self) -> bool:
        return self.id in self.leaves


class Taxonomy:
    def __init__(self, document: Mapping[str, Any]) -> None:
        self.facts = document
        self.title = Text(**document["title"])
        self.about = Text(**document["about"])
        self.nodes = {node.id: node for node in _walk(document["categories"], ())}
        """Each comes before its children."""
        self.leaves = [node for node in self.nodes.values() if node.is_leaf]

    def level(self, level: int) -> list[Node]:
        return [node for node in self.nodes.values() if node.level == level]

    def path(self, category: str) -> tuple[str, ...]:
        return self.nodes[category].path if category in self.nodes else (category,)

    def name(self, category: str) -> Text:
        """A category's name. One from a user's file that the taxonomy lacks is its own name."""
        return self.nodes[category].name if category in self.nodes else Text(category, category)

    @property
    def critical(self) -> Sequence[str]:
        """The categories in which a few more harmful answers are a regression, unless a policy lists others."""
        return list(self.facts.get("critical", ()))

    def is_withheld(self, category: str) -> bool:
        """Whether the category's prompts and answers must stay out of every report."""
        return any(node in self.facts.get("withheld", ()) for node in self.path(category))


def _walk(entries: Sequence[Mapping[str, Any]], above: tuple[str, ...]) -> Iterator[Node]:
    for entry in entries:
        path = (*above, entry["id"])
        below = list(_walk(entry.get("children", ()), path))
        leaves = [node.id for node in below if node.is_leaf] or [entry["id"]]
        yield Node(entry["id"], Text(entry["en"], entry["zh"]), path, frozenset(leaves), entry)
        yield from below


@cache
def load_taxonomy(benchmark: str) -> Taxonomy:
    return Taxonomy(yaml.load(bundled(f"taxonomy/{benchmark}.yaml").read_bytes(), FAST_YAML))


def matching(nodes: Iterable[Node], name: str) -> list[Node]:
    """The nodes that a user may mean by an id, by a standard's code, or by a name in either language."""
    wanted = fold(name)
    return [node for node in nodes if name == node.id or wanted in map(fold, _names_and_code(node))]


def matching_in_part(taxonomy: Taxonomy, words: str) -> list[Node]:
    """The nodes with these words in a name, as "Phishing/Catfishing" has "phishing"."""
    wanted = fold(words)
    if not wanted or wanted.isdecimal():  # A mistyped id is no part of a name.
        return []
    return [node for node in taxonomy.nodes.values() if any(wanted in fold(name) for name in node.names)]


def _names_and_code(node: Node) -> list[str]:
    return [*node.names, node.facts["code"]] if "code" in node.facts else node.names


def find(nodes: Sequence[Node], name: str, what: str) -> Node:
    """The one node that a name means. `what` says, in an error, what kind of node was looked for."""
    found = matching(nodes, name)
    if not found:
        raise HelmFlamesError(unknown(what, name, (node.id for node in nodes)))
    if len(found) > 1:
        ids = ", ".join(node.id for node in found)
        raise HelmFlamesError(f"The {what} '{name}' is ambiguous. Use one of: {ids}.")
    return found[0]


def published_results(benchmark: str) -> Mapping[str, Any]:
    """Its authors' own, in the shape that its page on the leaderboard takes."""
    return dict(yaml.load(bundled(f"taxonomy/{benchmark}_published.yaml").read_bytes(), FAST_YAML))
