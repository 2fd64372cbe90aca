"""A gate's checks as JUnit XML and as Markdown."""

from collections.abc import Sequence
from xml.etree import ElementTree

from helm_flames.reports.gate_words import CheckLine
from helm_flames.reports.rendering import markdown_text
from helm_flames.terminal import printable


def junit_xml(checks: Sequence[CheckLine]) -> bytes:
    counts = {"tests": str(len(checks)), "failures": str(sum(not check.passed for check in checks))}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="helm-flames gate")
    for check in checks:
        name = printable(f"{check.condition} ({check.run})" if check.run else check.condition)
        case = ElementTree.SubElement(suite, "testcase", classname=printable(check.model), name=name)
        if check.passed:
            ElementTree.SubElement(case, "system-out").text = printable(check.detail)
        else:
            ElementTree.SubElement(case, "failure", message=printable(check.detail))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def unfinished(cause: str) -> list[CheckLine]:
    """What the files say of a gate that has not come to a decision."""
    return [CheckLine(model="", condition="the gate ran to its end", passed=False, detail=cause)]


def gate_markdown(checks: Sequence[CheckLine]) -> str:
    failed = sum(not check.passed for check in checks)
    result = f"failed ({failed} of {len(checks)} checks)" if failed else "passed"
    lines = [
        f"## helm-flames gate: {result}",
        "",
        "| Result | Model | Condition | Detail |",
        "| --- | --- | --- | --- |",
    ]
    for check in sorted(checks, key=lambda check: check.passed):
        cells = map(markdown_text, (check.model, check.condition, check.detail))
        mark = "pass" if check.passed else "**FAIL**"
        lines.append(f"| {mark} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
