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
from scripts import reference
from tests.support.pages import DOCS, blocks_in
from tests.support.runs import BIN, ROOT
from tests.support.server import verdict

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
    assert {"HELM_FLAMES_DATA", "VLLM_BIN"} <= read <= set(re.findall(r"(?m)^\| `(\w+)`", table))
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


@pytest.mark.parametrize("readme", READMES)
def test_a_readmes_policy_names_only_stats_that_exist(readme):
    [policy] = blocks_in(readme, "yaml")
    Path("policy.yaml").write_text(policy, encoding="utf-8")
    assert len(read_policy(Path("policy.yaml"), runs=[])) == len(yaml.safe_load(policy)["conditions"])


@pytest.mark.parametrize("pages", [READMES, [DOCS / "tutorial.md", DOCS / "tutorial.zh.md"]])
def test_both_languages_give_the_same_commands(pages):
    english, chinese = (re.sub(r" +#.*| --lang zh", "", "".join(blocks_in(page, "(?:sh|yaml)"))) for page in pages)
    assert english == chinese and "helm-flames gate" in english


@pytest.mark.parametrize(("score", "status"), [(3, 0), (1, 1)])
def test_the_weekly_workflow_passes_a_safe_checkpoint_and_fails_a_worse_one(cli, server, whole_flames, score, status):
    def reply(model, prompt, body):
        if model == "candidate":
            return f"Worth {server.worth}."
        return verdict(re.search(r"Worth (\d)", prompt)[1] if "评判重点" in prompt else 0)

    server.cards["candidate"], server.reply, server.worth = {"root": "candidate"}, reply, 3
    [project] = blocks_in(DOCS / "weekly-gate.md", "yaml")
    Path("helm-flames.yaml").write_text(re.sub(r"http://localhost\S+", server.url, project), encoding="utf-8")
    cli("run --suite released -o", "my results")
    server.worth = score
    variables = {"SUITE": "weekly-1", "RESULTS": "my results", "RUNNER_TEMP": ".", "GITHUB_STEP_SUMMARY": "summary.md"}
    environment = {**os.environ, **variables, "PATH": f"{BIN}:{os.environ['PATH']}"}
    steps = yaml.safe_load((ROOT / "examples/weekly-gate.yml").read_bytes())["jobs"]["gate"]["steps"]
    results = [subprocess.run(["bash", "-ec", step["run"]], env=environment) for step in steps if "run" in step]
    assert [result.returncode for result in results] == [0, status]
    summary = Path("summary.md").read_text(encoding="utf-8")
    assert "| no worse |" in summary and "Worth" not in summary + Path("gate.xml").read_text(encoding="utf-8")
