"""Whatever is wrong in a stored file, a command works or names that file. It never shows a fault of its own."""

import copy
import json
import shutil
from pathlib import Path

import pytest

from helm_flames.cli.main import invoke

GONE = object()
FILES = ["runs/default/*/run_spec.json", "runs/default/*/scenario_state.json", "runs/default/*/labels/labels-*.json",
         "runs/default/*/labels/sample-*.json", "calibrations/*/*.json"]  # fmt: skip


def places(value, path=()):
    """Every key, and the first member of every list. Of a long mapping only the start."""
    yield path
    if isinstance(value, dict):
        for key in list(value)[:20]:
            yield from places(value[key], (*path, key))
    elif isinstance(value, list) and value:
        yield from places(value[0], (*path, 0))


def with_damage(content, path, value):
    root = holder = {"root": copy.deepcopy(content)}
    *leading, last = ("root", *path)
    for key in leading:
        holder = holder[key]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return json.dumps(root.get("root"))


@pytest.mark.parametrize(
    ("version", "pattern"), [*(("1", pattern) for pattern in FILES), ("2", FILES[0]), ("7", FILES[2])]
)
def test_damage_anywhere_is_harmless_or_named(capsys, version, pattern):
    shutil.copytree(Path(__file__).with_name(version) / "output", "output")
    file = max(Path("output").glob(pattern))
    content = json.loads(file.read_bytes())
    named = 0
    for path in places(content):
        if version == "2" and "manifest" not in path:  # The rest is as in version 1.
            continue
        for value in (GONE, None, "x", [[]], {"x": []}):
            file.write_text(with_damage(content, path, value), encoding="utf-8")
            status = invoke(["show", "-o", "output", "--json"])
            said = capsys.readouterr().err
            assert status == 0 or (file.name in said and "fault in helm-flames" not in said), (path, value, said)
            named += file.name in said
    assert named
