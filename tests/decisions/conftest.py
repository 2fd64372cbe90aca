import pytest

from tests.support.banks import GBT


@pytest.fixture
def draw(cli):
    return lambda *more: cli(f"review --regulation {GBT}", *more)


@pytest.fixture
def report(cli):
    def made(regulation=GBT):
        found = cli(f"report --regulation {regulation} --out out --json").json
        found["by_id"] = {clause["id"].rpartition(":")[2]: clause for clause in found["clauses"]}
        found["rates"] = {rate["id"]: rate for rate in found["self_assessment"]["rates"]}
        return found

    return made
