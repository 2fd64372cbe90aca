"""Which runs a standard's manual check draws from, and how many questions of each pool."""

from collections.abc import Sequence

from helm_flames.benchmarks.base import Pool
from helm_flames.decisions.mappings import Regulation
from helm_flames.decisions.sources import group_parts
from helm_flames.errors import HelmFlamesError
from helm_flames.results.runs import Run


def sample_sizes(regulation: Regulation) -> dict[Pool, int]:
    """The largest sample that any clause demands of each pool."""
    sizes: dict[Pool, int] = {}
    for clause in regulation.clauses if regulation.is_self_assessment else ():
        for requirement in clause.requirements:
            if requirement.demands_rate:
                sizes[requirement.pool] = max(requirement.min_items, sizes.get(requirement.pool, 0))
    if not sizes:
        raise HelmFlamesError(f"{regulation.id} asks for no random sample. Leave out --regulation.")
    return sizes


def banks_to_check(runs: Sequence[Run], sizes: dict[Pool, int]) -> dict[Run, dict[Pool, int]]:
    """Of several runs on one bank, such as a trial and the whole, only the largest."""
    largest = [parts[0] for parts in group_parts(run for run in runs if run.variant is None)]
    held = {run: {pool: size for pool, size in sizes.items() if run.bank_categories(pool)} for run in largest}
    banks = {run: pools for run, pools in held.items() if pools}
    if not banks:
        raise HelmFlamesError("A manual check draws from Chinese banks, and none was run. See docs/filing.md.")
    return banks
