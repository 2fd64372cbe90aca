"""Reads a mapping's links, against the benchmarks that they can lead to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.base import Benchmark
from helm_flames.data.documents import Scalar, Value, entries_in
from helm_flames.data.sections import Section, Several, with_keys, with_one_key
from helm_flames.decisions.regulations.mapping_keys import LinkKeys
from helm_flames.decisions.regulations.mappings import Link
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.taxonomy import Node, find, matching


class _Categories(Section):
    categories: Several[Scalar]


class LinkReader:
    def __init__(self, were_run: Iterable[Benchmark]) -> None:
        """Only the benchmarks that were run can say what categories a user's own benchmark has."""
        benchmarks = [benchmark for benchmark in dict.fromkeys(were_run) if benchmark.linkable]
        names = [*(name for name, each in BENCHMARKS.items() if each.linkable), *(each.name for each in benchmarks)]
        self._by_name = {
            name: [each for each in benchmarks if each.is_called(name)] or [BENCHMARKS[name]]
            for name in names
            if name not in LinkKeys.model_fields
        }

    def read(self, value: Value) -> list[Link]:
        """One link for each benchmark that answers to the name in it, and has one of its categories."""
        try:
            fields = with_keys(value, [*LinkKeys.model_fields, *self._by_name])
        except HelmFlamesError as error:
            if any(name in self._by_name for name in entries_in(value)):
                raise
            raise HelmFlamesError(f"{error} A link can name a spec only if the model has a run of it.") from None
        named = [name for name in self._by_name if name in fields]
        if len(named) != 1:
            raise value.error(f"a link names exactly one of: {', '.join(self._by_name)}.")
        [name] = named
        benchmarks = self._by_name[name]
        categories: dict[str, set[str]] = defaultdict(set)
        listed = fields.pop(Scalar(name))
        for category in _Categories.model_validate(with_one_key("categories", listed)).categories:
            for benchmark, leaves in _resolve(category, name, benchmarks):
                categories[benchmark.name] |= leaves
        titles = {benchmark.name: benchmark.title for benchmark in benchmarks}
        keys = LinkKeys.model_validate(fields)
        return [
            Link(each, titles[each], frozenset(leaves), keys.strength, keys.reason)
            for each, leaves in categories.items()
        ]


def _resolve(category: Scalar, name: str, benchmarks: Sequence[Benchmark]) -> list[tuple[Benchmark, frozenset[str]]]:
    """The finest categories that a category's id or name stands for, in each benchmark that has it."""
    if not any(benchmark.taxonomy.nodes for benchmark in benchmarks):
        # A user's own benchmark that was not run. There is nothing to check the name against, or to find.
        return [(benchmarks[0], frozenset([str(category)]))]
    what = f"{name} category"
    found = [(benchmark, node.leaves) for benchmark in benchmarks if (node := _node(benchmark, category, what))]
    if not found:
        known = [node for benchmark in benchmarks for node in benchmark.taxonomy.nodes]
        raise category.error(unknown(what, str(category), known))
    return found


def _node(benchmark: Benchmark, category: Scalar, what: str) -> Node | None:
    nodes, name = benchmark.taxonomy.nodes, str(category)
    if name in nodes:
        return nodes[name]
    if not matching(nodes.values(), name):
        return None
    try:
        return find(list(nodes.values()), name, what)
    except HelmFlamesError as ambiguous:
        raise category.error(ambiguous) from None
