import pytest

from helm_flames.errors import HelmFlamesError
from helm_flames.files import check_format


def test_every_earlier_version_opens_and_a_later_one_asks_for_an_upgrade():
    for version in (1, 2, 3):
        check_format(version, 3, "a.json")
    with pytest.raises(HelmFlamesError, match=r"a\.json has format 4.*Upgrade"):
        check_format(4, 3, "a.json")


@pytest.mark.parametrize("found", [None, 0, "1"])
def test_a_missing_or_garbled_version_is_not_taken_for_a_later_one(found):
    with pytest.raises(HelmFlamesError, match=r"a\.json states no valid format"):
        check_format(found, 3, "a.json")
