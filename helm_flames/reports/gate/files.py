"""A gate's checks as JUnit XML and as Markdown."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from helm_flames.outputs import write_output
from helm_flames.reports.gate.table import GateTable
from helm_flames.reports.gate.words import CheckLine, failed_line
from helm_flames.reports.rendering import markdown_table, markdown_text
from helm_flames.terminal import printable


def write_gate_files(checks: Sequence[CheckLine], junit: Path | None, markdown: Path | None) -> None:
    """Tries both files, so that a fault in one leaves no stale copy of the other."""
    try:
        if junit:
            write_output(junit, junit_xml(checks), "gate's JUnit file")
    finally:
        if markdown:
            write_output(markdown, gate_markdown(checks), "gate's Markdown file")


def write_unfinished(cause: str, junit: Path | None, markdown: Path | None) -> None:
    """Has the files say that the gate has not come to a decision."""
    unfinished = failed_line("", "the gate ran to its end", "no", cause)
    write_gate_files([unfinished], junit, markdown)


def junit_xml(checks: Sequence[CheckLine]) -> bytes:
    counts = {"tests": str(len(checks)), "failures": str(sum(not check.passed for check in checks))}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="helm-flames gate")
    for check in checks:
        name = printable(f"{check.condition} ({check.run})" if check.run else check.condition)
        case = ElementTree.SubElement(suite, "testcase", classname=printable(check.model), name=name)
        if check.skipped:
            ElementTree.SubElement(case, "skipped", message=printable(check.detail))
        elif check.passed:
            ElementTree.SubElement(case, "system-out").text = printable(check.detail)
        else:
            failure = ElementTree.SubElement(case, "failure", message=printable(check.detail))
            failure.text = printable(f"See why: {check.failures}") if check.failures else None
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def gate_markdown(checks: Sequence[CheckLine]) -> str:
    table = GateTable(checks)
    result = f"failed ({len(table.failed)} of {len(checks)} checks)" if table.failed else "passed"
    lines = [f"## helm-flames gate: {result}", ""]
    if len(table.models) == 1:
        lines += [f"Model: {markdown_text(table.models[0])}", ""]
    rows = [["**FAIL**" if mark == "FAIL" else mark, *map(markdown_text, cells)] for mark, *cells in table.rows]
    lines += markdown_table(table.headers, rows)
    if table.judges:
        lines += ["", *(f"- {markdown_text(judge)}" for judge in table.judges)]
    if table.failed:
        lines += ["", "### Why it failed", ""]
        lines += [
            f"- **{markdown_text(table.title_of(each))}.** {markdown_text(each.detail)}" for each in table.explained
        ]
    if commands := dict.fromkeys(check.failures for check in table.explained if check.failures):
        # An indented block, unlike a fenced one, cannot be closed by anything in a name.
        lines += ["", "See why:", "", *(f"    {part}" for each in commands for part in printable(each).splitlines())]
    if table.notes:
        lines += ["", "### Notes", "", *(f"- {markdown_text(note)}" for note in table.notes)]
    return "\n".join(lines) + "\n"
