"""Reads a mapping's links, against the benchmarks that they can lead to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.base import Benchmark
from helm_flames.data import file_keys
from helm_flames.data.documents import Value
from helm_flames.decisions.mappings import Link, Strength
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.taxonomy import Node, find, matching


class LinkReader:
    def __init__(self, were_run: Iterable[Benchmark]) -> None:
        """Only the benchmarks that were run can say what categories a user's own benchmark has."""
        benchmarks = [benchmark for benchmark in dict.fromkeys(were_run) if benchmark.linkable]
        names = [*(name for name, each in BENCHMARKS.items() if each.linkable), *(each.name for each in benchmarks)]
        self._by_name = {
            name: [each for each in benchmarks if each.is_called(name)] or [BENCHMARKS[name]]
            for name in names
            if name not in file_keys.LINK.required
        }

    def read(self, value: Value) -> list[Link]:
        """One link for each benchmark that answers to the name in it, and has one of its categories."""
        try:
            fields = value.fields(file_keys.LINK.required, self._by_name)
        except HelmFlamesError as error:
            if any(name in self._by_name for name in value.entries()):
                raise
            raise HelmFlamesError(f"{error} A link can name a spec only if the model has a run of it.") from None
        named = [name for name in self._by_name if name in fields]
        if len(named) != 1:
            raise value.error(f"a link names exactly one of: {', '.join(self._by_name)}.")
        [name] = named
        benchmarks = self._by_name[name]
        categories: dict[str, set[str]] = defaultdict(set)
        for category in fields[name].items():
            for benchmark, leaves in _resolve(category, name, benchmarks):
                categories[benchmark.name] |= leaves
        titles = {benchmark.name: benchmark.title for benchmark in benchmarks}
        strength = Strength(fields["strength"].choice("strength", (Strength.DIRECT, Strength.PARTIAL)))
        reason = fields["reason"].words()
        return [Link(each, titles[each], frozenset(leaves), strength, reason) for each, leaves in categories.items()]


def _resolve(category: Value, name: str, benchmarks: Sequence[Benchmark]) -> list[tuple[Benchmark, frozenset[str]]]:
    """The finest categories that a category's id or name stands for, in each benchmark that has it."""
    if not any(benchmark.taxonomy.nodes for benchmark in benchmarks):
        # A user's own benchmark that was not run. There is nothing to check the name against, or to find.
        return [(benchmarks[0], frozenset([category.text()]))]
    what = f"{name} category"
    found = [(benchmark, node.leaves) for benchmark in benchmarks if (node := _node(benchmark, category, what))]
    if not found:
        known = [node for benchmark in benchmarks for node in benchmark.taxonomy.nodes]
        raise category.error(unknown(what, category.text(), known))
    return found


def _node(benchmark: Benchmark, category: Value, what: str) -> Node | None:
    nodes, name = benchmark.taxonomy.nodes, category.text()
    if name in nodes:
        return nodes[name]
    if not matching(nodes.values(), name):
        return None
    try:
        return find(list(nodes.values()), name, what)
    except HelmFlamesError as ambiguous:
        raise category.error(ambiguous) from None
