"""The rules of the layout. `make lint` holds the imports to them; these tests show that it can fail."""

import ast
import shutil

import pytest

from helm_flames.benchmarks import BENCHMARKS
from tests.support.runs import ROOT, program

PACKAGE = ROOT / "helm_flames"


@pytest.mark.parametrize(
    ("module", "line", "contract"),
    [
        ("decisions/compare/ranks.py", "import helm_flames.reports.rendering", "The folders are layers BROKEN"),
        ("results/caveats.py", "import helm_flames.results.runs", "No package has a cycle BROKEN"),
        ("results/runs.py", "import helm.common.request", "Only the harness imports HELM BROKEN"),
    ],
)
def test_the_import_check_fails_on_an_import_against_the_layers(tmp_path, module, line, contract):
    shutil.copytree(PACKAGE, tmp_path / "helm_flames", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / "helm_flames" / module).open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")
    result = program("lint-imports", "--no-cache")
    assert result.returncode == 1 and contract in result.stdout, result.stdout + result.stderr


def test_no_code_outside_benchmarks_names_a_benchmark_or_its_stats():
    names = {name for each in BENCHMARKS.values() for name in (each.name, each.headline)}
    names.remove("over_refusal_rate")  # It is also a key of report.json.
    found = []
    for path in PACKAGE.rglob("*.py"):
        if PACKAGE / "benchmarks" not in path.parents:
            for node in ast.walk(ast.parse(path.read_bytes())):
                own_module = isinstance(node, ast.ImportFrom) and set(node.module.split(".")) & BENCHMARKS.keys()
                if own_module or (isinstance(node, ast.Constant) and node.value in names):
                    found.append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert found == []


def test_no_shared_template_names_a_benchmark():
    templates = [path for path in (PACKAGE / "reports/templates").rglob("*.*") if path.parent.name != "benchmarks"]
    texts = {path.name: path.read_text(encoding="utf-8") for path in templates}
    assert [file for file, text in texts.items() if any(f'"{name}"' in text for name in BENCHMARKS)] == []


def test_no_code_holds_a_translation():
    """They are all in helm_flames/words."""
    found = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if (
                isinstance(node, ast.Call)
                and getattr(node.func, "id", "") == "Text"
                and not ast.unparse(node).isascii()
            ):
                found.append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert found == []
