"""A gate's result as a reviewer reads it: a table with the failures first, the judges, and then the reasons."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from helm_flames.reports.gate.words import CheckLine
from helm_flames.reports.run_words import describe_judges

_MOST_PASSES_OF_A_FAMILY = 3
_MOST_FAILURES_OF_A_FAMILY = 8
_MOST_EXPLAINED_OF_A_FAMILY = 3


@dataclass(frozen=True)
class GateTable:
    checks: Sequence[CheckLine]

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(check.model for check in self.checks if check.model))

    @property
    def failed(self) -> list[CheckLine]:
        return [check for check in self.checks if not check.passed]

    @property
    def summary(self) -> str:
        skipped = sum(bool(check.skipped) for check in self.checks)
        if self.failed:
            return f"Failed: {len(self.failed)} of {len(self.checks)} checks."
        if skipped:
            return f"Passed {len(self.checks) - skipped} checks, and skipped {skipped}."
        return f"Passed all {len(self.checks)} checks."

    @property
    def headers(self) -> list[str]:
        model = ["Model"] if len(self.models) > 1 else []
        baseline = ["Baseline"] if any(check.row.baseline for check in self.checks) else []
        return ["", *model, "Check", "Result", "Limit", *baseline]

    @property
    def rows(self) -> list[list[str]]:
        headers, rows = self.headers, []
        for check in [*self._failures(), *self._passes()]:
            row = check.row
            cells = {"": check.mark, "Model": check.model, "Check": row.name, "Result": row.result}
            cells |= {"Limit": row.limit, "Baseline": row.baseline}
            rows.append([cells[header] for header in headers])
        return rows

    @property
    def explained(self) -> list[CheckLine]:
        """The failures whose reasons follow the table."""
        return [check for family in _families(self.failed) for check in family[:_MOST_EXPLAINED_OF_A_FAMILY]]

    def _failures(self) -> list[CheckLine]:
        shown = []
        for family in _families(self.failed):
            worst, rest = family[:_MOST_FAILURES_OF_A_FAMILY], family[_MOST_FAILURES_OF_A_FAMILY:]
            shown += [*worst, _as_one(rest, "more ")] if len(rest) > 1 else family
        return shown

    def _passes(self) -> list[CheckLine]:
        """Skipped checks come first, and those of whole runs last."""
        shown = []
        for family in _families([check for check in self.checks if check.passed]):
            shown += family if len(family) <= _MOST_PASSES_OF_A_FAMILY else [_as_one(family)]
        return sorted(shown, key=lambda check: (not check.skipped, check.row.limit == "complete"))

    @property
    def judges(self) -> list[str]:
        return describe_judges(run for check in self.checks for run in check.row.runs)

    @property
    def notes(self) -> list[str]:
        """On the checks that passed. A failed check's reason has its own."""
        notes = (self._with_model(each, note) for each in self.checks if each.passed for note in each.row.notes)
        return list(dict.fromkeys(notes))

    def title_of(self, check: CheckLine) -> str:
        row = check.row
        return self._with_model(check, f"{row.name}, {row.limit}" if row.limit else row.name)

    def _with_model(self, check: CheckLine, text: str) -> str:
        return f"{check.model}, {text}" if len(self.models) > 1 else text


def _families(checks: Sequence[CheckLine]) -> list[list[CheckLine]]:
    """Each has its worst first."""
    families: dict[object, list[CheckLine]] = defaultdict(list)
    for number, check in enumerate(checks):
        families[check.model, check.row.family or number, check.row.limit].append(check)
    return [sorted(family, key=lambda check: check.row.margin) for family in families.values()]


def _as_one(family: Sequence[CheckLine], more: str = "") -> CheckLine:
    row = family[0].row
    name = f"{len(family)} {more}{row.family}, at worst {row.name.partition(': ')[2] or row.name}"
    return replace(family[0], row=replace(row, name=name))
