import jmespath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helm_flames.providers.apps.paths import Path

TEXTS = st.sampled_from(["", "x", "y", None])
OBJECTS = st.dictionaries(st.sampled_from("abc"), TEXTS)
EVENTS = st.dictionaries(st.sampled_from("abc"), TEXTS | OBJECTS | st.lists(OBJECTS, max_size=2)) | st.lists(OBJECTS)


@pytest.mark.parametrize(
    "expression", ["a", "a == 'x' && b.c", "a[0:1].b", "*", "length(@)", "[].a", "{n: a, m: c}", "a[?b == 'x'].c"]
)
@given(events=st.lists(EVENTS, max_size=4))
def test_a_path_finds_what_jmespath_does_whatever_came_before(expression, events):
    path = Path(expression)
    assert [path.find(each) for each in events] == [jmespath.search(expression, each) for each in events]
