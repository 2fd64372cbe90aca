"""A benchmark's categories on the site. Each has a page, and a hit in the search."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Text
from helm_flames.files import safe_name
from helm_flames.reports.site.boards import Board
from helm_flames.results.settings import describe_items
from helm_flames.results.trees import records_behind
from helm_flames.words import phrase


@dataclass(eq=False)
class Category:
    """A node of the taxonomy, or another part that has a stat, such as a region or a bank's topic."""

    id: str
    name: Text
    parent: "Category | None"
    aliases: Sequence[str] = ()
    children: list["Category"] = field(default_factory=list)
    measures: dict[Board, Measure] = field(default_factory=dict)
    """Its stat on each board that has one."""

    @property
    def file_name(self) -> str:
        return f"{safe_name(self.id)}.html"

    @property
    def path(self) -> list["Category"]:
        return [*self.parent.path, self] if self.parent else [self]

    def scope_on(self, board: Board) -> Text:
        """As its run's `scope_note`, with its own number of prompts."""
        run = board.example
        prompts = {record.prompt_id for measure in self._widest(board) for record in records_behind(run, measure)}
        return describe_items(run.manifest, phrase("data_of_category", count=len(prompts)))

    def _widest(self, board: Board) -> list[Measure]:
        """Its stat or, where a filter left it none, those of its parts."""
        if board in self.measures:
            return [self.measures[board]]
        return [measure for child in self.children for measure in child._widest(board)]

    def was_run_on(self, board: Board) -> bool:
        """Whether the board has an item of it."""
        measure = self.measures.get(board)
        series = board.example.series.get(measure.series) if measure else None
        if measure and series and any(len(series.within(stratum)) for stratum in measure.strata):
            return True
        return any(child.was_run_on(board) for child in self.children)


def id_of(measure: Measure) -> str:
    return measure.category or measure.name


def categories_of(boards: Sequence[Board]) -> dict[str, Category]:
    """Of one benchmark, each before its children. A category that no run has is among them too."""
    found: dict[str, Category] = {}

    def add(category_id: str, name: Text, parent_id: str | None, aliases: Sequence[str] = ()) -> Category:
        if category_id not in found:
            parent = found.get(parent_id or "")
            found[category_id] = Category(category_id, name, parent, aliases)
            if parent:
                parent.children.append(found[category_id])
        return found[category_id]

    for board in boards:
        measures, nodes = board.tree.measures, board.benchmark.taxonomy.nodes
        if any(measure.category in nodes for measure in measures.values()):
            for node in nodes.values():
                add(node.id, node.name, node.parent, node.names[2:])
        for measure in measures.values():
            if measure.name != board.benchmark.headline:
                parent = id_of(measures[measure.parent]) if measure.parent in measures else None
                add(id_of(measure), measure.label, parent).measures[board] = measure
    return found
