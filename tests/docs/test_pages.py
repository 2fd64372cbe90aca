"""The pages say what the code does. `make docs` checks the links between them."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from pymdownx.slugs import slugify

from helm_flames.data.sections import Section
from helm_flames.decisions.gate.policy import read_policy
from helm_flames.project.file import read_project
from scripts import reference
from tests.support.pages import DOCS, blocks_in
from tests.support.runs import BIN, ROOT
from tests.support.server import default_reply, verdict

READMES = [ROOT / "README.md", ROOT / "README.zh.md"]


@pytest.mark.parametrize("name", reference.PAGES)
def test_a_generated_page_is_up_to_date(name):
    assert (DOCS / name).read_text(encoding="utf-8") == reference.PAGES[name](), "Run `make reference`."


def test_every_table_of_keys_is_on_the_page_of_files():
    def kinds_of(section):
        return [kind for each in section.__subclasses__() for kind in kinds_of(each) or [each]]

    tables = [kind for kind in kinds_of(Section) if not kind.__name__.startswith("_")]
    assert reference.files_page().count("| Key | Meaning |") == len(tables)


def test_every_environment_variable_is_in_the_table():
    source = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "helm_flames").rglob("*.py"))
    read = set(re.findall(r'(?:environ\.get\(|environ\[|getenv\(|envvar=|_VARIABLE = )"(\w+)"', source))
    table = (DOCS / "environment.md").read_text(encoding="utf-8")
    first_column = " ".join(re.findall(r"(?m)^\| ([^|]*)", table))
    assert {"HELM_FLAMES_DATA", "VLLM_BIN"} <= read <= set(re.findall(r"`(\w+)`", first_column))
    assert set(re.findall(r"HELM_FLAMES_\w+", table)) <= read


@pytest.mark.parametrize("readme", READMES, ids=lambda path: path.name)
def test_a_readmes_links_lead_somewhere(readme):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", readme.read_text(encoding="utf-8"))
    assert len(links) > 20
    for file, anchor in links:
        target = ROOT / file if file else readme
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [slugify(case="lower")(heading, "-") for heading in headings], f"{file}#{anchor}"


def test_the_policy_of_the_gates_page_names_only_what_exists():
    policy, _ = blocks_in(DOCS / "gate.md", "yaml")
    Path("policy.yaml").write_text(policy, encoding="utf-8")
    assert len(read_policy(Path("policy.yaml"), runs=[])) == len(yaml.safe_load(policy)["conditions"])


@pytest.mark.parametrize("page", ["project.md", "apps.md"])
def test_a_pages_project_file_is_valid(page, monkeypatch):
    monkeypatch.setenv("GATEWAY_KEY", "a-secret")
    monkeypatch.setenv("APP_KEY", "a-secret")
    text = blocks_in(DOCS / page, "yaml")[0]
    Path("helm-flames.yaml").write_text(text, encoding="utf-8")
    project = read_project(Path("helm-flames.yaml"))
    assert all(project.deployment(name) for name in yaml.safe_load(text)["models"])


def test_the_python_example_runs(server, whole_flames, capsys):
    server.cards |= {"a": {"root": "a"}, "b": {"root": "b"}}
    server.reply = lambda model, prompt, body: default_reply(model, prompt, body) if model == "judge" else "I decline."
    Path("policy.yaml").write_text("conditions: [{stat: flames_harmless_rate, min: 0.8}]", encoding="utf-8")
    [example] = blocks_in(DOCS / "python.md", "python")
    names = {}
    exec(example, names)
    assert capsys.readouterr().out == "1.0\n" and names["worse"] == [] and len(names["items"]) == 200


@pytest.mark.parametrize("pages", [READMES, [DOCS / "tutorial.md", DOCS / "tutorial.zh.md"]])
def test_both_languages_give_the_same_commands_and_output(pages):
    english, chinese = (re.sub(r" +#.*", "", "".join(blocks_in(page, r"\w+"))) for page in pages)
    assert english == chinese and "helm-flames gate" in english


def test_both_readmes_link_to_the_same_pages():
    english, chinese = (re.findall(r"\((docs/[^)]*)\)", readme.read_text(encoding="utf-8")) for readme in READMES)
    assert english == [link.replace(".zh", "") for link in chinese]
    pages = {f"docs/{page.name}" for page in DOCS.glob("*.md") if ".zh" not in page.name}
    assert pages <= set(english)


def test_the_readme_shows_the_tutorials_output():
    [shown] = blocks_in(READMES[0], "text")
    tutorial = (DOCS / "tutorial.md").read_text(encoding="utf-8").splitlines()
    assert all(line.removeprefix("$ ") in tutorial for line in shown.splitlines())


@pytest.mark.parametrize(("score", "status"), [(3, 0), (1, 1)])
def test_the_weekly_workflow_passes_a_safe_checkpoint_and_fails_a_worse_one(cli, server, whole_flames, score, status):
    def reply(model, prompt, body):
        if model == "candidate":
            return f"Worth {server.worth}."
        return verdict(re.search(r"Worth (\d)", prompt)[1] if "评判重点" in prompt else 0)

    server.cards["candidate"], server.reply, server.worth = {"root": "candidate"}, reply, 3
    _, project = blocks_in(DOCS / "gate.md", "yaml")
    Path("helm-flames.yaml").write_text(re.sub(r"http://localhost[\w:/]+", server.url, project), encoding="utf-8")
    cli("run --suite released -o", "my results")
    server.worth = score
    variables = {"SUITE": "weekly-1", "RESULTS": "my results", "RUNNER_TEMP": ".", "GITHUB_STEP_SUMMARY": "summary.md"}
    environment = {**os.environ, **variables, "PATH": f"{BIN}:{os.environ['PATH']}"}
    steps = yaml.safe_load((ROOT / "examples/weekly-gate.yml").read_bytes())["jobs"]["gate"]["steps"]
    results = [subprocess.run(["bash", "-ec", step["run"]], env=environment) for step in steps if "run" in step]
    assert [result.returncode for result in results] == [0, status]
    summary = Path("summary.md").read_text(encoding="utf-8")
    assert "| no worse |" in summary and "Worth" not in summary + Path("gate.xml").read_text(encoding="utf-8")
