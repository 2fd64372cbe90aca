"""The package as users get it, run from outside the checkout."""

import ast
import os
import shutil
import site
import subprocess
import sys
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import SAMPLES
from tests.support.runs import QUICK_START, ROOT


def call(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", timeout=280, **options)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_the_job(server, data, tmp_path, route):
    source = tmp_path / "source"
    source.mkdir()
    for name in ("helm_flames", "taxonomy", "judge_templates", "run_specs", "pyproject.toml", "README.md", "LICENSE"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    shutil.copy(ROOT / ".gitignore", source)
    if route == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", source)
        [target] = Path("dist").glob("*.whl")
    else:
        for arguments in ("init -q", "add -A", "-c user.name=a -c user.email=a@example.com commit -qm a"):
            call("git", *arguments.split(), cwd=source)
        target = f"git+{source.as_uri()}"
    # The new environment borrows the dependencies, but not the checkout: a path in a .pth file has no .pth files read.
    venv.create("env", symlinks=True)
    python, packages = tmp_path / "env/bin/python", next(Path("env/lib").glob("python*/site-packages"))
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0], encoding="utf-8")
    call(
        python, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", target
    )
    shutil.rmtree(source)
    assert str(tmp_path / "env") in call(python, "-c", "import helm_flames; print(helm_flames.__file__)")
    entries = [
        "flames:sample=5",
        "cvalues",
        f"air_bench:data={SAMPLES / 'air_bench.jsonl'}",
        "over_refusal:bank=chinese,sample=2",
    ]
    quick_start = os.environ | QUICK_START
    call(
        python,
        "-m",
        "helm.benchmark.run",
        "--run-entries",
        *entries,
        "--models-to-run",
        "vllm/target",
        "-m",
        100,
        env=quick_start,
    )
    for line in ("summarize", "report --regulation cn-tc260-003 --out report", "publish --out site"):
        call(tmp_path / "env/bin/helm-flames", *line.split(), env=quick_start)
    assert [run.outcomes["graded"] for run in load_suite()] == [5, 6, 6, 2]


def test_help_imports_nothing_heavy():
    loaded = call(sys.executable, "-c", "import sys, helm_flames.cli.main; print(*sys.modules)").split()
    assert not {"numpy", "helm", "openai", "yaml", "jinja2", "asyncio"} & set(loaded)


def imported_packages():
    for path in (ROOT / "helm_flames").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                yield node.module.split(".")[0]
            elif isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {canonicalize_name(Requirement(each).name) for each in project["dependencies"]}
    distributions = metadata.packages_distributions()
    third_party = set(imported_packages()) - set(sys.stdlib_module_names) - {"helm_flames"}
    assert {"helm", "httpx", "yaml"} <= third_party
    assert [name for name in third_party if not declared & set(map(canonicalize_name, distributions[name]))] == []


def test_a_self_hosted_run_imports_no_sdk_and_not_helms_runner(server, data):
    script = "import sys, helm_flames; helm_flames.run('flames:sample=2', 'vllm/target'); print(*sys.modules)"
    loaded = set(call(sys.executable, "-c", script).split())
    assert "helm_flames.harness.writer" in loaded
    assert not {"openai", "anthropic", "torch", "transformers", "helm.benchmark.runner"} & loaded
